#pragma once

#include <sys/types.h>

#include <functional>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "common/duration.h"
#include "common/files.h"

namespace hotgrid {

struct Command {
  // The first is the program. A bare name is looked up on the command's own PATH.
  std::vector<std::string> args;
  // Empty: ours.
  fs::path folder = {};
  // Changes to our environment. No value removes the variable.
  std::map<std::string, std::optional<std::string>> env = {};
};

// The arguments as one would type them into a shell.
std::string ShellWords(const std::vector<std::string>& args);

// How a process ended.
struct Exit {
  int status = 0;
  int signal = 0;
  bool timed_out = false;
  double seconds = 0;
  // Its own, and that of the children it waited for.
  double cpu_seconds = 0;

  bool ok() const { return status == 0 && signal == 0 && !timed_out; }
  // "exited with status 1", "was killed by SIGSEGV" or "timed out after 10m".
  std::string Describe() const;
};

// A running process in a session of its own, with default signal handling and no descriptors but
// the three given. Its process group is killed when it ends or this object does.
class Child {
 public:
  // A descriptor of -1 stands for /dev/null.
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
  // Becomes readable when the process ends.
  int ended_descriptor() const { return pidfd_.get(); }
  bool EndsWithin(Duration patience) const;
  // Kills the process group, unless it has ended, and collects the process.
  Exit End();

  // Whether `pid` is the process of a Child that has not been collected.
  static bool IsOwned(pid_t pid);

 private:
  pid_t pid_ = 0;
  Descriptor pidfd_;
  std::chrono::steady_clock::time_point started_;
  std::optional<Exit> exit_;
};

struct Pipe {
  Descriptor read;
  Descriptor write;
};
Pipe MakePipe();

struct RunOptions {
  std::optional<Duration> timeout = {};
  // Asked when the timeout has passed. A positive answer gives the process that much longer.
  std::function<Duration()> extension = {};
  // Kills the process and makes Run throw Interrupted.
  std::stop_token stop = {};
  std::function<void(std::string_view)> on_output = {};
  // Unset: standard error goes to on_output, in order with standard output.
  std::function<void(std::string_view)> on_errors = {};
};

// Runs a command to its end, with an empty standard input. Sleeps while the process is silent.
Exit Run(const Command& command, const RunOptions& options);

struct Captured {
  Exit exit;
  std::string output;
  std::string errors;
};
Captured Capture(const Command& command, Duration timeout, const std::stop_token& stop = {});

}  // namespace hotgrid
