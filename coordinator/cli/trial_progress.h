#pragma once

#include <chrono>
#include <map>
#include <set>

#include "coordinator/matrix/matrix.h"
#include "coordinator/schedule/schedule.h"
#include "coordinator/store/trials.h"

namespace hotgrid {

// Shows the progress of `judge`. It logs each verdict as it comes. Below those, a terminal has the
// versions that are being timed, and elsewhere every tenth round is logged.
class TrialProgress {
 public:
  TrialProgress(const Store& store, const Matrix& trial);
  TrialProgress(const TrialProgress&) = delete;
  TrialProgress& operator=(const TrialProgress&) = delete;
  ~TrialProgress();

  // An EventObserver.
  void Observe(const PlannedJob& job, const proto::Event& event);

 private:
  void OnScreening(CellKey lot, const proto::Screening& screening);
  void OnRound(CellKey lot, uint32_t number);
  void OnEnd(const PlannedJob& job, const proto::AttemptEnded& ended);
  void Draw() const;

  const Store& store_;
  std::map<CellKey, std::string> project_of_lot_;
  size_t versions_ = 0;
  size_t screened_ = 0;
  // A line for each version that has had a round, and has no verdict yet.
  std::map<CandidateKey, std::string> timed_;
  std::set<std::string> warned_;
};

}  // namespace hotgrid
