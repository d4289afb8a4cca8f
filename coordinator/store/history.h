#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/duration.h"
#include "common/job_kind.h"
#include "coordinator/model/attempt_outcome.h"
#include "coordinator/store/cells.h"

// The attempts, open jobs and times of a cell.

namespace hotgrid {

struct StoredAttempt {
  int64_t key = 0;
  // From 1, within the cell.
  uint32_t number = 0;
  std::string worker;
  int64_t started_unix_ms = 0;
  // The last phase that it entered.
  std::string phase;
  AttemptOutcome outcome = AttemptOutcome::kDone;
  std::string cause;
  bool job_is_over = false;
  JobKind kind = JobKind::kMeasure;
};

// Oldest first.
std::vector<StoredAttempt> AttemptsOf(const Store& store, CellKey cell);

// The worker that has the cell's open jobs, if it has any.
struct JobHolder {
  std::string worker;
  // Its jobs continue without a coordinator.
  bool is_detached = false;
};
std::optional<JobHolder> JobHolderOf(const Store& store, CellKey cell);

// The problem that the latest run reported for the worker. Empty if there was none.
std::string WorkerNote(const Store& store, const std::string& worker);

// Empty if the attempt has no log.
std::string LogOf(const Store& store, const StoredAttempt& attempt);

struct MeanTimes {
  // From a job's start to its first repeat.
  std::optional<Duration> setup;
  std::optional<Duration> repeat;
};
MeanTimes MeanTimesOf(const Store& store, CellKey cell);

// Over all repeats of a cell.
struct CellTotals {
  Tally attributed;
  Tally class_loading;
};
CellTotals TotalsOf(const Store& store, CellKey cell);

// The worker that has a job of the cell, or else its repeats. Empty if there is none.
std::string WorkerOf(const Store& store, const StoredCell& cell);

}  // namespace hotgrid
