#include "coordinator/run/trial.h"

#include "common/digest.h"
#include "common/job_kind.h"
#include "common/profile/codec.h"

namespace hotgrid {
namespace {

proto::Job TrialJob(const Matrix& matrix, const ResolvedSource& source) {
  const Cell& cell = matrix.cells.front();
  proto::Job job;
  SetKind(job, JobKind::kPilot);
  job.set_id(RandomId());
  job.set_cell(cell.name.Text());
  // A key of its own, so that it gets no earlier trial's tests.
  job.set_cell_key(UnixMillisNow());
  job.add_repeats(1);
  job.set_forks(1);
  *job.mutable_recipe() = RecipeOf(matrix, cell, source.source);
  *job.mutable_attribution() = ToMessage(AttributionOf(matrix, cell));
  *job.mutable_timeouts() = matrix.timeouts;
  source.SetOriginOf(job);
  return job;
}

class TrialRecorder {
 public:
  void Add(const proto::Event& event) {
    const Duration since_start(event.unix_ms() - start_unix_ms_);
    switch (event.what_case()) {
      case proto::Event::kPhase:
        trial_.phase = event.phase().name();
        trial_.time_of_setup = since_start;
        return;
      case proto::Event::kTestsFixed:
        trial_.tests = event.tests_fixed();
        return;
      case proto::Event::kRepeat:
        trial_.run = event.repeat();
        trial_.time_of_run = since_start - trial_.time_of_setup;
        return;
      case proto::Event::kWarning:
        return trial_.warnings.push_back(event.warning());
      case proto::Event::kSlowTest:
        trial_.slow_test = event.slow_test().name();
        slow_test_unix_ms_ = event.unix_ms() - static_cast<int64_t>(event.slow_test().running_ms());
        return;
      case proto::Event::kEnded:
        trial_.log = event.ended().log();
        if (event.ended().outcome() == proto::AttemptEnded::OUTCOME_WITHDRAWN) return;
        trial_.cause = event.ended().cause();
        return trial_.slow_test.clear();
      case proto::Event::kCalls:
      case proto::Event::WHAT_NOT_SET:
        return;
    }
  }

  const Trial& Now() {
    trial_.time_of_slow_test =
        Duration(trial_.slow_test.empty() ? 0 : UnixMillisNow() - slow_test_unix_ms_);
    return trial_;
  }

 private:
  Trial trial_;
  int64_t start_unix_ms_ = UnixMillisNow();
  int64_t slow_test_unix_ms_ = 0;
};

}  // namespace

Trial RunTrial(WorkerClient& worker, const Matrix& matrix, const ResolvedSource& source,
               const TrialObserver& observe) {
  const proto::Job job = TrialJob(matrix, source);
  TrialRecorder recorder;
  worker.Submit(job, source.archive);
  worker.Resume();
  for (bool is_given_up = false;;) {
    if (const auto response = worker.Listen(std::chrono::seconds(1), "", {})) {
      if (!response->pause_reason().empty()) throw Error("{}", response->pause_reason());
      const proto::Event& event = response->event();
      worker.Acknowledge(event);
      if (event.job() != job.id()) continue;
      if (!is_given_up || event.has_ended()) recorder.Add(event);
      if (event.ended().job_over()) return recorder.Now();
    }
    if (is_given_up || observe(recorder.Now())) continue;
    is_given_up = true;
    worker.Withdraw(job.id(), /*unless_started=*/false);
  }
}

}  // namespace hotgrid
