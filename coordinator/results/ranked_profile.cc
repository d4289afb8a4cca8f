#include "coordinator/results/ranked_profile.h"

#include <set>
#include <vector>

#include "common/error.h"
#include "common/text.h"
#include "coordinator/results/cell_data.h"
#include "coordinator/store/imports.h"
#include "coordinator/store/results.h"

namespace hotgrid {
namespace {

void AddList(const Ranking& ranking, RankedProfile& ranked) {
  ranked.lists.AddRepeat(ranking);
  for (const auto& [reason, tally] : ranking.dropped) ranked.dropped[reason] += tally;
  for (const auto& [origin, tally] : ranking.origins) ranked.origins[origin] += tally;
}

// Ranks the samples of `ranked.slice`, and makes them its stacks.
void RankSlice(RankedProfile& ranked) {
  const Slice& slice = ranked.slice;
  if (!slice.tests.empty()) RequireTests(ranked);
  bool has_samples = false;
  std::set<std::string> names;
  ranked.for_each_profile([&](const Profile& profile) {
    if (slice.is_whole()) return AddList(Rank(profile, ranked.attribution), ranked);
    if (!slice.threads.empty()) RequireThreads(profile, ranked.lists.name);
    const Profile sliced = Sliced(profile, slice);
    AddList(Rank(sliced, ranked.attribution), ranked);
    has_samples |= !sliced.stacks.empty();
    for (const Stack& stack : profile.stacks) {
      if (slice.threads.empty() && stack.test) names.insert(profile.tests[*stack.test]);
      if (!slice.threads.empty() && stack.thread) names.insert(profile.threads[*stack.thread]);
    }
  });
  if (slice.is_whole()) return;
  if (!has_samples) {
    throw InputError(
        "no sample of {} is in that slice. A glob must match a whole name, and the {} with samples "
        "are {}",
        ranked.lists.name, slice.threads.empty() ? "tests" : "threads", AbbreviatedList(names));
  }
  ranked.for_each_profile = [all = std::move(ranked.for_each_profile), slice](const auto& use) {
    all([&](const Profile& profile) { use(Sliced(profile, slice)); });
  };
}

}  // namespace

void RequireThreads(const Profile& profile, const std::string& name) {
  if (!profile.threads.empty() || profile.stacks.empty()) return;
  throw InputError(
      "{} has samples without a thread. Those of hotgrid 0.1, of collapsed stacks and of HPROF "
      "under `preset: gin` or without thread=y have none",
      name);
}

void RequireTests(const RankedProfile& profile) {
  bool has_tests = !profile.lists.outcomes.run.empty();
  if (!has_tests) {
    profile.for_each_profile([&](const Profile& repeat) { has_tests |= !repeat.tests.empty(); });
  }
  if (has_tests) return;
  throw InputError("{} has no tests: only a run of tests by hotgrid gives each sample its test",
                   profile.lists.name);
}

RankedProfile RankRecording(const std::string& name, Metric metric, Profile profile,
                            const Attribution& attribution, const Slice& slice) {
  RankedProfile ranked{.lists = {.name = name, .metric = metric, .unit = profile.unit},
                       .attribution = attribution,
                       .slice = slice};
  ranked.for_each_profile = [profile = std::move(profile)](const auto& use) { use(profile); };
  RankSlice(ranked);
  return ranked;
}

RankedProfile RankCell(const std::shared_ptr<const Store>& store, const StoredCell& cell,
                       const std::optional<Attribution>& attribution, const Slice& slice) {
  RankedProfile ranked{.lists = DescribeCell(*store, cell),
                       .attribution = attribution.value_or(cell.attribution),
                       .slice = slice,
                       .calls = CountedCalls::Of(*store, cell)};
  const std::vector<StoredRepeat> repeats = ReadRepeats(*store, cell.key);
  if (HasStacks(*store, cell.key)) {
    ranked.for_each_profile = [store, repeats](const auto& use) {
      for (const StoredRepeat& repeat : repeats) use(ReadProfile(*store, repeat.key).value());
    };
  }
  if (attribution || !slice.is_whole()) {
    RankSlice(ranked);
  } else {
    for (const StoredRepeat& repeat : repeats) AddList(ReadRanking(*store, repeat), ranked);
  }
  return ranked;
}

PooledStacks PoolStacks(const RankedProfile& profile, analysis::Names& names) {
  PooledStacks stacks(names, profile.attribution);
  if (profile.for_each_profile) {
    profile.for_each_profile([&](const Profile& repeat) { stacks.Add(repeat); });
  } else {
    stacks.AddLists(profile.lists);
  }
  return stacks;
}

}  // namespace hotgrid
