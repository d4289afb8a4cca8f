#include "coordinator/results/validity.h"

#include "common/isolation.h"
#include "common/profile/codec.h"
#include "common/profile/formats.h"
#include "common/profile/profiler_types.h"
#include "common/text.h"
#include "coordinator/store/calls.h"
#include "coordinator/store/history.h"
#include "coordinator/store/pins.h"
#include "coordinator/store/results.h"

namespace hotgrid {

analysis::Bias BiasOf(const Store& store, const StoredCell& cell) {
  // The timer tick of the slowest kernels. A CPU timer takes at most one sample in a tick.
  constexpr std::chrono::microseconds kLongestTick(10'000);
  if (!IsMeasured(cell)) return {};
  if (cell.repeats.empty() || IsUnprofiled(cell)) {
    const analysis::Undefined why{"the cell has no lists"};
    return {why, why};
  }
  const proto::Profiler& profiler = cell.recipe->profiler();
  const proto::Setup setup = PinsOf(store, cell.key).setup();
  const bool uses_timer = UsesCpuTimers(setup.engine());
  return analysis::BiasOf(
      {.profiler = profiler.type(),
       .metric = cell.name.metric,
       .jdk_major = setup.jdk().major(),
       .revision = profiler.revision(),
       .period = uses_timer ? std::max(IntervalOf(profiler), kLongestTick) : IntervalOf(profiler),
       .thread_time = ReadThreadTime(store, cell.key),
       .lost_fraction = FractionDropped(store, cell.key, kLostSamples)});
}

analysis::TestOutcomes TestOutcomesOf(const Store& store, const StoredCell& cell) {
  const proto::TestList list = PinsOf(store, cell.key).tests();
  analysis::TestOutcomes outcomes;
  for (const proto::Test& test : list.tests()) outcomes.run.insert(ValidUtf8(NameOf(test)));
  for (const auto& left : list.left_out()) outcomes.left_out.insert(ValidUtf8(NameOf(left.test())));
  for (const proto::Test& test : list.parameterised()) {
    outcomes.parameterised.insert(ValidUtf8(NameOf(test)));
  }
  for (const std::string& test : ReadFailedTests(store, cell.key)) outcomes.failed.insert(test);
  if (IsUnprofiled(cell)) return outcomes;
  outcomes.failed_only_profiled = outcomes.failed;
  for (const proto::Test& test : list.failed())
    outcomes.failed_only_profiled.erase(ValidUtf8(NameOf(test)));
  return outcomes;
}

std::string IsolationOf(const Store& store, const StoredCell& cell) {
  const std::string name = proto::Workload::Isolation_Name(
      EffectiveIsolation(cell.recipe->project().workload(), PinsOf(store, cell.key).tests()));
  return Lowercase(Split(name, '_').back());
}

std::optional<double> ClassLoadingShare(const Store& store, const StoredCell& cell) {
  const CellTotals totals = TotalsOf(store, cell.key);
  // A stack cut down to its top frame does not show what was called on the way.
  if (!IsMeasured(cell) || cell.recipe->profiler().depth() == 1 || totals.attributed.weight == 0) {
    return std::nullopt;
  }
  return static_cast<double>(totals.class_loading.weight) /
         static_cast<double>(totals.attributed.weight);
}

CellProblems ProblemsOf(const Store& store, const StoredCell& cell) {
  constexpr double kDominantShare = 0.5;
  CellProblems problems{.stored_warnings = WarningsOf(store, cell.key),
                        .bias = BiasOf(store, cell),
                        .tests = TestOutcomesOf(store, cell),
                        .disturbed_repeats = DisturbedRepeats(store, cell.key),
                        .changed_conditions = ChangedConditions(store, cell.key)};
  if (const auto share = ClassLoadingShare(store, cell); share > kDominantShare) {
    problems.dominant_class_loading = share;
    problems.has_suite_isolation = IsolationOf(store, cell) == "suite";
  }
  problems.counting_failure = CountingOf(store, cell.key).value_or(Counting()).failure;
  return problems;
}

}  // namespace hotgrid
