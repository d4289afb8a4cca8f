#include "worker/queue/progress.h"

#include <algorithm>
#include <utility>

namespace hotgrid {

bool IsResult(const proto::Event& event) {
  switch (event.what_case()) {
    case proto::Event::kRepeat:
    case proto::Event::kCalls:
    case proto::Event::kScreening:
      return true;
    case proto::Event::kPhase:
    case proto::Event::kTestsFixed:
    case proto::Event::kEnded:
    case proto::Event::kWarning:
    case proto::Event::kSlowTest:
    case proto::Event::kTurn:
    case proto::Event::kExcusedTest:
    case proto::Event::WHAT_NOT_SET:
      break;
  }
  return false;
}

bool HasAllResults(const proto::Job& job, uint32_t results) {
  return std::cmp_greater_equal(results, job.repeats_size());
}

void UpdateProgress(proto::Progress& progress, const proto::Event& event) {
  progress.set_last_event(event.sequence());
  progress.set_attempts(std::max(progress.attempts(), event.attempt()));
  progress.set_attempt_is_open(!event.has_ended());
  progress.set_is_over(event.ended().job_over());
  progress.set_relayed(event.has_ended() ? 0 : std::max(progress.relayed(), event.relayed()));
  if (event.ended().outcome() == proto::AttemptEnded::OUTCOME_FAILED) {
    progress.set_failures(progress.failures() + 1);
  }
  if (event.ended().cause() == kWorkerDiedCause)
    progress.set_worker_deaths(progress.worker_deaths() + 1);

  progress.clear_reboot();
  if (!event.phase().boot_id().empty()) {
    progress.mutable_reboot()->set_boot_id(event.phase().boot_id());
    progress.mutable_reboot()->set_unix_ms(event.unix_ms());
    progress.set_reboots(progress.reboots() + 1);
  }
  if (IsResult(event)) progress.set_results(progress.results() + 1);
  if (event.has_turn()) progress.mutable_timings()->MergeFrom(event.turn().timings());
  if (IsResult(event) || event.has_turn()) {
    progress.set_worker_deaths(0);
    progress.set_reboots(0);
  }
}

void AddTimings(const proto::Timings& timings, proto::Lot& lot) {
  auto& candidates = *lot.mutable_candidates();
  const auto find = [&](uint32_t number) {
    return std::ranges::find(candidates, number, &proto::Lot::Candidate::number);
  };
  for (const proto::Timing& timing : timings.all()) {
    if (const auto found = find(timing.candidate()); found != candidates.end()) {
      *found->add_timings() = timing;
    }
  }
  for (const proto::Screening& broken : timings.broken()) {
    if (const auto found = find(broken.candidate()); found != candidates.end()) {
      candidates.erase(found);
    }
  }
}

}  // namespace hotgrid
