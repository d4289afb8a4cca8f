#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "common/error.h"
#include "common/process.h"
#include "proto/job.pb.h"
#include "worker/host/log.h"
#include "worker/host/suspension_watch.h"

namespace hotgrid {

// The worker or a measured process was suspended, so the measurement is void.
class Suspended : public Error {
 public:
  Suspended() : Error("the workload was suspended") {}
};

// Runs the processes of one attempt, one at a time, and keeps its log. When Run or Measure
// returns, no descendant of the process is alive. Both throw Interrupted once the attempt is
// stopped.
class Shell {
 public:
  // Callbacks to the rest of the worker. Each may be left unset.
  struct Hooks {
    // Called with true before a measured process, which it may delay, and with false after it.
    std::function<void(bool)> set_measuring = {};
    std::function<void(const std::string&)> warn = {};
    std::function<void(const proto::SlowTest&)> report_slow_test = {};
  };

  struct Limit {
    Duration timeout;
    // See RunOptions::extension.
    std::function<Duration()> extension = {};
  };

  struct Outcome {
    Exit exit;
    // Standard output and error, shortened as in a Log.
    std::string output;
    // How many of its descendants outlived it outside its process group, and were killed.
    int orphans = 0;
  };

  // `env` goes to every process, unless its command sets the same variable.
  Shell(std::map<std::string, std::string> env, std::stop_token stop, Hooks hooks);

  // If the time limit passes after a suspension, it starts anew.
  Outcome Run(Command command, const Limit& limit);
  // Like Run, for a measured process: the worker does no other work while it runs. Throws
  // Suspended if there was a suspension meanwhile.
  Outcome Measure(Command command, const Limit& limit);

  // A number that grows whenever this process, or one that Run started, has been suspended.
  uint64_t CountSuspensions();

  // Runs `step` until it has run without a suspension. Its times would be wrong otherwise, and so
  // may its failure be, such as a timeout.
  template <typename Step>
  std::invoke_result_t<Step> RunWithoutSuspension(std::string_view what, const Step& step) {
    constexpr int kMaxTries = 5;
    for (int tries = 1;; ++tries) {
      const uint64_t suspensions = CountSuspensions();
      try {
        auto result = step();
        if (CountSuspensions() == suspensions) return result;
      } catch (const Suspended& suspended) {
        Note(suspended.what());
      } catch (const Error&) {
        if (CountSuspensions() == suspensions) throw;
      }
      if (tries == kMaxTries) {
        throw Error(
            "{} was suspended in each of {} tries; run where nothing stops or freezes the worker "
            "and its JVMs, such as gang scheduling or cpulimit",
            what, tries);
      }
      Warn(fmt::format(
          "{} had to start again, because the workload, the worker or the machine was suspended",
          what));
    }
  }

  // Ends the thread that watches for suspensions, until the next process.
  void StopWatching() { watch_.reset(); }

  // Adds a word to a variable such as MAVEN_OPTS, for every later process.
  void AddOption(const char* variable, const std::string& option);
  // Gives the command these variables and no others.
  void UseEnvironment(const std::map<std::string, std::string>& env, Command& command) const;
  // Makes `jdk` the command's JAVA_HOME and puts it first on its PATH.
  void UseJdk(const proto::Jdk& jdk, Command& command) const;

  // Adds a line to the log.
  void Note(std::string_view line);
  // Sends the user a warning about the cell, and logs it. The same text is sent only once.
  void Warn(const std::string& warning);
  // Tells the user that a test is still running, and logs it. With an empty name: that it has
  // ended.
  void ReportSlowTest(const std::string& name, Duration running);

  const std::stop_token& stop() const { return stop_; }
  std::string log() const { return log_.Text(); }

 private:
  std::map<std::string, std::string> env_;
  std::stop_token stop_;
  Hooks hooks_;
  Log log_;
  std::vector<std::string> warnings_;
  std::atomic<uint64_t> suspensions_ = 0;
  std::unique_ptr<SuspensionWatch> watch_;
};

}  // namespace hotgrid
