#pragma once

#include <optional>
#include <vector>

#include "coordinator/results/comparison.h"
#include "coordinator/results/pair_summary.h"
#include "coordinator/store/trials.h"

namespace hotgrid {

// What the profiles of a version and its baseline show of why it is faster or slower.
struct Explanation {
  CellName baseline;
  CellName version;
  std::vector<PairSummary::MethodChange> methods;
  std::vector<CallChange> calls;
};

struct JudgedVersion {
  Candidate candidate;
  analysis::Judgement judgement;
  // None unless it is faster or slower, and both sides have been profiled.
  std::optional<Explanation> explanation = {};

  bool differs_in_speed() const;
};

// The versions of the store's trial, in its order.
std::vector<JudgedVersion> JudgedVersionsOf(const Store& store);

// The same with the most notable first: the fastest, and so on to the broken.
std::vector<const JudgedVersion*> ByNotability(const std::vector<JudgedVersion>& versions);

// The version that this pair of cells explains, or null.
const JudgedVersion* VersionExplainedBy(const CellName& first, const CellName& second,
                                        const std::vector<JudgedVersion>& versions);

}  // namespace hotgrid
