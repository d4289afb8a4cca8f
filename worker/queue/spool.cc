#include "worker/queue/spool.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <array>

#include "common/digest.h"
#include "common/duration.h"
#include "common/error.h"
#include "common/job_kind.h"
#include "common/setup.h"
#include "common/text.h"
#include "worker/queue/attempt_end.h"
#include "worker/queue/checked_file.h"
#include "worker/queue/progress.h"

namespace hotgrid {
namespace {

// The sequence number of an abandoned job's last event. It is above any that the store has seen.
constexpr uint32_t kAbandoned = UINT32_MAX;

constexpr char kMeasuredAgain[] = "what the store then lacks of its job is measured again";

// Numbers are padded, so that files are listed in order.
fs::path JobFolder(const fs::path& spool, uint64_t order) {
  return spool / "jobs" / fmt::format("{:012}", order);
}

fs::path EventPath(const fs::path& job_folder, uint32_t sequence) {
  return job_folder / fmt::format("{:010}.event", sequence);
}

fs::path ChecksumsPath(const Spool::QueuedJob& queued, uint32_t repeat) {
  return Spool::RecordingPath(queued, repeat, 0).replace_filename("checksums");
}

bool ReadEvent(const Disk& disk, const Spool::QueuedJob& queued, uint32_t sequence,
               proto::Event& event) {
  return ReadChecked(disk, EventPath(queued.folder, sequence), event) == FileState::kValid &&
         event.job() == queued.job.id() && event.sequence() == sequence &&
         event.what_case() != proto::Event::WHAT_NOT_SET;
}

proto::AttemptEnded EndByDamage() {
  return AttemptEnd(proto::AttemptEnded::OUTCOME_INTERRUPTED,
                    "a file in the worker's queue was damaged", true);
}

// The keys of the pins of the job's cell, of its lane, and of its baseline's cell.
std::array<std::string, 3> PinKeys(const proto::Job& job) {
  return {fmt::format("{}-cell-{}", job.store(), job.cell_key()),
          fmt::format("{}-lane-{}", job.store(), job.lane()),
          fmt::format("{}-cell-{}", job.store(), job.baseline_key())};
}

// Copies the parts that `pins` lacks. Returns whether it changed.
bool FillMissingPins(proto::Pins& pins, const proto::Pins& from) {
  const bool tests = !pins.has_tests() && from.has_tests();
  const bool setup = !pins.has_setup() && from.has_setup();
  const bool node = pins.node().empty() && !from.node().empty();
  if (tests) *pins.mutable_tests() = from.tests();
  if (setup) *pins.mutable_setup() = from.setup();
  if (node) pins.set_node(from.node());
  const bool jvms = pins.has_setup() && UpdatePinnedSetup(*pins.mutable_setup(), from.setup());
  return tests || setup || node || jvms;
}

void RequireHex(const std::string& id) {
  if (!IsHex(id)) throw InputError("a job's ids must be hexadecimal");
}

}  // namespace

Spool::Spool(fs::path folder, Disk& disk) : folder_(std::move(folder)), disk_(disk) {
  for (const fs::path& job_folder : disk_.List(folder_ / "jobs")) LoadJob(job_folder);
  for (const auto& [digest, jobs] : jobs_of_archive_) {
    if (CheckArchive(digest)) continue;
    for (auto& [order, queued] : jobs_) {
      if (queued.job.archive() == digest) Abandon(queued);
    }
  }
  RemoveUnused(ArchivesFolder(), [&](const auto& name) { return jobs_of_archive_.contains(name); });
  RemoveUnused(folder_ / "pins", [&](const auto& name) { return pins_.contains(name); });
}

void Spool::LoadJob(const fs::path& folder) {
  const auto order = ParseNumber<uint64_t>(folder.filename().native());
  if (!order || folder != JobFolder(folder_, *order)) {
    return spdlog::warn("{} is not a job's folder, and is left alone", folder.native());
  }
  std::optional<proto::Job> job = ReadJob(folder);
  if (!job) return disk_.Remove(folder);

  QueuedJob& queued = Insert(*order, std::move(*job));
  const auto is_damaged = [&](const std::string& key) { return pins_.at(key).is_damaged; };
  if (!LoadEvents(queued) || std::ranges::any_of(PinKeys(queued.job), is_damaged)) Abandon(queued);
}

std::optional<proto::Job> Spool::ReadJob(const fs::path& folder) {
  proto::Job job;
  const FileState state = ReadChecked(disk_, folder / "job", job);
  proto::Job copy;
  const FileState state_of_copy = ReadChecked(disk_, folder / "job.copy", copy);
  // Without a checksum, a file that is cut short may lack only its last fields.
  if (state == FileState::kValid && IsHex(job.id()) && IsHex(job.store())) {
    if (state_of_copy == FileState::kDamaged) {
      damage_.Add(folder / "job.copy", "it is only a spare, so nothing is lost");
      disk_.Remove(folder / "job.copy");
    }
    return job;
  }
  const bool has_copy = state_of_copy == FileState::kValid && IsHex(copy.id());
  // The job was being added or removed.
  if (state == FileState::kMissing &&
      (!has_copy || disk_.Exists(folder_ / "forgotten" / copy.id()))) {
    return std::nullopt;
  }
  damage_.Add(folder / "job", has_copy ? "its copy is used, so nothing is lost" : kMeasuredAgain);
  return has_copy ? std::optional(copy) : std::nullopt;
}

bool Spool::LoadEvents(QueuedJob& queued) {
  bool is_complete = true;
  const auto lose = [&](const fs::path& file) {
    damage_.Add(file, kMeasuredAgain);
    is_complete = false;
  };
  proto::Progress& progress = queued.progress;
  const fs::path progress_file = queued.folder / "progress";
  if (ReadChecked(disk_, progress_file, progress) == FileState::kDamaged) lose(progress_file);

  uint32_t last_file = 0;
  for (const fs::path& file : disk_.List(queued.folder)) {
    const std::optional<uint32_t> sequence = ParseNumber<uint32_t>(file.stem().native());
    if (!sequence || file != EventPath(queued.folder, *sequence)) continue;
    if (is_complete && *sequence - 1 > progress.last_event()) {
      const uint32_t missing = progress.last_event() + 1;
      lose(missing == 1 ? progress_file : EventPath(queued.folder, missing));
      if (missing > 1) Enqueue(queued, missing);
    }
    last_file = *sequence;
    if (proto::Event event; ReadEvent(disk_, queued, *sequence, event)) {
      Apply(queued, event);
      continue;
    }
    Enqueue(queued, *sequence);
    if (*sequence > progress.last_event()) lose(file);
  }
  if (is_complete && progress.last_event() == 0 && disk_.Exists(queued.folder / "job.copy")) {
    lose(progress_file);
  }
  // A job's last event is deleted only with the job.
  if (progress.is_over()) {
    open_jobs_.erase(queued.order);
    if (last_file < progress.last_event()) Enqueue(queued, progress.last_event());
  }
  return is_complete;
}

bool Spool::CheckArchive(const std::string& digest) {
  const fs::path file = ArchivesFolder() / digest;
  if (disk_.Checksum(file) == digest) return true;
  damage_.Add(file, "the source is sent again, with new jobs");
  disk_.Remove(file);
  return false;
}

std::string Spool::ChecksumsOfRecordings(const QueuedJob& queued,
                                         const proto::Repeat& repeat) const {
  std::string lines;
  for (int i = 0; i < repeat.recordings_size(); ++i) {
    lines += disk_.Checksum(RecordingPath(queued, repeat.number(), i)).value_or("missing") + "\n";
  }
  return lines;
}

void Spool::Abandon(QueuedJob& queued) {
  if (queued.progress.is_over()) return;
  queued.progress.set_is_over(true);
  queued.progress.set_last_event(kAbandoned);
  open_jobs_.erase(queued.order);
  Enqueue(queued, kAbandoned);
}

void Spool::RemoveUnused(const fs::path& folder,
                         const std::function<bool(const std::string&)>& is_used) {
  for (const fs::path& file : disk_.List(folder)) {
    if (!is_used(file.filename())) disk_.Remove(file);
  }
}

Spool::QueuedJob& Spool::Insert(uint64_t order, proto::Job job) {
  for (const std::string& key : PinKeys(job)) {
    SharedPins& shared = pins_[key];
    const fs::path file = folder_ / "pins" / key;
    if (shared.jobs++ == 0 && ReadChecked(disk_, file, shared.pins) == FileState::kDamaged) {
      damage_.Add(file, "the jobs that need it are made anew, from the store's pins");
      shared.is_damaged = true;
    }
  }
  if (job.has_archive()) ++jobs_of_archive_[job.archive()];
  order_of_[job.id()] = order;
  QueuedJob& queued = jobs_[order];
  queued = {.job = std::move(job), .order = order, .folder = JobFolder(folder_, order)};
  open_jobs_[order] = &queued;
  return queued;
}

fs::path Spool::RecordingPath(const QueuedJob& queued, uint32_t repeat, uint32_t index) {
  return queued.folder / fmt::format("repeat-{}", repeat) / std::to_string(index);
}

const Spool::QueuedJob* Spool::Find(const std::string& id) const {
  const auto order = order_of_.find(id);
  return order == order_of_.end() ? nullptr : &jobs_.at(order->second);
}

std::optional<std::string> Spool::Owner() const {
  if (jobs_.empty()) return std::nullopt;
  return jobs_.begin()->second.job.store();
}

bool Spool::Add(const proto::Job& job) {
  KindOf(job);  // Throws for a kind that this version cannot run.
  RequireHex(job.id());
  RequireHex(job.store());
  if (job.has_archive()) RequireHex(job.archive());
  if (!job.lane().empty()) RequireHex(job.lane());
  if (Find(job.id()) != nullptr || disk_.Exists(folder_ / "forgotten" / job.id())) return true;
  if (job.has_archive() && !disk_.Exists(ArchivesFolder() / job.archive())) return false;
  const uint64_t order = jobs_.empty() ? 1 : jobs_.rbegin()->first + 1;
  WriteChecked(disk_, JobFolder(folder_, order) / "job", job);
  Insert(order, job);
  return true;
}

void Spool::AddTombstone(const std::string& id) {
  RequireHex(id);
  disk_.Write(folder_ / "forgotten" / id, "");
}

proto::Job Spool::RemainingWork(const QueuedJob& queued) const {
  proto::Job job = queued.job;
  // Runs are made in order.
  const int done = std::min<int>(queued.progress.results(), job.repeats_size());
  job.mutable_repeats()->erase(job.repeats().begin(), job.repeats().begin() + done);
  const auto [cell, lane, baseline] = PinKeys(job);
  FillMissingPins(*job.mutable_pins(), pins_.at(cell).pins);
  FillMissingPins(*job.mutable_pins(), pins_.at(lane).pins);
  if (const proto::Pins& pins = pins_.at(baseline).pins; pins.has_tests()) {
    *job.mutable_pins()->mutable_baseline_tests() = pins.tests();
  }
  if (job.has_lot()) AddTimings(queued.progress.timings(), *job.mutable_lot());
  return job;
}

void Spool::Record(proto::Event& event) {
  QueuedJob& queued = Get(event.job());
  event.set_sequence(queued.progress.last_event() + 1);
  if (event.unix_ms() == 0) event.set_unix_ms(UnixMillisNow());
  // These let the event be of use even if the job's file, or the event of its tests, is damaged.
  SavePins(queued.job);
  if (event.sequence() > 1 && !disk_.Exists(queued.folder / "job.copy")) {
    WriteChecked(disk_, queued.folder / "job.copy", queued.job);
  }
  if (!event.repeat().recordings().empty()) {
    disk_.Write(ChecksumsPath(queued, event.repeat().number()),
                ChecksumsOfRecordings(queued, event.repeat()));
  }
  if (event.ended().outcome() == proto::AttemptEnded::OUTCOME_FAILED && queued.job.has_archive() &&
      !CheckArchive(queued.job.archive())) {
    *event.mutable_ended() = EndByDamage();
  }
  WriteChecked(disk_, EventPath(queued.folder, event.sequence()), event);
  Apply(queued, event);
}

void Spool::Enqueue(QueuedJob& queued, uint32_t sequence) {
  events_.push_back({queued.job.id(), sequence});
  ++queued.unacknowledged;
}

void Spool::Apply(QueuedJob& queued, const proto::Event& event) {
  Enqueue(queued, event.sequence());
  if (event.sequence() > queued.progress.last_event()) UpdateProgress(queued.progress, event);
  if (queued.progress.is_over()) open_jobs_.erase(queued.order);

  proto::Pins cell_pins;
  proto::Pins lane_pins;
  if (event.has_tests_fixed()) *cell_pins.mutable_tests() = event.tests_fixed();
  if ((event.has_repeat() || event.has_turn()) && TraitsOf(KindOf(queued.job)).pins_setup) {
    *cell_pins.mutable_setup() = event.has_turn() ? event.turn().setup() : event.repeat().setup();
    lane_pins.set_node(cell_pins.setup().machine().node());
  }
  const auto [cell, lane, baseline] = PinKeys(queued.job);
  MergePins(cell, cell_pins);
  MergePins(lane, lane_pins);
}

void Spool::MergePins(const std::string& key, const proto::Pins& pins) {
  SharedPins& shared = pins_.at(key);
  if (FillMissingPins(shared.pins, pins)) shared.is_saved = false;
}

void Spool::SavePins(const proto::Job& job) {
  for (const std::string& key : PinKeys(job)) {
    SharedPins& shared = pins_.at(key);
    if (shared.is_saved || shared.is_damaged) continue;
    WriteChecked(disk_, folder_ / "pins" / key, shared.pins);
    shared.is_saved = true;
  }
}

proto::Event Spool::OldestEvent() {
  const QueuedJob& queued = Get(OldestEventName().job);
  const uint32_t sequence = OldestEventName().sequence;
  proto::Event event;
  if (!ReadEvent(disk_, queued, sequence, event)) {
    if (sequence != kAbandoned) damage_.Add(EventPath(queued.folder, sequence), kMeasuredAgain);
    return ReplacementEvent(queued, sequence);
  }
  if (const proto::Repeat& repeat = event.repeat(); !repeat.recordings().empty()) {
    const fs::path file = ChecksumsPath(queued, repeat.number());
    const std::string found = ChecksumsOfRecordings(queued, repeat);
    // Release 0.1.0 saved none.
    if (found.find("missing") != std::string::npos || disk_.Read(file).value_or(found) != found) {
      damage_.Add(file.parent_path(), "the repeat counts, but its recordings are not kept");
      event.mutable_repeat()->clear_recordings();
    }
  }
  return event;
}

// The store needs a job's end, and its cell's tests, which it ignores if it has them. It also
// ignores a phase of no attempt.
proto::Event Spool::ReplacementEvent(const QueuedJob& queued, uint32_t sequence) const {
  proto::Event event;
  event.set_job(queued.job.id());
  event.set_sequence(sequence);
  event.set_unix_ms(UnixMillisNow());
  const proto::Pins& pins = pins_.at(PinKeys(queued.job).front()).pins;
  if (queued.progress.is_over() && sequence == queued.progress.last_event()) {
    event.set_attempt(queued.progress.attempts());
    *event.mutable_ended() = EndByDamage();
  } else if (pins.has_tests()) {
    *event.mutable_tests_fixed() = pins.tests();
  } else {
    event.mutable_phase();
  }
  return event;
}

void Spool::Acknowledge(const EventName& name) {
  const auto event = std::ranges::find(events_, name);
  if (event == events_.end()) return;
  QueuedJob& queued = Get(name.job);
  const bool is_last = queued.progress.is_over() && name.sequence == queued.progress.last_event();
  // This request is late, and a power cut has brought earlier events back. Whoever takes those
  // waits for the job's end.
  if (is_last && queued.unacknowledged > 1) return;
  SavePins(queued.job);
  if (queued.progress.is_over() && queued.unacknowledged == 1) {
    RemoveJob(queued);
  } else {
    const fs::path file = EventPath(queued.folder, name.sequence);
    WriteChecked(disk_, queued.folder / "progress", queued.progress);
    // If a power cut undoes the removal, the event is delivered again, which is harmless.
    proto::Event delivered;
    if (queued.job.keep_recordings()) ReadChecked(disk_, file, delivered);
    const uint32_t repeat = delivered.repeat().number();
    disk_.Remove(file);
    if (repeat != 0) disk_.Remove(RecordingPath(queued, repeat, 0).parent_path());
    --queued.unacknowledged;
  }
  events_.erase(event);
}

void Spool::RemoveJob(QueuedJob& queued) {
  AddTombstone(queued.job.id());
  disk_.Remove(queued.folder / "job");
  disk_.Sync(queued.folder);
  disk_.Remove(queued.folder);

  const proto::Job job = std::move(queued.job);
  jobs_.erase(order_of_.extract(job.id()).mapped());
  for (const std::string& key : PinKeys(job)) {
    if (--pins_.at(key).jobs > 0) continue;
    pins_.erase(key);
    disk_.Remove(folder_ / "pins" / key);
  }
  if (job.has_archive() && --jobs_of_archive_.at(job.archive()) == 0) {
    jobs_of_archive_.erase(job.archive());
    disk_.Remove(ArchivesFolder() / job.archive());
  }
}

}  // namespace hotgrid
