#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "coordinator/matrix/matrix.h"
#include "coordinator/schedule/estimate.h"
#include "coordinator/store/jobs.h"

namespace hotgrid {

// What is left of one of the matrix's cells, given its version in the store, if it has one.
Outlook OutlookOf(const Matrix& matrix, const Cell& cell, const Store* store,
                  const std::optional<StoredCell>& stored);

// Shows a run as it goes: on a terminal in a few lines that stay current, else a line an event.
class Progress {
 public:
  // The matrix's cells must be planned in the store.
  Progress(const Store& store, const Matrix& matrix);

  void Observe(const StoredJob& job, const proto::Event& event);

 private:
  using Clock = std::chrono::steady_clock;

  // What the terminal's lines are drawn from.
  struct View {
    std::string activity;
    Clock::time_point activity_started = Clock::now();
    uint64_t done = 0;
    uint64_t total = 0;
    size_t failed = 0;
    std::optional<Duration> time_left = {};
  };

  void OnEnd(const StoredCell& cell, const proto::AttemptEnded& ended, Outlook& outlook);
  void Recount(size_t index);
  void Summarise();
  // The whole run in a few words, `elapsed` after the last event.
  std::string Standing(Duration elapsed = {}) const;
  void Draw();

  const Store& store_;
  const Matrix& matrix_;
  bool live_;
  std::map<std::string, size_t> index_of_;
  std::vector<Outlook> outlooks_;
  std::vector<uint32_t> done_;
  std::string phase_;

  std::mutex mutex_;
  View view_;
  std::jthread ticker_;
};

}  // namespace hotgrid
