#pragma once

#include <optional>
#include <string>
#include <vector>

#include "coordinator/store/cells.h"
#include "proto/job.pb.h"

// Jobs, and what their events do to the store.

namespace hotgrid {

struct StoredJob {
  std::string id;
  CellKey cell = 0;
  std::string worker;
  std::vector<uint32_t> repeats;
  // Its runs choose the project's forks, and are not the cell's repeats.
  bool is_pilot = false;
  // A digest of the job's settings outside the recipe, to tell when the matrix has changed them.
  std::string terms;
};

// Later jobs belong to this run.
void AddRun(Store& store, const std::string& matrix_text);

// Call it before the worker hears of the job, so that none of its events can be a stranger's.
void AddJob(Store& store, const StoredJob& job);

// Those that are not over, oldest first.
std::vector<StoredJob> OpenJobs(const Store& store);

// Ends a job that no worker holds.
void CloseLostJob(Store& store, const std::string& id);

// Commits an event, whole and once. False, with nothing changed, where it was committed before or
// is of an unknown job. A repeat whose number the cell already has does not count again. An
// attempt that ends on a bad test starts its cell anew without that test.
bool CommitEvent(Store& store, const proto::Event& event);

}  // namespace hotgrid
