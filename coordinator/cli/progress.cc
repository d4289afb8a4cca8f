#include "coordinator/cli/progress.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <condition_variable>
#include <numeric>

#include "common/text.h"
#include "coordinator/cli/cell_status.h"
#include "coordinator/cli/logging.h"
#include "coordinator/cli/table.h"
#include "coordinator/store/history.h"

namespace hotgrid {
namespace {

using Ended = proto::AttemptEnded;

std::string Bar(uint64_t done, uint64_t total) {
  constexpr uint64_t kWidth = 24;
  std::string bar;
  for (uint64_t i = 0; i < kWidth; ++i) bar += (i + 1) * total <= done * kWidth ? "█" : "░";
  return bar;
}

std::string InWholeSeconds(Duration time) {
  return FormatDuration(std::max<Duration>(time, std::chrono::seconds(1)));
}

}  // namespace

Outlook OutlookOf(const Matrix& matrix, const Cell& cell, const Store* store,
                  const std::optional<StoredCell>& stored) {
  Outlook outlook{matrix.projects[cell.project].name, matrix.repeats};
  if (stored) {
    outlook.repeats_left -= RepeatsDone(*stored, matrix.repeats);
    const MeanTimes times = MeanTimesOf(*store, stored->key);
    outlook.mean_repeat = times.repeat;
    outlook.mean_setup = times.setup;
  }
  const uint32_t batch = matrix.batch.value_or(matrix.repeats);
  outlook.setups_left = (outlook.repeats_left + batch - 1) / batch;
  return outlook;
}

Progress::Progress(const Store& store, const Matrix& matrix)
    : store_(store),
      matrix_(matrix),
      live_(LogIsTerminal()),
      outlooks_(matrix.cells.size()),
      done_(matrix.cells.size()) {
  for (size_t i = 0; i < matrix.cells.size(); ++i) {
    index_of_[matrix.cells[i].name] = i;
    view_.total += GetCurrentCell(store, matrix.cells[i].name).planned;
    Recount(i);
  }
  Summarise();
  spdlog::info("{} of {} to measure, into {}", view_.total - view_.done,
               Count(view_.total, "repeat"), fs::proximate(store.path()).native());
  if (!live_) return;
  ticker_ = std::jthread([this](const std::stop_token& stop) {
    std::condition_variable_any never;
    std::unique_lock lock(mutex_);
    do {
      Draw();
    } while (!never.wait_for(lock, stop, std::chrono::seconds(1),
                             [&] { return stop.stop_requested(); }));
    ShowBelowLog({});
  });
}

void Progress::Observe(const StoredJob& job, const proto::Event& event) {
  const StoredCell cell = GetCell(store_, job.plan.target.cell);
  const auto index = index_of_.find(cell.name);
  if (index == index_of_.end() || event.attempt() == 0) return;
  if (event.has_warning()) return spdlog::warn("{}: {}", cell.name, Printable(event.warning()));
  if (event.has_tests_fixed()) {
    const proto::TestList& list = event.tests_fixed();
    return spdlog::info("{}: {} to profile, of which {} failed; {} left out", cell.name,
                        Count(list.tests_size(), "test"), list.failed_size(), list.left_out_size());
  }

  const std::scoped_lock lock(mutex_);
  if (event.has_phase()) phase_ = event.phase().name();
  Recount(index->second);
  Outlook& outlook = outlooks_[index->second];
  if (event.has_ended()) {
    OnEnd(cell, event.ended(), outlook);
  } else if (phase_ == "profile" && outlook.setups_left > 0) {
    --outlook.setups_left;
  }
  Summarise();

  const char* noun = job.plan.target.is_pilot ? "pilot run" : "repeat";
  view_.activity = fmt::format("{}  {}  {}", job.worker, cell.name, phase_);
  if (phase_ == "profile") {
    view_.activity += job.plan.target.is_pilot
                          ? " (pilot)"
                          : fmt::format(" ({} of {} done)", done_[index->second], cell.planned);
  }
  view_.activity_started = Clock::now();
  if (live_) return Draw();
  if (event.has_phase()) spdlog::info("{}: {}: {}", job.worker, cell.name, phase_);
  if (event.has_repeat()) {
    spdlog::info("{}: {}: {} {} took {:.1f} s; {}", job.worker, cell.name, noun,
                 event.repeat().number(), event.repeat().seconds(), Standing());
  }
}

void Progress::OnEnd(const StoredCell& cell, const Ended& ended, Outlook& outlook) {
  const std::string cause = Printable(ended.cause());
  if (ended.outcome() == Ended::OUTCOME_DONE && outlook.repeats_left == 0) {
    spdlog::info("{}: done", cell.name);
  } else if (ended.outcome() == Ended::OUTCOME_BAD_TEST) {
    spdlog::warn("{}: {}; the cell starts anew without that test", cell.name, cause);
  } else if (ended.outcome() == Ended::OUTCOME_FAILED && !ended.job_over()) {
    spdlog::warn("{}: phase {} failed, and is tried again: {}", cell.name, phase_, cause);
  } else if (ended.outcome() == Ended::OUTCOME_FAILED) {
    spdlog::error("{}: failed in phase {}: {}", cell.name, phase_, cause);
    outlook.repeats_left = outlook.setups_left = 0;
    ++view_.failed;
  }
}

void Progress::Recount(size_t index) {
  const Cell& cell = matrix_.cells[index];
  const StoredCell stored = GetCurrentCell(store_, cell.name);
  if (stored.planned == 0) return;
  outlooks_[index] = OutlookOf(matrix_, cell, &store_, stored);
  done_[index] = RepeatsDone(stored, stored.planned);
}

void Progress::Summarise() {
  view_.done = std::reduce(done_.begin(), done_.end(), uint64_t{0});
  view_.time_left = Total(EstimateTimesLeft(outlooks_));
}

std::string Progress::Standing(Duration elapsed) const {
  std::string text = fmt::format("{}/{} repeats", view_.done, view_.total);
  if (view_.failed > 0) text += fmt::format(", {} failed", Count(view_.failed, "cell"));
  if (!view_.time_left) return text + ", time left not known yet";
  if (*view_.time_left == Duration::zero()) return text;
  return fmt::format("{}, about {} left", text, InWholeSeconds(*view_.time_left - elapsed));
}

void Progress::Draw() {
  if (view_.activity.empty()) return;
  const auto elapsed = duration_cast<Duration>(Clock::now() - view_.activity_started);
  ShowBelowLog({fmt::format("{}  {}", Printable(view_.activity), InWholeSeconds(elapsed)),
                fmt::format("{}  {}", Bar(view_.done, view_.total), Standing(elapsed))});
}

}  // namespace hotgrid
