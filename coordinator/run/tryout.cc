#include "coordinator/run/tryout.h"

#include "common/digest.h"
#include "common/job_kind.h"
#include "common/profile/codec.h"

namespace hotgrid {
namespace {

proto::Job TryoutJob(const Matrix& matrix, const ResolvedSource& source) {
  const Cell& cell = matrix.cells.front();
  proto::Job job;
  SetKind(job, JobKind::kPilot);
  job.set_id(RandomId());
  job.set_cell(cell.name.Text());
  // A key of its own, so that it gets no earlier tryout's tests.
  job.set_cell_key(UnixMillisNow());
  job.add_repeats(1);
  job.set_forks(1);
  *job.mutable_recipe() = RecipeOf(matrix, cell, source.source);
  *job.mutable_attribution() = ToMessage(AttributionOf(matrix, cell));
  *job.mutable_timeouts() = matrix.timeouts;
  source.SetOriginOf(job);
  return job;
}

class TryoutRecorder {
 public:
  void Add(const proto::Event& event) {
    const Duration since_start(event.unix_ms() - start_unix_ms_);
    switch (event.what_case()) {
      case proto::Event::kPhase:
        tryout_.phase = event.phase().name();
        tryout_.time_of_setup = since_start;
        return;
      case proto::Event::kTestsFixed:
        tryout_.tests = event.tests_fixed();
        return;
      case proto::Event::kRepeat:
        tryout_.run = event.repeat();
        tryout_.time_of_run = since_start - tryout_.time_of_setup;
        return;
      case proto::Event::kWarning:
        return tryout_.warnings.push_back(event.warning());
      case proto::Event::kSlowTest:
        tryout_.slow_test = event.slow_test().name();
        slow_test_unix_ms_ = event.unix_ms() - static_cast<int64_t>(event.slow_test().running_ms());
        return;
      case proto::Event::kEnded:
        tryout_.log = event.ended().log();
        if (event.ended().outcome() == proto::AttemptEnded::OUTCOME_WITHDRAWN) return;
        tryout_.cause = event.ended().cause();
        return tryout_.slow_test.clear();
      case proto::Event::kCalls:
      case proto::Event::kScreening:
      case proto::Event::kTurn:
      case proto::Event::kExcusedTest:
      case proto::Event::WHAT_NOT_SET:
        return;
    }
  }

  const Tryout& Now() {
    tryout_.time_of_slow_test =
        Duration(tryout_.slow_test.empty() ? 0 : UnixMillisNow() - slow_test_unix_ms_);
    return tryout_;
  }

 private:
  Tryout tryout_;
  int64_t start_unix_ms_ = UnixMillisNow();
  int64_t slow_test_unix_ms_ = 0;
};

}  // namespace

Tryout RunTryout(WorkerClient& worker, const Matrix& matrix, const ResolvedSource& source,
                 const TryoutObserver& observe) {
  const proto::Job job = TryoutJob(matrix, source);
  TryoutRecorder recorder;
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
