#include "coordinator/store/writer_lock.h"

#include <fcntl.h>
#include <spdlog/spdlog.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <condition_variable>
#include <mutex>
#include <sstream>

#include "common/duration.h"
#include "common/error.h"
#include "common/private_files.h"
#include "common/text.h"

namespace hotgrid {
namespace {

constexpr std::chrono::seconds kHeartbeatPeriod(1);
constexpr std::chrono::seconds kHeartbeatTimeout(10);
// An older heartbeat is not worth waiting for, even if two hosts' clocks differ.
constexpr std::chrono::seconds kMaxHeartbeatAge(60);

// What a lock's file says.
struct LockHolder {
  std::string host;
  pid_t pid = 0;
  std::string start_time;
  time_t heartbeat = 0;
};

// Tells a process from a later one with its id. Empty if it has ended.
std::string StartTimeOf(pid_t pid) {
  const std::string stat = TryReadFile(fmt::format("/proc/{}/stat", pid)).value_or("");
  // These begin with the third field, which follows the program's name.
  const auto fields = Split(Trim(std::string_view(stat).substr(stat.rfind(')') + 1)), ' ');
  constexpr size_t kStartTime = 19;
  return fields.size() <= kStartTime || fields[0] == "Z" ? "" : std::string(fields[kStartTime]);
}

// Returns nothing if the file names nobody, or somebody who is known to have gone.
std::optional<LockHolder> ReadLockHolder(const fs::path& path) {
  // Reading comes first, since opening a file makes NFS fetch its times anew.
  std::istringstream text(TryReadFile(path).value_or(""));
  LockHolder holder;
  ino_t inode = 0;
  struct stat status{};
  text >> inode >> holder.pid >> holder.start_time >> holder.host;
  // With another inode, this is a copy of the file.
  if (!text || stat(path.c_str(), &status) != 0 || status.st_ino != inode) return std::nullopt;
  holder.heartbeat = status.st_mtime;
  const bool has_gone = holder.host == HostName()
                            ? StartTimeOf(holder.pid) != holder.start_time
                            : time(nullptr) - holder.heartbeat > kMaxHeartbeatAge.count();
  return has_gone ? std::nullopt : std::optional(holder);
}

Error LockHeldError(const fs::path& store, const std::optional<LockHolder>& holder) {
  return Error("another hotgrid is writing to {}{}; `hotgrid status` shows its progress",
               store.native(),
               holder ? fmt::format(", as process {} on {}", holder->pid, holder->host) : "");
}

bool ShowsLife(const fs::path& path, const LockHolder& holder) {
  if (holder.host == HostName()) return true;
  spdlog::info("waiting up to {} to see whether process {} on {} is still writing",
               FormatDuration(kHeartbeatTimeout), holder.pid, holder.host);
  const auto deadline = std::chrono::steady_clock::now() + kHeartbeatTimeout;
  while (std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(Duration(100));
    const std::optional<LockHolder> now = ReadLockHolder(path);
    if (!now) return false;
    if (now->heartbeat != holder.heartbeat) return true;
  }
  return false;
}

FileLock TakeLockOf(const fs::path& store) {
  const fs::path path = WriterLock::PathFor(store);
  try {
    if (std::optional<FileLock> lock = FileLock::TryTake(path)) return std::move(*lock);
  } catch (const Error& error) {
    throw InputError(
        "{}. A store needs a file system with locks, such as Lustre mounted with flock or "
        "localflock; put it on one with --store",
        error.what());
  }
  throw LockHeldError(store, ReadLockHolder(path));
}

}  // namespace

std::string HostName() {
  utsname names{};
  uname(&names);
  return names.nodename;
}

WriterLock::State WriterLock::StateOf(const fs::path& store) {
  if (FileLock::IsHeld(PathFor(store))) return State::kLocked;
  return ReadLockHolder(PathFor(store)) ? State::kHeldUnseen : State::kFree;
}

WriterLock::WriterLock(const fs::path& store)
    : path_(PathFor(store)), file_(OpenPrivately(path_)), lock_(TakeLockOf(store)) {
  if (const auto other = ReadLockHolder(path_); other && ShowsLife(path_, *other)) {
    throw LockHeldError(store, other);
  }
  struct stat status{};
  if (fstat(file_.get(), &status) != 0) throw SystemError("read", path_.native());
  holder_ =
      fmt::format("{} {} {} {}\n", status.st_ino, getpid(), StartTimeOf(getpid()), HostName());
  WriteAll(file_, holder_, path_);
  if (ftruncate(file_.get(), std::ssize(holder_)) != 0 || fsync(file_.get()) != 0) {
    throw SystemError("write", path_.native());
  }
  heartbeat_ = std::jthread([this](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any stopped;
    while (!stopped.wait_for(lock, stop, kHeartbeatPeriod, [&] { return stop.stop_requested(); })) {
      futimens(file_.get(), nullptr);
    }
  });
}

WriterLock::~WriterLock() {
  if (IsOurs() && ftruncate(file_.get(), 0) != 0) {
    spdlog::debug("{}", SystemError("clear", path_.native()).what());
  }
}

bool WriterLock::IsOurs() const {
  std::string text(holder_.size(), '\0');
  const Descriptor file(open(path_.c_str(), O_RDONLY | O_CLOEXEC));
  return file.is_open() && read(file.get(), text.data(), text.size()) > 0 && text == holder_;
}

}  // namespace hotgrid
