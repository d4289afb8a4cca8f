#include "coordinator/store/jobs.h"
#include "coordinator/model/attempt_outcome.h"

#include <spdlog/spdlog.h>

#include "common/compression.h"
#include "common/duration.h"
#include "common/error.h"
#include "common/profile/codec.h"
#include "common/text.h"
#include "coordinator/store/calls.h"
#include "coordinator/store/database.h"
#include "coordinator/store/jobs.sql.h"
#include "coordinator/store/pins.h"
#include "coordinator/store/results.h"
#include "coordinator/store/trials.h"

namespace hotgrid {
namespace {

AttemptOutcome OutcomeOf(proto::AttemptEnded::Outcome outcome) {
  switch (outcome) {
    case proto::AttemptEnded::OUTCOME_DONE:
      return AttemptOutcome::kDone;
    case proto::AttemptEnded::OUTCOME_INTERRUPTED:
      return AttemptOutcome::kInterrupted;
    case proto::AttemptEnded::OUTCOME_WITHDRAWN:
      return AttemptOutcome::kWithdrawn;
    default:
      return AttemptOutcome::kFailed;
  }
}

template <typename... Args>
std::vector<PlannedJob> SelectJobs(const Store& store, const char* query, const Args&... args) {
  using std::string;
  std::vector<PlannedJob> jobs;
  for (const auto& [id, cell, worker, numbers, kind, settings_digest, has_started] :
       store.db().Rows<string, CellKey, string, string, int64_t, string, bool>(query, args...)) {
    PlannedJob job{{cell, JobKindFromNumber(kind)}, {}, worker, settings_digest, id, has_started};
    for (const std::string_view number : Split(numbers, ',')) {
      job.repeats.push_back(ParseNumber<uint32_t>(number).value());
    }
    jobs.push_back(std::move(job));
  }
  return jobs;
}

void StartAnewWithout(Store& store, CellKey cell, const proto::TestList::LeftOut& bad) {
  proto::TestList tests = PinsOf(store, cell).tests();
  const std::string name = NameOf(bad.test());
  for (auto* list : {tests.mutable_tests(), tests.mutable_failed()}) {
    list->erase(std::remove_if(list->begin(), list->end(),
                               [&](const proto::Test& test) { return NameOf(test) == name; }),
                list->end());
  }
  *tests.add_left_out() = bad;
  const CellKey successor = StartAnew(store, cell);
  PinTests(store, successor, tests);
  CopyWarnings(store, cell, successor);
  AddWarning(
      store, successor,
      fmt::format("the test {} is excluded, and the cell started anew: {}", name, bad.reason()));
}

// One event on its way into the store.
class EventWriter {
 public:
  EventWriter(Store& store, const proto::Event& event, int64_t job, CellKey cell, JobKind kind)
      : store_(store), db_(store.db()), event_(event), job_(job), cell_(cell), kind_(kind) {
    if (event.attempt() == 0) return;
    attempt_ = db_.Value<int64_t>(sql::kFindAttempt, job, event.attempt());
    if (!attempt_) {
      attempt_ = db_.Insert(sql::kAddAttempt, cell, job, event.attempt(), event.unix_ms());
    }
  }

  void Write() {
    switch (event_.what_case()) {
      case proto::Event::kPhase:
        db_.Execute(sql::kEnterPhase, attempt_, event_.phase().name(), event_.unix_ms());
        return WriteLog(event_.phase().log());
      case proto::Event::kTestsFixed:
        return PinTests(store_, cell_, event_.tests_fixed());
      case proto::Event::kRepeat:
        return WriteRepeat(event_.repeat());
      case proto::Event::kCalls:
        return AddCalls(store_, event_.job(), event_.calls());
      case proto::Event::kScreening:
        return AddScreening(store_, cell_, event_.screening());
      case proto::Event::kTurn:
        return AddTurn(store_, cell_, job_, event_.turn());
      case proto::Event::kExcusedTest:
        return AddExcusedTest(store_, cell_, event_.excused_test());
      case proto::Event::kEnded:
        return WriteEnd(event_.ended());
      case proto::Event::kWarning:
        AddWarning(store_, cell_, event_.warning());
        return;
      case proto::Event::kSlowTest:
        return WriteLog(event_.slow_test().log());
      case proto::Event::WHAT_NOT_SET:
        throw Error("the worker sent an event that this hotgrid does not know; use one version");
    }
  }

 private:
  void WriteRepeat(const proto::Repeat& repeat) {
    switch (kind_) {
      case JobKind::kMeasure:
        if (!AddMeasuredRepeat(store_, cell_, attempt_.value(), repeat, event_.unix_ms())) {
          spdlog::warn("{}: a second result for repeat {} arrived late, and does not count",
                       GetCell(store_, cell_).name, repeat.number());
        }
        return;
      case JobKind::kPilot:
        return AddPilotRun(store_, cell_, repeat);
      case JobKind::kCount:
      case JobKind::kScreen:
      case JobKind::kTime:
        throw Error("the worker sent a repeat for a {} job; use one version of hotgrid",
                    TraitsOf(kind_).name);
    }
  }

  void WriteEnd(const proto::AttemptEnded& ended) {
    db_.Execute(sql::kEndAttempt, attempt_, std::string(NameOf(OutcomeOf(ended.outcome()))),
                ValidUtf8(ended.cause()));
    WriteLog(ended.log());
    if (ended.job_over()) {
      db_.Execute(sql::kEndJob, event_.job());
      // An earlier attempt's end may be missing, after a restored backup or a damaged queue.
      db_.Execute(sql::kInterruptAttemptsOfJob, event_.job());
      if (kind_ == JobKind::kCount && ended.outcome() == proto::AttemptEnded::OUTCOME_FAILED) {
        FailCounting(store_, event_.job(), ended.cause());
      }
    }
    if (ended.has_bad_test() && db_.Value<bool>(sql::kIsCurrent, cell_).value()) {
      StartAnewWithout(store_, cell_, ended.bad_test());
    }
  }

  // A worker that was killed has no log to send, and the one from its last phase stays.
  void WriteLog(const std::string& log) {
    if (attempt_ && !log.empty()) db_.Execute(sql::kSetLog, attempt_, Blob{Compress(log)});
  }

  Store& store_;
  Database& db_;
  const proto::Event& event_;
  int64_t job_;
  CellKey cell_;
  JobKind kind_;
  std::optional<int64_t> attempt_;
};

}  // namespace

void AddRun(Store& store, const std::string& matrix_text) {
  store.db().Execute(sql::kAddRun, FormatTime(UnixMillisNow()), HOTGRID_VERSION, matrix_text);
  store.db().Execute(sql::kClearWorkerNotes);
}

void AddJob(Store& store, const PlannedJob& job, bool is_detached) {
  std::vector<std::string> numbers;
  for (const uint32_t number : job.repeats) numbers.push_back(std::to_string(number));
  store.db().Execute(sql::kAddJob, job.id, job.target.cell, job.worker, Join(numbers, ","),
                     static_cast<int64_t>(job.target.kind), job.settings_digest, is_detached);
}

std::vector<PlannedJob> OpenJobs(const Store& store) { return SelectJobs(store, sql::kOpenJobs); }

std::vector<std::string> OpenJobIds(const Store& store, const std::string& worker) {
  return store.db().Values<std::string>(sql::kOpenJobsOfWorker, worker);
}

std::optional<PlannedJob> FindJob(const Store& store, const std::string& id) {
  const std::vector<PlannedJob> jobs = SelectJobs(store, sql::kJobByToken, id);
  return jobs.empty() ? std::nullopt : std::optional(jobs.front());
}

bool IsInheritedJob(const Store& store, const std::string& id) {
  return store.db().Value<bool>(sql::kIsInheritedJob, id).value_or(false);
}

void RenameWorkerOf(Store& store, const std::string& id, const std::string& worker) {
  store.Transaction([&] { store.db().Execute(sql::kRenameWorkerOfJob, id, worker); });
}

void SetWorkerNote(Store& store, const std::string& worker, const std::string& note) {
  store.Transaction([&] {
    note.empty() ? store.db().Execute(sql::kClearWorkerNote, worker)
                 : store.db().Execute(sql::kSetWorkerNote, worker, ValidUtf8(note));
  });
}

void FailReboot(Store& store, const std::string& worker, const std::string& cause) {
  store.Transaction([&] { store.db().Execute(sql::kFailReboots, worker, cause); });
}

void CloseLostJob(Store& store, const std::string& id) {
  store.Transaction([&] {
    store.db().Execute(sql::kEndJob, id);
    store.db().Execute(sql::kInterruptAttemptsOfJob, id);
  });
}

void InterruptAttempts(Store& store) {
  store.Transaction([&] { store.db().Execute(sql::kInterruptAttempts); });
}

bool CommitEvent(Store& store, const proto::Event& event) {
  bool is_new = false;
  store.Transaction([&] {
    for (const auto& [job, cell, kind] : store.db().Rows<int64_t, CellKey, int64_t>(
             sql::kAdvanceJob, event.job(), event.sequence())) {
      EventWriter(store, event, job, cell, JobKindFromNumber(kind)).Write();
      is_new = true;
    }
  });
  if (!is_new && event.has_repeat() &&
      store.db().Value<bool>(sql::kIsUncommittedEvent, event.job(), event.sequence()).value()) {
    spdlog::warn("a repeat of the job {} does not count: this store has no such job open",
                 event.job());
  }
  return is_new;
}

}  // namespace hotgrid
