#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "proto/job.pb.h"
#include "proto/spool.pb.h"
#include "worker/queue/damage_reports.h"
#include "worker/queue/disk.h"

namespace hotgrid {

// A worker's durable state: its jobs in order, and their events until they are acknowledged.
//
// Each call is atomic, and its effect survives a crash once it returns. A call that throws, as on a
// full disk, can be retried. Not thread-safe.
//
// A damaged file is named in damage(), and costs no more than what it held. If the rest of a job
// cannot be trusted without it, the job delivers its sound events and then ends as interrupted. The
// coordinator makes a new job for whatever its store then lacks.
//
//   jobs/ORDER/job          a proto::Job
//   jobs/ORDER/job.copy     the same once it is under way, since its events are useless without it
//   jobs/ORDER/N.event      a proto::Event
//   jobs/ORDER/progress     a proto::Progress, saved before an event is deleted
//   jobs/ORDER/repeat-N/    kept recordings, and their checksums
//   pins/KEY                a proto::Pins, shared by the jobs of a cell or of a lane
//   archives/DIGEST         uploaded source
//   forgotten/ID            a tombstone: an empty file, so that a late copy of a job is not run
class Spool {
 public:
  struct QueuedJob {
    proto::Job job;
    proto::Progress progress;
    uint64_t order = 0;
    fs::path folder;
    // The number of its events that are not acknowledged.
    size_t unacknowledged = 0;
  };

  struct EventName {
    std::string job;
    uint32_t sequence = 0;
    bool operator==(const EventName&) const = default;
  };

  // Loads the folder. It writes nothing, so that a worker can start on a full disk.
  explicit Spool(fs::path folder, Disk& disk = RealDisk());

  const fs::path& folder() const { return folder_; }
  Disk& disk() const { return disk_; }
  // Unlike the rest, this is thread-safe.
  DamageReports& damage() { return damage_; }
  fs::path ArchivesFolder() const { return folder_ / "archives"; }
  static fs::path RecordingPath(const QueuedJob& queued, uint32_t repeat, uint32_t index);

  // All jobs, by order of arrival. A job stays until it is over and its events are acknowledged.
  const std::map<uint64_t, QueuedJob>& jobs() const { return jobs_; }
  // The jobs that are not over, in the same order.
  const std::map<uint64_t, const QueuedJob*>& open_jobs() const { return open_jobs_; }
  // Null if there is no such job.
  const QueuedJob* Find(const std::string& id) const;
  // The store whose jobs it holds, if any.
  std::optional<std::string> Owner() const;

  // Does nothing for a job that it has, or that has a tombstone. Returns false, and does not add
  // the job, if its archive is missing. Throws InputError for a malformed id or an unknown kind.
  bool Add(const proto::Job& job);
  // Makes Add ignore this id from now on.
  void AddTombstone(const std::string& id);

  // The job without the runs that have their result, and with the current pins.
  proto::Job RemainingWork(const QueuedJob& queued) const;

  // Appends an event to the job that it names, and gives it its sequence number and time.
  void Record(proto::Event& event);

  bool HasEvents() const { return !events_.empty(); }
  // The oldest unacknowledged event. Both require HasEvents().
  const EventName& OldestEventName() const { return events_.front(); }
  // For a damaged event, it returns a stand-in with the same name.
  proto::Event OldestEvent();
  // Deletes the event if it still exists. With the last event of a finished job, deletes the job.
  void Acknowledge(const EventName& name);

 private:
  // The pins under one key, and the number of jobs that use them.
  struct SharedPins {
    proto::Pins pins;
    bool is_saved = true;
    size_t jobs = 0;
    // The file is left so, or a restart would take the jobs that have lost their pins for sound.
    bool is_damaged = false;
  };

  QueuedJob& Get(const std::string& id) { return jobs_.at(order_of_.at(id)); }
  QueuedJob& Insert(uint64_t order, proto::Job job);
  void LoadJob(const fs::path& folder);
  // Returns nothing if the folder has no usable job.
  std::optional<proto::Job> ReadJob(const fs::path& folder);
  // Returns false if a part of the job's progress is lost.
  bool LoadEvents(QueuedJob& queued);
  // If the archive is not sound, names and removes it, so that it is uploaded again.
  bool CheckArchive(const std::string& digest);
  std::string ChecksumsOfRecordings(const QueuedJob& queued, const proto::Repeat& repeat) const;
  // Ends the job in memory, with a last event that has no file.
  void Abandon(QueuedJob& queued);
  void Enqueue(QueuedJob& queued, uint32_t sequence);
  proto::Event ReplacementEvent(const QueuedJob& queued, uint32_t sequence) const;
  void RemoveUnused(const fs::path& folder, const std::function<bool(const std::string&)>& is_used);
  void Apply(QueuedJob& queued, const proto::Event& event);
  void MergePins(const std::string& key, const proto::Pins& pins);
  void SavePins(const proto::Job& job);
  void RemoveJob(QueuedJob& queued);

  fs::path folder_;
  Disk& disk_;
  DamageReports damage_;
  std::map<uint64_t, QueuedJob> jobs_;
  std::map<uint64_t, const QueuedJob*> open_jobs_;
  std::unordered_map<std::string, uint64_t> order_of_;
  std::map<std::string, SharedPins> pins_;
  std::map<std::string, size_t> jobs_of_archive_;
  std::deque<EventName> events_;
};

}  // namespace hotgrid
