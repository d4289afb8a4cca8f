#include "common/process.h"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <csignal>
#include <cstring>
#include <set>

#include "common/error.h"
#include "common/mutex.h"
#include "common/text.h"

namespace hotgrid {
namespace {

using Clock = std::chrono::steady_clock;

// Held while a process is started, so that IsOwned never sees a new child as unowned.
Mutex owned_mutex;
std::set<pid_t> owned HOTGRID_GUARDED_BY(owned_mutex);

std::vector<std::string> Environment(const Command& command) {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string name(*variable, std::strcspn(*variable, "="));
    if (!command.env.contains(name)) variables.emplace_back(*variable);
  }
  for (const auto& [name, value] : command.env) {
    if (value) variables.push_back(fmt::format("{}={}", name, *value));
  }
  return variables;
}

std::string Program(const Command& command) {
  const std::string& name = command.args.at(0);
  if (name.find('/') != std::string::npos) return name;
  const auto path = command.env.find("PATH");
  const std::optional<fs::path> found =
      path == command.env.end() ? FindOnPath(name) : FindOnPath(name, path->second.value_or(""));
  if (!found) throw InputError("cannot run {}: it is not on PATH; install it", name);
  return *found;
}

std::vector<char*> Pointers(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  for (const std::string& string : strings) pointers.push_back(const_cast<char*>(string.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// All that a new process needs between its start and its exec.
struct SpawnRequest {
  const char* program;
  char* const* args;
  char* const* environment;
  // Null: ours.
  const char* folder;
  std::array<int, 3> streams;
};

// Other threads may be anywhere, so this and StartProgram make only system calls.
void CloseDescriptorsFrom(int first) {
  const int folder = open("/proc/self/fd", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  alignas(dirent64) std::array<char, 2048> entries;
  for (long size = 0;
       (size = syscall(SYS_getdents64, folder, entries.data(), entries.size())) > 0;) {
    for (long at = 0; at < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(entries.data() + at);
      const int descriptor = ParseNumber<int>(entry->d_name).value_or(0);
      if (descriptor >= first) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
      at += entry->d_reclen;
    }
  }
}

// Returns only if it fails, with the cause.
int StartProgram(const SpawnRequest& request) {
  bool is_ready = setsid() >= 0 && (request.folder == nullptr || chdir(request.folder) == 0);
  for (int target = 0; const int stream : request.streams) {
    const int source = stream < 0 ? open("/dev/null", O_RDWR) : stream;
    is_ready = is_ready && dup2(source, target) >= 0 && fcntl(target, F_SETFD, 0) == 0;
    ++target;
  }
  CloseDescriptorsFrom(static_cast<int>(request.streams.size()));
  // The C library's own functions skip two signals.
  constexpr std::array<uint64_t, 4> kZeros = {};
  for (int signal = 1; signal < NSIG; ++signal) {
    syscall(SYS_rt_sigaction, signal, kZeros.data(), nullptr, sizeof(uint64_t));
  }
  syscall(SYS_rt_sigprocmask, SIG_SETMASK, kZeros.data(), nullptr, sizeof(uint64_t));
  if (is_ready) execve(request.program, request.args, request.environment);
  return errno;
}

// As posix_spawn, which before glibc 2.34 can neither change the folder nor close all descriptors.
pid_t Spawn(const Command& command, Child::Streams streams) {
  const std::string program = Program(command);
  const std::vector<std::string> environment = Environment(command);
  const std::vector<char*> args = Pointers(command.args);
  const std::vector<char*> variables = Pointers(environment);
  const SpawnRequest request{program.c_str(),
                             args.data(),
                             variables.data(),
                             command.folder.empty() ? nullptr : command.folder.c_str(),
                             {streams.in, streams.out, streams.err}};

  Pipe failure = MakePipe();
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t pid = fork();
  if (pid == 0) {
    const int cause = StartProgram(request);
    _exit(write(failure.write.get(), &cause, sizeof cause) < 0 ? 2 : 1);
  }
  int error = pid < 0 ? errno : 0;
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  // A successful exec closes the pipe with nothing in it.
  failure.write = Descriptor();
  while (read(failure.read.get(), &error, sizeof error) < 0 && errno == EINTR) continue;
  if (error == 0) return pid;
  if (pid > 0) waitpid(pid, nullptr, 0);
  if (error == EAGAIN || error == ENOMEM) throw SystemError("run", program, error);
  throw InputError("{}", SystemError("run", program, error).what());
}

// As in "SEGV". Empty for a signal that seldom ends a process.
std::string_view NameOfSignal(int signal) {
  static const std::map<int, std::string_view> names = {
      {SIGHUP, "HUP"},   {SIGINT, "INT"},   {SIGQUIT, "QUIT"}, {SIGILL, "ILL"},   {SIGTRAP, "TRAP"},
      {SIGABRT, "ABRT"}, {SIGBUS, "BUS"},   {SIGFPE, "FPE"},   {SIGKILL, "KILL"}, {SIGSEGV, "SEGV"},
      {SIGPIPE, "PIPE"}, {SIGTERM, "TERM"}, {SIGXCPU, "XCPU"}, {SIGXFSZ, "XFSZ"}, {SIGSYS, "SYS"}};
  const auto name = names.find(signal);
  return name == names.end() ? "" : name->second;
}

double Seconds(timeval time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

int PollTimeout(std::optional<Clock::time_point> deadline) {
  if (!deadline) return -1;
  const Duration left = std::chrono::ceil<Duration>(*deadline - Clock::now());
  return static_cast<int>(std::clamp<int64_t>(left.count(), 0, INT_MAX));
}

// One of a process's output streams, and where its bytes go.
class OutputPipe {
 public:
  explicit OutputPipe(std::function<void(std::string_view)> consume)
      : consume_(std::move(consume)) {
    fcntl(pipe_.read.get(), F_SETFL, O_NONBLOCK);
  }

  int write_end() const { return pipe_.write.get(); }
  pollfd Watch() const { return {.fd = pipe_.read.get(), .events = POLLIN}; }

  // Forwards what the pipe holds now. It does not wait for the end of the stream, because a
  // descendant can keep the pipe open for ever.
  void Drain() {
    std::array<char, 1 << 16> buffer;  // The capacity of a pipe.
    const ssize_t size = read(pipe_.read.get(), buffer.data(), buffer.size());
    if (size > 0 && consume_) consume_({buffer.data(), static_cast<size_t>(size)});
  }

 private:
  Pipe pipe_ = MakePipe();
  std::function<void(std::string_view)> consume_;
};

}  // namespace

std::string ShellWords(const std::vector<std::string>& args) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%";
  std::vector<std::string> words;
  for (const std::string& arg : args) {
    if (!arg.empty() && arg.find_first_not_of(kPlain) == std::string::npos) {
      words.push_back(arg);
      continue;
    }
    std::string quoted = "'";
    for (const char c : arg) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
    words.push_back(quoted + "'");
  }
  return Join(words, " ");
}

std::string Exit::Describe() const {
  if (timed_out) {
    return "timed out after " + FormatDuration(Duration(static_cast<int64_t>(seconds * 1000)));
  }
  if (signal == 0) return fmt::format("exited with status {}", status);
  const std::string_view name = NameOfSignal(signal);
  return name.empty() ? fmt::format("was killed by signal {}", signal)
                      : fmt::format("was killed by SIG{}", name);
}

Child::Child(const Command& command, Streams streams) : ended_(eventfd(0, EFD_CLOEXEC)) {
  if (!ended_.is_open()) throw SystemError("watch", command.args.at(0));
  {
    const MutexLock lock(owned_mutex);
    // On a busy machine, the child may run long before Spawn returns.
    started_ = Clock::now();
    pid_ = Spawn(command, streams);
    owned.insert(pid_);
  }
  // A pidfd would do without the thread, but Red Hat 8's kernel may lack those.
  watcher_ = std::thread([this] {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    siginfo_t info{};
    while (waitid(P_PID, pid_, &info, WEXITED | WNOWAIT) != 0 && errno == EINTR) continue;
    stopped_ = Clock::now();
    eventfd_write(ended_.get(), 1);
  });
}

Child::~Child() { End(); }

bool Child::EndsWithin(Duration timeout) const {
  const Clock::time_point deadline = Clock::now() + timeout;
  pollfd ended{.fd = ended_.get(), .events = POLLIN};
  while (poll(&ended, 1, PollTimeout(deadline)) < 0 && errno == EINTR) continue;
  return ended.revents != 0;
}

Exit Child::End() {
  if (exit_) return *exit_;
  // The id cannot be reused until the process is reaped.
  kill(-pid_, SIGKILL);
  watcher_.join();
  int status = 0;
  rusage usage{};
  while (wait4(pid_, &status, 0, &usage) < 0 && errno == EINTR) continue;
  exit_ = Exit{.status = WIFEXITED(status) ? WEXITSTATUS(status) : 0,
               .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
               .seconds = std::chrono::duration<double>(stopped_ - started_).count(),
               .cpu_seconds = Seconds(usage.ru_utime) + Seconds(usage.ru_stime)};
  const MutexLock lock(owned_mutex);
  owned.erase(pid_);
  return *exit_;
}

bool Child::IsOwned(pid_t pid) {
  const MutexLock lock(owned_mutex);
  return owned.contains(pid);
}

Pipe MakePipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw SystemError("create", "a pipe");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Exit Run(const Command& command, const RunOptions& options) {
  if (options.stop.stop_requested()) throw Interrupted();
  OutputPipe output(options.on_output);
  OutputPipe errors(options.on_errors);
  Child child(command, {.out = output.write_end(),
                        .err = (options.on_errors ? errors : output).write_end()});
  if (options.on_start) options.on_start(child.pid());
  std::optional<Clock::time_point> deadline;
  if (options.timeout) deadline = Clock::now() + *options.timeout;

  bool timed_out = false;
  {
    const std::stop_callback on_stop(options.stop, [&] { kill(-child.pid(), SIGKILL); });
    while (!timed_out) {
      std::array watched = {pollfd{.fd = child.ended_descriptor(), .events = POLLIN},
                            output.Watch(), errors.Watch()};
      poll(watched.data(), watched.size(), PollTimeout(deadline));
      if (watched[0].revents != 0) break;
      if (watched[1].revents != 0) output.Drain();
      if (watched[2].revents != 0) errors.Drain();
      if (deadline && Clock::now() >= *deadline) {
        const Duration more = options.extension ? options.extension() : Duration::zero();
        timed_out = more <= Duration::zero();
        deadline = Clock::now() + more;
      }
    }
  }
  Exit exit = child.End();
  exit.timed_out = timed_out;
  output.Drain();
  errors.Drain();
  if (options.stop.stop_requested()) throw Interrupted();
  return exit;
}

Captured Capture(const Command& command, Duration timeout, const std::stop_token& stop) {
  Captured captured;
  captured.exit = Run(command, {.timeout = timeout,
                                .stop = stop,
                                .on_output = [&](std::string_view s) { captured.output += s; },
                                .on_errors = [&](std::string_view s) { captured.errors += s; }});
  return captured;
}

}  // namespace hotgrid
