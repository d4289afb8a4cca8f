#include "coordinator/experiment/dispatcher.h"

#include <spdlog/spdlog.h>

#include "common/digest.h"
#include "common/profile/codec.h"
#include "coordinator/experiment/pilot.h"

namespace hotgrid {
namespace {

using Ended = proto::AttemptEnded;

// A wait ends as soon as there is an event, so a long one only spares the worker wake-ups.
constexpr std::chrono::minutes kEventWait(5);

void DownloadRecordings(const Store& store, WorkerClient& worker, const StoredJob& job,
                        const proto::Event& event) {
  const proto::Repeat& repeat = event.repeat();
  if (repeat.recordings().empty()) return;
  // The key keeps superseded versions of a cell apart.
  const fs::path folder = store.RecordingsFolder() / GetCell(store, job.plan.target.cell).name /
                          fmt::format("version-{}", job.plan.target.cell) /
                          fmt::format("repeat-{}", repeat.number());
  for (int i = 0; i < repeat.recordings_size(); ++i) {
    const fs::path extension = fs::path(repeat.recordings(i)).extension();
    worker.Download(event, i, folder / fmt::format("jvm-{}{}", i + 1, extension.native()));
  }
}

}  // namespace

bool CollectEvent(Store& store, WorkerClient& worker, Duration wait, const EventObserver& observe) {
  const std::optional<proto::Event> event = worker.NextEvent(wait);
  if (!event) return false;
  if (const std::optional<StoredJob> job = FindJob(store, event->job())) {
    DownloadRecordings(store, worker, *job, *event);
    if (CommitEvent(store, *event) && observe) observe(*job, *event);
  } else {
    spdlog::warn("dropped an event of the job {}, which is newer than this copy of the store",
                 event->job());
  }
  worker.Acknowledge(*event);
  return true;
}

Dispatcher::Dispatcher(Store& store, const Matrix& matrix,
                       const std::vector<ResolvedSource>& sources, std::string worker_name,
                       EventObserver observe)
    : store_(store),
      matrix_(matrix),
      sources_(sources),
      worker_name_(std::move(worker_name)),
      observe_(std::move(observe)) {
  for (const Cell& cell : matrix.cells) project_of_cell_[cell.name] = cell.project;
}

void Dispatcher::Drive(WorkerClient& worker) {
  const EventObserver observe = std::bind_front(&Dispatcher::Observe, this);
  CloseLostJobs(worker);
  while (Reconcile(worker)) {
    worker.Resume();
    while (!unsettled_ && HasOpenJobs(store_)) CollectEvent(store_, worker, kEventWait, observe);
    // One failure can end many jobs, and they are best planned for at once.
    while (CollectEvent(store_, worker, Duration::zero(), observe)) continue;
  }
}

void Dispatcher::CloseLostJobs(WorkerClient& worker) {
  const std::vector<std::string> ids = worker.HeldJobs();
  std::set<std::string> held(ids.begin(), ids.end());
  for (const StoredJob& job : OpenJobs(store_)) {
    if (held.erase(job.plan.id) == 0) CloseLostJob(store_, job.plan.id);
  }
  // Where the store has been put back from an older copy, it may not know all that the worker has.
  for (const std::string& unknown : held) worker.Withdraw(unknown);
}

bool Dispatcher::Reconcile(WorkerClient& worker) {
  unsettled_ = false;
  std::vector<PlannedJob> open;
  for (StoredJob& job : OpenJobs(store_)) open.push_back(std::move(job.plan));
  Decision decision = Schedule(Needs(), open, matrix_.batch);
  for (const std::string& job : decision.withdraw) worker.Withdraw(job);
  // What replaces a withdrawn job is planned when that is over, and should not lose its turn.
  if (!decision.withdraw.empty()) return true;
  for (PlannedJob& job : decision.add) Submit(worker, std::move(job));
  return unsettled_ || HasOpenJobs(store_);
}

std::vector<Need> Dispatcher::Needs() {
  std::vector<std::vector<StoredCell>> projects(matrix_.projects.size());
  for (const Cell& planned : matrix_.cells) {
    StoredCell cell = GetCurrentCell(store_, planned.name);
    if (cell.planned > 0 && !failed_.contains(cell.key)) {
      projects[planned.project].push_back(std::move(cell));
    }
  }

  std::vector<Need> needs;
  for (size_t project = 0; project < projects.size(); ++project) {
    std::vector<StoredCell>& cells = projects[project];
    const std::optional<Need> pilot = SettleForks(store_, matrix_.projects[project].name, cells);
    for (const StoredCell& cell : cells) {
      if (pilot && pilot->target.cell != cell.key) continue;
      needs.push_back(pilot ? *pilot : Need{{cell.key}, cell.planned, cell.repeats});
      needs.back().terms =
          fmt::format("{} {}", Fingerprint(TermsOf(cell)), matrix_.batch.value_or(0));
    }
  }
  return needs;
}

// The part of a job that an edit of the matrix can change without changing the cell's recipe.
proto::Job Dispatcher::TermsOf(const StoredCell& cell) const {
  proto::Job job;
  sources_[project_of_cell_.at(cell.name)].SetOriginOf(job);
  *job.mutable_attribution() = ToMessage(cell.attribution);
  job.set_retries(matrix_.retries);
  *job.mutable_timeouts() = matrix_.timeouts;
  job.set_keep_recordings(matrix_.keep_recordings);
  return job;
}

void Dispatcher::Submit(WorkerClient& worker, PlannedJob planned) {
  if (failed_.contains(planned.target.cell)) return;
  planned.id = RandomId();
  const StoredJob stored{planned, worker_name_};
  store_.Transaction([&] { AddJob(store_, stored); });
  const StoredCell cell = GetCell(store_, planned.target.cell);
  const ResolvedSource& source = sources_[project_of_cell_.at(cell.name)];
  if (!source.failure.empty()) return FailUnresolved(stored, source.failure);

  proto::Job job = TermsOf(cell);
  job.set_id(planned.id);
  job.set_cell(cell.name);
  job.set_cell_key(cell.key);
  job.mutable_repeats()->Add(planned.repeats.begin(), planned.repeats.end());
  *job.mutable_recipe() = *cell.recipe;
  *job.mutable_pins() = PinsOf(store_, cell.key);
  job.set_forks(planned.target.is_pilot ? 1 : cell.forks);
  job.set_is_pilot(planned.target.is_pilot);
  if (planned.target.is_pilot) job.set_keep_recordings(false);
  worker.Submit(std::move(job), source.archive);
}

// No worker can be told what to clone, so the attempt is written down here as one would report it.
void Dispatcher::FailUnresolved(const StoredJob& job, const std::string& cause) {
  proto::Event event;
  event.set_job(job.plan.id);
  event.set_attempt(1);
  event.set_unix_ms(UnixMillisNow());
  const auto commit = [&] {
    event.set_sequence(event.sequence() + 1);
    CommitEvent(store_, event);
    Observe(job, event);
  };
  event.mutable_phase()->set_name("clone");
  commit();
  event.mutable_ended()->set_outcome(Ended::OUTCOME_FAILED);
  event.mutable_ended()->set_cause(cause);
  event.mutable_ended()->set_log(cause + "\n");
  event.mutable_ended()->set_job_over(true);
  commit();
}

void Dispatcher::Observe(const StoredJob& job, const proto::Event& event) {
  if (const Ended& ended = event.ended(); ended.job_over()) {
    if (ended.outcome() == Ended::OUTCOME_FAILED) failed_.insert(job.plan.target.cell);
    if (ended.outcome() != Ended::OUTCOME_DONE || job.plan.target.is_pilot) unsettled_ = true;
  }
  observe_(job, event);
}

}  // namespace hotgrid
