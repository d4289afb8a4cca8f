#include "coordinator/results/cell_status.h"

#include <algorithm>

#include <fmt/core.h>
#include "common/profile/codec.h"
#include "coordinator/results/counted_calls.h"
#include "coordinator/store/history.h"
#include "coordinator/store/pins.h"

namespace hotgrid {

uint32_t RepeatsDone(const StoredCell& cell, uint32_t planned) {
  return std::ranges::upper_bound(cell.repeats, planned) - cell.repeats.begin();
}

CellStatus StatusOf(const Store& store, const StoredCell& cell) {
  if (!IsMeasured(cell)) return {CellState::kImported};
  if (!cell.skip_reason.empty()) return {.state = CellState::kSkipped, .reason = cell.skip_reason};
  if (cell.planned == 0)
    return {.state = CellState::kUnplanned, .reason = "not in the latest matrix"};
  if (RepeatsDone(cell, cell.planned) == cell.planned) {
    if (MayBeEmpty(cell.recipe->profiler()) || TotalsOf(store, cell.key).attributed.samples > 0) {
      const std::optional<Counting> counting = CountingOf(store, cell.key);
      const bool is_to_count = counting && !counting->is_done && counting->failure.empty();
      return {.state = CellState::kDone, .reason = is_to_count ? kNotCountedYet : ""};
    }
    return {.state = CellState::kFailed,
            .reason = "no sample is in the project's code; check `packages`"};
  }

  using enum AttemptOutcome;
  std::vector<StoredAttempt> attempts = AttemptsOf(store, cell.key);
  std::erase_if(attempts, [](const StoredAttempt& one) { return TraitsOf(one.kind).is_optional; });
  const StoredAttempt last = attempts.empty() ? StoredAttempt() : attempts.back();
  const std::optional<JobHolder> holder = JobHolderOf(store, cell.key);
  if (last.outcome == kFailed && last.job_is_over && !holder) {
    return {CellState::kFailed, last.phase, last.cause};
  }
  const std::string worker = holder ? holder->worker : last.worker;
  if (std::string note = WorkerNote(store, worker); !note.empty()) {
    return {CellState::kPending, last.outcome == kDone ? "" : last.phase, std::move(note)};
  }
  if (last.outcome == kRunning && store.IsBeingWritten()) return {CellState::kRunning, last.phase};
  if (holder && holder->is_detached && !store.IsBeingWritten()) {
    return {.state = CellState::kPending,
            .reason = fmt::format("left with {}; run the matrix again to collect it", worker)};
  }
  if (last.outcome == kRunning || (last.outcome == kInterrupted && !store.IsBeingWritten())) {
    return {CellState::kPending, last.phase, "interrupted; run the matrix again to resume"};
  }
  return {.state = CellState::kPending, .reason = last.cause};
}

}  // namespace hotgrid
