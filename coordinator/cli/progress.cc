#include "coordinator/cli/progress.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <condition_variable>

#include "common/text.h"
#include "coordinator/cli/logging.h"
#include "coordinator/output/tables/table.h"
#include "coordinator/results/cell_status.h"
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

std::string TimeSince(std::chrono::steady_clock::time_point start) {
  return InWholeSeconds(duration_cast<Duration>(std::chrono::steady_clock::now() - start));
}

RemainingWork RemainingWorkOf(const Matrix& matrix, const Cell& cell, const Store* store,
                              const std::optional<StoredCell>& stored) {
  RemainingWork remaining{matrix.projects[cell.project].name, matrix.repeats};
  if (stored) {
    remaining.repeats_left -= RepeatsDone(*stored, matrix.repeats);
    const MeanTimes times = MeanTimesOf(*store, stored->key);
    remaining.mean_repeat = times.repeat;
    remaining.mean_setup = times.setup;
  }
  const uint32_t batch = matrix.batch.value_or(matrix.repeats);
  remaining.setups_left = (remaining.repeats_left + batch - 1) / batch;
  return remaining;
}

ProgressDisplay::ProgressDisplay(const Store& store, const Matrix& matrix)
    : store_(store),
      matrix_(matrix),
      is_terminal_(LogIsTerminal()),
      cells_(matrix.cells.size()),
      remaining_work_(matrix.cells.size()) {
  const MutexLock lock(mutex_);
  for (size_t i = 0; i < cells_.size(); ++i) {
    Recount(i);
    total_ += cells_[i].planned;
  }
  Estimate();
  spdlog::info("{} of {} to measure, into {}", total_ - done_, Count(total_, "repeat"),
               fs::proximate(store.path()).native());
  if (!is_terminal_) return;
  draw_thread_ = std::jthread([this](const std::stop_token& stop) { DrawUntil(stop); });
}

void ProgressDisplay::DrawUntil(const std::stop_token& stop) {
  // Nobody notifies it: the wait ends at the timeout, or on a request to stop.
  std::condition_variable_any timer;
  const MutexLock lock(mutex_);
  do {
    Draw();
  } while (!timer.wait_for(mutex_, stop, Duration(500), [&] { return stop.stop_requested(); }));
  ShowBelowLog({});
}

void ProgressDisplay::Observe(const PlannedJob& job, const proto::Event& event) {
  const MutexLock lock(mutex_);
  const auto found = index_of_.find(job.target.cell);
  if (found == index_of_.end() || event.attempt() == 0) return;
  const size_t index = found->second;
  const std::string& name = matrix_.cells[index].name;
  if (event.has_warning()) {
    const bool is_new = warned_.emplace(index, event.warning()).second;
    if (is_new) spdlog::warn("{}: {}", name, Printable(event.warning()));
    return;
  }
  if (event.has_tests_fixed()) {
    const proto::TestList& list = event.tests_fixed();
    return spdlog::info("{}: {} to profile, of which {} failed; {} left out", name,
                        Count(list.tests_size(), "test"), list.failed_size(), list.left_out_size());
  }

  // A job of an earlier run may be past its first events.
  Activity& activity = activities_.try_emplace(job.id, Activity{index, "profile"}).first->second;
  if (event.has_slow_test()) return OnSlowTest(job, activity, event.slow_test());
  activity.slow_test.clear();
  activity.worker = job.worker;
  CellProgress& cell = cells_[index];
  if (event.has_phase()) activity.phase = event.phase().name();
  if (event.has_repeat() && job.target == Target{cell.key} &&
      event.repeat().number() <= cell.planned) {
    ++cell.done;
    ++done_;
  }
  const JobKindTraits kind = TraitsOf(job.target.kind);
  if (!kind.is_optional) failed_.erase(index);
  stale_.insert(index);
  activity.since = Clock::now();
  activity.line = Printable(fmt::format("{}  {}  {}", job.worker, name, activity.phase));
  if (!kind.makes_repeats) {
    activity.line += fmt::format(" ({})", kind.name);
  } else if (activity.phase == "profile") {
    activity.line += fmt::format(" ({} of {} done)", cell.done, cell.planned);
  }
  if (event.has_calls()) {
    spdlog::info("{}: counted the calls of {} in {:.1f} s", name,
                 Count(event.calls().methods_size(), "method"), event.calls().seconds());
  }
  if (event.has_ended()) OnEnd(job, activities_.extract(job.id).mapped(), event.ended());
  Estimate();

  if (is_terminal_) return;
  if (event.has_phase()) {
    spdlog::info("{}: {}: {}{}", job.worker, name, event.phase().name(),
                 kind.is_optional ? fmt::format(" ({})", kind.name) : "");
  }
  if (event.has_repeat()) {
    spdlog::info("{}: {}: {} {} took {:.1f} s; {}", job.worker, name, kind.run_name,
                 event.repeat().number(), event.repeat().seconds(), Summary());
  }
}

void ProgressDisplay::OnSlowTest(const PlannedJob& job, Activity& activity,
                                 const proto::SlowTest& test) {
  const Duration running(test.running_ms());
  activity.slow_test = Printable(test.name());
  activity.slow_test_began = Clock::now() - running;
  if (is_terminal_ || test.name().empty()) return;
  spdlog::info("{}: {}: {} has been running for {}", job.worker, matrix_.cells[activity.cell].name,
               activity.slow_test, InWholeSeconds(running));
}

void ProgressDisplay::LogSlowTests() {
  const MutexLock lock(mutex_);
  for (const auto& [job, activity] : activities_) {
    if (activity.slow_test.empty()) continue;
    spdlog::warn("{}: {} had been running for {}; if it hangs, name it in tests.exclude",
                 matrix_.cells[activity.cell].name, activity.slow_test,
                 TimeSince(activity.slow_test_began));
  }
}

void ProgressDisplay::OnEnd(const PlannedJob& job, const Activity& activity, const Ended& ended) {
  const std::string& name = matrix_.cells[activity.cell].name;
  const CellProgress& cell = cells_[activity.cell];
  const std::string cause = Printable(ended.cause());
  const std::string where = matrix_.fleet.IsEmbedded() ? "" : " on " + job.worker;
  if (const JobKindTraits kind = TraitsOf(job.target.kind); kind.is_optional) {
    if (ended.outcome() != Ended::OUTCOME_FAILED || ended.job_over()) return;
    spdlog::warn("{}: its {} failed{}, and is tried again: {}", name, kind.run_name, where, cause);
  } else if (ended.outcome() == Ended::OUTCOME_DONE && cell.done == cell.planned) {
    spdlog::info("{}: done", name);
  } else if (ended.outcome() == Ended::OUTCOME_BAD_TEST) {
    spdlog::warn("{}: {}; the cell starts anew without that test", name, cause);
    Recount(activity.cell);
  } else if (ended.outcome() == Ended::OUTCOME_INTERRUPTED && matrix_.fleet.IsDetached()) {
    spdlog::info("{}: {}; the job goes on", name, cause);
  } else if (ended.outcome() == Ended::OUTCOME_FAILED && !ended.job_over()) {
    spdlog::warn("{}: phase {} failed{}, and is tried again: {}", name, activity.phase, where,
                 cause);
  } else if (ended.outcome() == Ended::OUTCOME_FAILED) {
    spdlog::error("{}: failed{} in phase {}: {}", name, where, activity.phase, cause);
    failed_.insert(activity.cell);
  }
}

void ProgressDisplay::Recount(size_t index) {
  const Cell& planned = matrix_.cells[index];
  const StoredCell stored = GetCurrentCell(store_, planned.name);
  if (stored.planned == 0) return;
  done_ -= cells_[index].done;
  cells_[index] = {stored.key, stored.planned, RepeatsDone(stored, stored.planned)};
  done_ += cells_[index].done;
  index_of_[stored.key] = index;
  remaining_work_[index] = RemainingWorkOf(matrix_, planned, &store_, stored);
}

// It reads the whole grid, so it takes no more than a fiftieth of the time.
void ProgressDisplay::Estimate() {
  const Clock::time_point began = Clock::now();
  if (began < next_estimate_) return;
  for (const size_t index : std::exchange(stale_, {})) Recount(index);
  std::vector<RemainingWork> remaining_work = remaining_work_;
  for (const size_t index : failed_)
    remaining_work[index].repeats_left = remaining_work[index].setups_left = 0;
  std::set<std::string> machines;
  for (const auto& [job, activity] : activities_) {
    machines.insert(matrix_.fleet.slurm ? job : activity.worker);
    uint32_t& setups = remaining_work[activity.cell].setups_left;
    if (activity.phase == "profile" && setups > 0) --setups;
  }
  time_left_ = Total(EstimateTimesLeft(remaining_work));
  if (time_left_) *time_left_ /= std::max<int64_t>(std::ssize(machines), 1);
  estimated_at_ = Clock::now();
  next_estimate_ = estimated_at_ + 50 * (estimated_at_ - began);
}

std::string ProgressDisplay::Summary() const {
  std::string text = fmt::format("{}/{} repeats", done_, total_);
  if (!failed_.empty()) text += fmt::format(", {} failed", Count(failed_.size(), "cell"));
  if (done_ == total_ || time_left_ == Duration::zero()) return text;
  if (!time_left_) return text + ", time left not known yet";
  const auto elapsed = duration_cast<Duration>(Clock::now() - estimated_at_);
  return fmt::format("{}, about {} left", text, InWholeSeconds(*time_left_ - elapsed));
}

void ProgressDisplay::Draw() const {
  constexpr size_t kMaxLines = 10;
  std::vector<std::string> lines;
  for (const auto& [job, activity] : activities_) {
    lines.push_back(fmt::format("{}  {}", activity.line, TimeSince(activity.since)));
    if (activity.slow_test.empty()) continue;
    lines.back() +=
        fmt::format("  {} for {}", activity.slow_test, TimeSince(activity.slow_test_began));
  }
  std::ranges::sort(lines);
  if (lines.size() > kMaxLines) {
    lines.resize(kMaxLines);
    lines.back() = fmt::format("and {} more", activities_.size() - (kMaxLines - 1));
  }
  lines.push_back(fmt::format("{}  {}", Bar(done_, total_), Summary()));
  ShowBelowLog(lines);
}

}  // namespace hotgrid
