#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "common/files.h"
#include "proto/job.pb.h"
#include "proto/spool.pb.h"

namespace hotgrid {

// A worker's durable state: its jobs in order, and their events until they are acknowledged.
// Whatever a call has done when it returns survives a crash, and a crash during a call leaves all
// of it or none. For one thread at a time.
//
//   jobs/ORDER/job          a proto::Job
//   jobs/ORDER/N.event      a proto::Event
//   jobs/ORDER/progress     the sum of its events, saved before one is deleted
//   jobs/ORDER/repeat-N/    kept recordings
//   pins/CELL               what a cell's first job settled, for those queued behind it
//   archives/DIGEST         uploaded source
//   forgotten/ID            an empty file, so that a late copy of a job is not run again
class Spool {
 public:
  struct HeldJob {
    proto::Job job;
    proto::Progress progress;
    fs::path folder;
    size_t unacknowledged = 0;
  };

  // Loads the folder, and ends any attempt that was under way as interrupted.
  explicit Spool(fs::path folder);

  fs::path ArchivesFolder() const { return folder_ / "archives"; }
  static fs::path RecordingPath(const HeldJob& held, uint32_t repeat, uint32_t index);

  // The store whose jobs it holds, if any.
  std::optional<std::string> Owner() const;
  std::vector<std::string> JobIds() const;
  // These pointers last until the job is over and all its events are acknowledged.
  const HeldJob* Find(const std::string& id) const;
  const HeldJob* FirstNotOver() const;

  // Does nothing for a job that it has had before. False where the job's archive is missing.
  bool Add(const proto::Job& job);

  // The job as it is still to be done: without finished repeats, and with its cell's pins.
  proto::Job Remainder(const HeldJob& held) const;

  // Appends an event to the job that it names, and gives it its sequence number and time. An
  // event that ends a job in failure also withdraws the other jobs of its cell.
  void Record(proto::Event event);
  // Ends a job that is not running.
  void Withdraw(const std::string& id, const std::string& cause);

  bool HasEvents() const { return !events_.empty(); }
  // The oldest that is not acknowledged, serialised.
  std::string OldestEvent() const;
  void Acknowledge(const std::string& id, uint32_t sequence);

 private:
  struct EventName {
    std::string job;
    uint32_t sequence = 0;
    bool operator==(const EventName&) const = default;
  };

  HeldJob& Held(const std::string& id) { return jobs_.at(order_of_.at(id)); }
  HeldJob& Hold(uint64_t order, proto::Job job);
  void Load(const fs::path& folder);
  void EndAfterDeath(const HeldJob& held);
  void Append(HeldJob& held, proto::Event event);
  void Apply(HeldJob& held, const proto::Event& event);
  void ForgetIfSettled(const HeldJob& held);
  fs::path PinsPath(const proto::Job& job) const;

  fs::path folder_;
  std::map<uint64_t, HeldJob> jobs_;
  std::unordered_map<std::string, uint64_t> order_of_;
  std::deque<EventName> events_;
};

}  // namespace hotgrid
