#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "coordinator/analysis/cell.h"
#include "coordinator/results/counted_calls.h"
#include "coordinator/results/pooled_stacks.h"
#include "coordinator/store/cells.h"

// The input of `top`, `flame` and `export`.

namespace hotgrid {

// A cell, or a recording as a cell of one repeat.
struct RankedProfile {
  // Ranked by `attribution`.
  analysis::Cell lists;
  Attribution attribution;
  // The samples that are in no list, by reason.
  std::map<std::string, Tally> dropped = {};
  // The samples without a frame of the project, by whose code they are in.
  std::map<std::string, Tally> origins = {};
  // Calls its argument with the stacks of each repeat. Empty if there are no stacks.
  std::function<void(const std::function<void(const Profile&)>&)> for_each_profile = {};
  // The lists and the stacks have only these samples.
  Slice slice = {};
  analysis::Maybe<CountedCalls> calls = analysis::Undefined{"a recording has no calls"};
  // Clauses on what may be wrong with it.
  std::vector<std::string> warnings = {};
  bool is_file = false;
};

// Each throws InputError, with the reason, if the stacks cannot be told apart in that way. `name`
// is that of their cell or file.
void RequireThreads(const Profile& profile, const std::string& name);
void RequireTests(const RankedProfile& profile);

// The methods of `profile` must have their labels. Both functions throw InputError for a slice that
// the stacks cannot give, or that has no sample.
RankedProfile RankRecording(const std::string& name, Metric metric, Profile profile,
                            const Attribution& attribution, const Slice& slice);

// With an attribution or a slice, the cell's stacks are ranked again, so it must have stacks.
// Otherwise the stored lists are used. The result keeps the store open.
RankedProfile RankCell(const std::shared_ptr<const Store>& store, const StoredCell& cell,
                       const std::optional<Attribution>& attribution, const Slice& slice);

// See PooledStacks for `names`.
PooledStacks PoolStacks(const RankedProfile& profile, analysis::Names& names);

}  // namespace hotgrid
