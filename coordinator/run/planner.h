#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "coordinator/run/planning.h"
#include "coordinator/run/worker_info.h"
#include "coordinator/schedule/failure_history.h"
#include "coordinator/schedule/schedule.h"
#include "coordinator/store/calls.h"

namespace hotgrid {

// For one run, turns the matrix and the store into the scheduler's input, and the scheduler's jobs
// into messages for workers. Not thread-safe.
class Planner final : public Planning {
 public:
  // The matrix's cells must be planned in the store, and `sources` has one entry for each project.
  // These three must outlive the planner. No new work goes to `excluded_workers`.
  Planner(Store& store, const Matrix& matrix, const std::vector<ResolvedSource>& sources,
          std::set<std::string> excluded_workers = {});

  // It also resolves `forks: auto` for projects whose pilot has finished, and stores the result.
  std::vector<Group> Groups(const std::vector<WorkerInfo>& infos,
                            const FailureHistory& failures) override;

  // Throws InputError, with advice, if work is bound to a worker that cannot do it. An open job of
  // a worker that the matrix no longer has is moved to the worker that reports it, or closed if its
  // cell is finished.
  void CheckPlacements(const std::vector<WorkerInfo>& infos);

  // Records a failed attempt for each unfinished cell whose source cannot be read, as a worker
  // would. It skips a cell with open jobs, since their worker may have the source already.
  void FailUnresolved(const std::function<void(const PlannedJob&, const proto::Event&)>& observe);

  bool IsUnresolved(CellKey cell) const override { return unresolved_.contains(cell); }
  Submission SubmissionOf(const PlannedJob& planned) const override;
  const Cell* CellOf(CellKey key) const override;

 private:
  // A cell of the matrix that has repeats planned, with its version in the store.
  struct PlannedCell {
    const Cell* planned;
    StoredCell stored;
    std::optional<RepeatLocation> location;
    // The counting run that its jobs are to make, for all cells that share it.
    std::optional<Counting> counting = {};
  };
  // What a job needs to know of its cell.
  struct JobInputs {
    const Cell* planned;
    uint32_t forks = 0;
    proto::Recipe recipe;
    std::string node;
    // For a version, the key of the same cell of its baseline. Otherwise 0.
    CellKey baseline = 0;
  };

  // Each baseline's cells, and then those of its versions.
  std::vector<std::vector<PlannedCell>> PlannedCellsByProject() const;
  CellKey BaselineKeyOf(const Cell& cell) const;
  void AssignCountingRuns(std::vector<PlannedCell>& members, const std::vector<WorkerInfo>& infos,
                          const FailureHistory& failures) const;
  void AddGroups(const std::vector<PlannedCell>& members, const std::optional<RequiredRuns>& pilot,
                 const std::vector<WorkerInfo>& infos, const FailureHistory& failures,
                 std::vector<Group>& groups);
  std::set<std::string> EligibleWorkers(const std::vector<const Cell*>& cells,
                                        const std::vector<WorkerInfo>& infos);
  const std::set<std::string>& EligibleWorkers(const Cell& cell,
                                               const std::vector<WorkerInfo>& infos);

  std::set<std::string> excluded_workers_;
  std::map<CellKey, JobInputs> job_inputs_;
  std::set<CellKey> unresolved_;
  // The eligible workers for each RequirementsKey. Each call of Groups clears it.
  std::map<std::string, std::set<std::string>> eligible_;
};

}  // namespace hotgrid
