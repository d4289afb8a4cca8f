#pragma once

#include <string>
#include <vector>

#include "coordinator/matrix/matrix.h"
#include "coordinator/run/sources.h"
#include "coordinator/run/worker_info.h"
#include "coordinator/schedule/failure_history.h"
#include "coordinator/schedule/schedule.h"
#include "coordinator/store/cells.h"

namespace hotgrid {

// What the dispatcher asks about the work of one run: that of a matrix's cells, or of a trial.
class Planning {
 public:
  virtual ~Planning() = default;

  // Returns the work that remains, and the workers that can do it.
  virtual std::vector<Group> Groups(const std::vector<WorkerInfo>& infos,
                                    const FailureHistory& failures) = 0;

  // Whether Groups has left out the cell because its source cannot be read.
  virtual bool IsUnresolved(CellKey /*cell*/) const { return false; }

  // The arguments of WorkerClient::Submit. Groups must have seen the job's cell.
  struct Submission {
    proto::Job job;
    fs::path archive;
  };
  virtual Submission SubmissionOf(const PlannedJob& planned) const = 0;

  // The matrix's cell that Groups has planned work for under this key. Null if there is none.
  virtual const Cell* CellOf(CellKey key) const = 0;

  // Where an attempt has missed a file that git ignores, adds that to the cause of its failure. If
  // it succeeded all the same, warns of it. Does nothing to any other event.
  void ExplainMissingFile(proto::Event& event);

  // The name of the cell's project. Empty if CellOf is null.
  std::string ProjectOf(CellKey cell) const;

 protected:
  // `sources` has one entry for each project. All three must outlive it.
  Planning(Store& store, const Matrix& matrix, const std::vector<ResolvedSource>& sources)
      : store_(store), matrix_(matrix), sources_(sources) {}

  // The part of a job that an edit of the matrix can change without changing the cell's recipe.
  proto::Job JobSettingsOf(const Cell& cell) const;

  // The job's settings, with its id, kind, runs and pins.
  proto::Job JobOf(const PlannedJob& planned) const;

  // Returns the open jobs of workers that the matrix no longer has. First it moves each that a
  // worker reports to that worker.
  std::vector<PlannedJob> JobsOfLostWorkers(const std::vector<WorkerInfo>& infos);

  Store& store_;
  const Matrix& matrix_;
  const std::vector<ResolvedSource>& sources_;

 private:
  std::set<CellKey> warned_of_missing_file_;
};

}  // namespace hotgrid
