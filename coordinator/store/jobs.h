#pragma once

#include <optional>
#include <string>
#include <vector>

#include "coordinator/schedule/schedule.h"
#include "coordinator/store/cells.h"
#include "proto/job.pb.h"

// Jobs, and what their events do to the store.

namespace hotgrid {

struct StoredJob {
  PlannedJob plan;
  std::string worker;
};

// Later jobs belong to this run.
void AddRun(Store& store, const std::string& matrix_text);

// Call it before the worker hears of the job, so that none of its events can be a stranger's.
void AddJob(Store& store, const StoredJob& job);

// Those that are not over, oldest first.
std::vector<StoredJob> OpenJobs(const Store& store);
bool HasOpenJobs(const Store& store);
std::optional<StoredJob> FindJob(const Store& store, const std::string& id);

// Ends a job that no worker holds.
void CloseLostJob(Store& store, const std::string& id);

// Says that no attempt is running any more. Their own last events may follow in the next run.
void InterruptAttempts(Store& store);

// Commits an event, whole and once. False, with nothing changed, where it was committed before or
// is of an unknown job. A repeat whose number the cell already has does not count again. An
// attempt that ends on a bad test starts its cell anew without that test.
bool CommitEvent(Store& store, const proto::Event& event);

}  // namespace hotgrid
