#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/job_kind.h"

// Decides which jobs should exist, and on which workers. It is pure: the same input gives the same
// decision, whether after a fresh start, a crash or an edit of the matrix.

namespace hotgrid {

// What a job works on: the repeats of a version of a cell, or that cell's pilot runs.
struct Target {
  int64_t cell = 0;
  JobKind kind = JobKind::kMeasure;

  auto operator<=>(const Target&) const = default;
};

// The runs that one target should have, and those that it has.
struct RequiredRuns {
  Target target;
  // The runs numbered 1 to `wanted` are needed.
  uint32_t wanted = 0;
  // The numbers of the stored runs, in ascending order.
  std::vector<uint32_t> stored = {};
  // A digest of a job's settings that are not in its recipe, such as its timeouts.
  std::string settings_digest = {};
  // The cell's name. It decides the cell's place in a shuffled order.
  std::string name = {};
  // The workers on which it has failed in this run. It is not tried there again.
  std::set<std::string> failed_on = {};
  // Needs with the same text here take turns, if they have several jobs.
  std::string turns = {};
  // It is a version's, so its first job follows those of the baselines, whose tests it shares.
  bool follows_baseline = false;
};

// Needs that must share a worker: those of a project, or of one cell.
struct Group {
  std::vector<RequiredRuns> needs;
  // The worker that the matrix or the stored repeats bind it to. If empty, any eligible worker can
  // take it.
  std::string bound_worker = {};
  std::set<std::string> eligible_workers = {};
};

struct WorkerState {
  std::string name;
  bool is_present = true;
  // It gets only work that no other worker can take.
  bool is_set_aside = false;
};

struct PlannedJob {
  Target target;
  std::vector<uint32_t> repeats;
  std::string worker;
  std::string settings_digest = {};
  // Empty for a job that is not in the store yet.
  std::string id = {};
  bool has_started = false;

  bool operator==(const PlannedJob&) const = default;
};

struct Policy {
  // The maximum number of repeats in a job.
  std::optional<uint32_t> batch = {};
  // If set, each round of jobs is shuffled. A round is the cells' first batches, or their second,
  // and so on.
  std::optional<uint32_t> seed = {};
};

struct Decision {
  // Open jobs that no longer match a need.
  std::vector<PlannedJob> withdraw;
  // Open jobs that another worker could run sooner. Withdraw them only if they have not started.
  std::vector<PlannedJob> reassign;
  // New jobs, in the order in which they must run.
  std::vector<PlannedJob> add;
  // The workers without which some work cannot be done.
  std::set<std::string> required_workers;
  // Some work has no job, because its worker is absent.
  bool has_unplaced = false;
};

// Plans all work that can be placed, so that workers can finish it without a coordinator. `open`
// has the open jobs, oldest first.
//
// A repeat is never in two open jobs. A group never gets a job on one worker while it has one on
// another, so withdrawn work is planned again only when its job is over. A group that has failed
// and has no bound worker is tried on other workers, up to kMaxWorkersTried in all.
Decision Schedule(const std::vector<Group>& groups, const std::vector<PlannedJob>& open,
                  const std::vector<WorkerState>& workers, const Policy& policy);

inline constexpr size_t kMaxWorkersTried = 3;

// The number of wanted runs that are not stored.
size_t MissingRepeats(const RequiredRuns& need);

}  // namespace hotgrid
