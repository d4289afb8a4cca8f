#include "coordinator/cli/cell_status.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "coordinator/cli/table.h"
#include "coordinator/store/history.h"

namespace hotgrid {

uint32_t RepeatsDone(const StoredCell& cell, uint32_t planned) {
  return std::ranges::upper_bound(cell.repeats, planned) - cell.repeats.begin();
}

CellStatus StatusOf(const Store& store, const StoredCell& cell) {
  if (!cell.recipe) return {"imported"};
  if (!cell.skip_reason.empty()) return {.state = "skipped", .reason = cell.skip_reason};
  if (cell.planned == 0) return {.state = "unplanned", .reason = "not in the latest matrix"};
  if (RepeatsDone(cell, cell.planned) == cell.planned) {
    if (TotalsOf(store, cell.key).attributed.samples > 0) return {"done"};
    return {.state = "failed", .reason = "no sample is in the project's code; check `packages`"};
  }

  const std::vector<StoredAttempt> attempts = AttemptsOf(store, cell.key);
  if (attempts.empty()) return {"pending"};
  const StoredAttempt& last = attempts.back();
  if (last.outcome == "failed" && last.job_is_over) return {"failed", last.phase, last.cause};
  if (last.outcome == "running" && store.IsBeingWritten()) return {"running", last.phase};
  if (last.outcome == "running" || last.outcome == "interrupted") {
    return {"pending", last.phase, "interrupted; run the matrix again to resume"};
  }
  return {.state = "pending", .reason = last.cause};
}

std::optional<double> ClassLoadingShare(const Store& store, const StoredCell& cell) {
  const CellTotals totals = TotalsOf(store, cell.key);
  // A stack cut down to its top frame does not show what was called on the way.
  if (!cell.recipe || cell.recipe->profiler().depth() == 1 || totals.attributed.weight == 0) {
    return std::nullopt;
  }
  return static_cast<double>(totals.class_loading.weight) /
         static_cast<double>(totals.attributed.weight);
}

void LogWarnings(const Store& store, const StoredCell& cell) {
  for (const std::string& warning : WarningsOf(store, cell.key)) {
    spdlog::warn("{}: {}", cell.name, Printable(warning));
  }
  WarnOfClassLoading(store, cell);
}

void WarnOfClassLoading(const Store& store, const StoredCell& cell) {
  constexpr double kDominant = 0.5;
  if (const auto share = ClassLoadingShare(store, cell); share > kDominant) {
    const bool per_suite =
        cell.recipe->project().workload().isolation() == proto::Workload::ISOLATION_SUITE;
    spdlog::warn(
        "{}: {} of its profile is class loading, so the list mostly shows which methods "
        "touch a class first; {}",
        cell.name, Percent(*share),
        per_suite ? "give it a longer workload" : "`isolation: suite` loads each once");
  }
}

}  // namespace hotgrid
