#pragma once

#include <chrono>
#include <map>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "common/mutex.h"
#include "coordinator/matrix/matrix.h"
#include "coordinator/schedule/estimate.h"
#include "coordinator/store/jobs.h"

namespace hotgrid {

// In whole seconds, and at least one.
std::string TimeSince(std::chrono::steady_clock::time_point start);

// The remaining work of one of the matrix's cells. `stored` is its version in the store, if any.
RemainingWork RemainingWorkOf(const Matrix& matrix, const Cell& cell, const Store* store,
                              const std::optional<StoredCell>& stored);

// Shows the progress of a run. On a terminal it redraws a few lines; otherwise it logs each event.
// The time that an event takes does not grow with the matrix. Thread-safe.
class ProgressDisplay {
 public:
  // The matrix's cells must be planned in the store.
  ProgressDisplay(const Store& store, const Matrix& matrix);

  void Observe(const PlannedJob& job, const proto::Event& event) HOTGRID_EXCLUDES(mutex_);
  // For a run that is interrupted: logs each test that is known to have run for long.
  void LogSlowTests() HOTGRID_EXCLUDES(mutex_);

 private:
  using Clock = std::chrono::steady_clock;

  struct CellProgress {
    CellKey key = 0;
    uint32_t planned = 0;
    uint32_t done = 0;
  };

  // A job that is under way.
  struct Activity {
    size_t cell = 0;
    std::string phase = {};
    std::string worker = {};
    std::string line = {};
    Clock::time_point since = {};
    // The test that has run for long, if any.
    std::string slow_test = {};
    Clock::time_point slow_test_began = {};
  };

  void OnSlowTest(const PlannedJob& job, Activity& activity, const proto::SlowTest& test)
      HOTGRID_REQUIRES(mutex_);
  void OnEnd(const PlannedJob& job, const Activity& activity, const proto::AttemptEnded& ended)
      HOTGRID_REQUIRES(mutex_);
  // Reads one cell's counts and times from the store again.
  void Recount(size_t index) HOTGRID_REQUIRES(mutex_);
  void Estimate() HOTGRID_REQUIRES(mutex_);
  // As in "3/20 repeats, about 5m left".
  std::string Summary() const HOTGRID_REQUIRES(mutex_);
  void Draw() const HOTGRID_REQUIRES(mutex_);
  void DrawUntil(const std::stop_token& stop) HOTGRID_EXCLUDES(mutex_);

  // Only the constructor and Observe read the store. The drawing thread does not.
  const Store& store_;
  const Matrix& matrix_;
  const bool is_terminal_;

  Mutex mutex_;
  // These two have one entry for each cell of the matrix. A cell below is an index into them.
  std::vector<CellProgress> cells_ HOTGRID_GUARDED_BY(mutex_);
  std::vector<RemainingWork> remaining_work_ HOTGRID_GUARDED_BY(mutex_);
  std::map<CellKey, size_t> index_of_ HOTGRID_GUARDED_BY(mutex_);
  // The cells whose remaining work is older than the store's content.
  std::set<size_t> stale_ HOTGRID_GUARDED_BY(mutex_);
  std::set<size_t> failed_ HOTGRID_GUARDED_BY(mutex_);
  // The warnings that were logged. Each of a cell's jobs may give the same one.
  std::set<std::pair<size_t, std::string>> warned_ HOTGRID_GUARDED_BY(mutex_);
  // By the job's id.
  std::map<std::string, Activity> activities_ HOTGRID_GUARDED_BY(mutex_);
  uint64_t done_ HOTGRID_GUARDED_BY(mutex_) = 0;
  uint64_t total_ HOTGRID_GUARDED_BY(mutex_) = 0;
  std::optional<Duration> time_left_ HOTGRID_GUARDED_BY(mutex_);
  Clock::time_point estimated_at_ HOTGRID_GUARDED_BY(mutex_);
  Clock::time_point next_estimate_ HOTGRID_GUARDED_BY(mutex_);
  // The last member, so that it is joined before the others are destroyed.
  std::jthread draw_thread_;
};

}  // namespace hotgrid
