#pragma once

#include <sys/types.h>

#include <functional>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "common/duration.h"
#include "common/files.h"

namespace hotgrid {

struct Command {
  // args[0] is the program. A name without "/" is looked up on the command's own PATH.
  std::vector<std::string> args;
  // The working directory. If empty, that of this process.
  fs::path folder = {};
  // Changes to the environment of this process. An entry without a value removes the variable.
  std::map<std::string, std::optional<std::string>> env = {};
};

// Joins the arguments into one line, quoted for a POSIX shell.
std::string ShellWords(const std::vector<std::string>& args);

// How a process ended.
struct Exit {
  int status = 0;
  int signal = 0;
  bool timed_out = false;
  double seconds = 0;
  // CPU time of the process and of the children that it waited for.
  double cpu_seconds = 0;

  bool ok() const { return status == 0 && signal == 0 && !timed_out; }
  // "exited with status 1", "was killed by SIGSEGV" or "timed out after 10m".
  std::string Describe() const;
};

// A child process in its own session, with default signal handling and only the three standard file
// descriptors. End() and the destructor kill its process group.
class Child {
 public:
  // A descriptor of -1 means /dev/null.
  struct Streams {
    int in = -1;
    int out = -1;
    int err = -1;
  };

  // Throws InputError if the program cannot be started.
  Child(const Command& command, Streams streams);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  pid_t pid() const { return pid_; }
  // A descriptor for poll(2) that becomes readable when the process exits.
  int ended_descriptor() const { return ended_.get(); }
  bool EndsWithin(Duration timeout) const;
  // Kills what is left of the process group, and reaps the process. It may be called again.
  Exit End();

  // Whether `pid` belongs to a Child that has not been reaped yet. Thread-safe.
  static bool IsOwned(pid_t pid);

 private:
  pid_t pid_ = 0;
  Descriptor ended_;
  std::chrono::steady_clock::time_point started_;
  // Written by the watcher.
  std::chrono::steady_clock::time_point stopped_;
  std::thread watcher_;
  std::optional<Exit> exit_;
};

struct Pipe {
  Descriptor read;
  Descriptor write;
};
Pipe MakePipe();

struct RunOptions {
  std::optional<Duration> timeout = {};
  // Called when the timeout expires. A positive result extends the timeout by that much.
  std::function<Duration()> extension = {};
  // A stop request kills the process, and Run then throws Interrupted.
  std::stop_token stop = {};
  std::function<void(std::string_view)> on_output = {};
  // If this is not set, standard error goes to on_output, in order with standard output.
  std::function<void(std::string_view)> on_errors = {};
  // Called once the process has started.
  std::function<void(pid_t)> on_start = {};
};

// Runs a command with empty standard input, and waits until it exits. Uses no CPU while the process
// prints nothing.
Exit Run(const Command& command, const RunOptions& options);

struct Captured {
  Exit exit;
  std::string output;
  std::string errors;
};
Captured Capture(const Command& command, Duration timeout, const std::stop_token& stop = {});

}  // namespace hotgrid
