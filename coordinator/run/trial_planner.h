#pragma once

#include <map>

#include "coordinator/run/planning.h"
#include "coordinator/store/trials.h"

namespace hotgrid {

// Plans the jobs of the store's trial. All lots are screened before any is timed, so that equal
// builds are timed once, and only those that pass share the error rate. Not thread-safe.
class TrialPlanner final : public Planning {
 public:
  // `trial` is from TrialMatrixOf, and SetUpTrial has been called. It writes each lot's archive
  // into the store's folder of sources, and closes the jobs of workers that the matrix has lost.
  TrialPlanner(Store& store, const Matrix& trial, const std::vector<ResolvedSource>& sources,
               const std::vector<WorkerInfo>& infos);

  std::vector<Group> Groups(const std::vector<WorkerInfo>& infos,
                            const FailureHistory& failures) override;
  Submission SubmissionOf(const PlannedJob& planned) const override;
  const Cell* CellOf(CellKey key) const override;

 private:
  struct Lot {
    const Cell* baseline = nullptr;
    // Empty if workers clone the source themselves.
    fs::path archive = {};
    std::string archive_digest = {};
  };
  using Candidates = std::vector<Candidate>;

  std::map<CellKey, Candidates> CandidatesByLot() const;
  const ResolvedSource& SourceOf(const Candidate& candidate) const;
  void WriteArchive(CellKey key, const Candidates& candidates, Lot& lot) const;
  static RequiredRuns ScreeningOf(CellKey lot, const Candidates& candidates);
  RequiredRuns TimingOf(CellKey lot, const Candidates& candidates) const;

  std::map<CellKey, Lot> lots_;
  // The index of each project, by its name.
  std::map<std::string, size_t> projects_;
};

}  // namespace hotgrid
