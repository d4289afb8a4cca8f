#include "worker/host/shell.h"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <thread>
#include <utility>

#include "common/error.h"
#include "common/git.h"
#include "common/orphans.h"

namespace hotgrid {
namespace {

// Waits until a child is stopped or ends, and returns whether it was stopped. It is not reaped.
bool IsStoppedBeforeItsEnd(pid_t child) {
  siginfo_t info{};
  while (waitid(P_PID, child, &info, WSTOPPED | WCONTINUED | WEXITED | WNOWAIT) != 0) {
    if (errno != EINTR) return false;
  }
  return info.si_code == CLD_STOPPED || info.si_code == CLD_CONTINUED;
}

}  // namespace

Shell::Shell(std::map<std::string, std::string> env, std::stop_token stop, Hooks hooks)
    : env_(std::move(env)), stop_(std::move(stop)), hooks_(std::move(hooks)) {
  AdoptOrphans();
}

Shell::Outcome Shell::Run(Command command, const Limit& limit) {
  for (const auto& [name, value] : env_) command.env.try_emplace(name, value);
  std::vector<std::string> shown = command.args;
  if (shown.front() == "git") std::ranges::transform(shown, shown.begin(), WithoutCredentials);
  log_.Append(fmt::format("$ {}\n", ShellWords(shown)));
  Log output;
  uint64_t suspensions = CountSuspensions();
  const auto extension = [&] {
    const uint64_t before = std::exchange(suspensions, CountSuspensions());
    if (suspensions != before) return limit.timeout;
    return limit.extension ? limit.extension() : Duration::zero();
  };
  const auto on_output = [&](std::string_view text) {
    output.Append(text);
    log_.Append(text);
  };
  std::jthread child_watch;
  const auto on_start = [&](pid_t child) {
    child_watch = std::jthread([this, child] {
      if (IsStoppedBeforeItsEnd(child)) ++suspensions_;
    });
  };
  const RunOptions options{.timeout = limit.timeout,
                           .extension = extension,
                           .stop = stop_,
                           .on_output = on_output,
                           .on_start = on_start};
  try {
    Outcome outcome{hotgrid::Run(command, options), output.Text(), KillOrphans()};
    if (!outcome.output.empty() && !outcome.output.ends_with('\n')) log_.Append("\n");
    if (!outcome.exit.ok()) Note("the process " + outcome.exit.Describe());
    return outcome;
  } catch (...) {
    KillOrphans();
    throw;
  }
}

Shell::Outcome Shell::Measure(Command command, const Limit& limit) {
  const auto set_measuring = [&](bool measuring) {
    if (hooks_.set_measuring) hooks_.set_measuring(measuring);
  };
  const uint64_t suspensions = CountSuspensions();
  Outcome outcome;
  set_measuring(true);
  try {
    outcome = Run(std::move(command), limit);
  } catch (...) {
    set_measuring(false);
    throw;
  }
  set_measuring(false);
  if (CountSuspensions() != suspensions) throw Suspended();
  return outcome;
}

uint64_t Shell::CountSuspensions() {
  // The old watch reports all that it has seen as it ends.
  watch_ = std::make_unique<SuspensionWatch>([this] { ++suspensions_; });
  return suspensions_;
}

void Shell::AddOption(const char* variable, const std::string& option) {
  std::string& options = env_.try_emplace(variable, EnvironmentValue(variable)).first->second;
  options += options.empty() ? option : " " + option;
}

void Shell::UseEnvironment(const std::map<std::string, std::string>& env, Command& command) const {
  for (char** variable = environ; *variable != nullptr; ++variable) {
    command.env[std::string(*variable, std::strcspn(*variable, "="))] = std::nullopt;
  }
  for (const auto& [name, value] : env_) command.env[name] = std::nullopt;
  for (const auto& [name, value] : env) command.env[name] = value;
}

void Shell::UseJdk(const proto::Jdk& jdk, Command& command) const {
  const std::string inherited = env_.contains("PATH") ? env_.at("PATH") : EnvironmentValue("PATH");
  const std::string path = command.env["PATH"].value_or(inherited);
  command.env["JAVA_HOME"] = jdk.home();
  command.env["PATH"] = fmt::format("{}/bin:{}", jdk.home(), path);
}

void Shell::Note(std::string_view line) { log_.Append(fmt::format("[hotgrid] {}\n", line)); }

void Shell::Warn(const std::string& warning) {
  if (std::ranges::count(warnings_, warning) > 0) return;
  warnings_.push_back(warning);
  Note("warning: " + warning);
  if (hooks_.warn) hooks_.warn(warning);
}

void Shell::ReportSlowTest(const std::string& name, Duration running) {
  proto::SlowTest test;
  if (!name.empty()) {
    Note(fmt::format("{} has been running for {}", name, FormatDuration(running)));
    test.set_name(name);
    test.set_running_ms(running.count());
    test.set_log(log());
  }
  if (hooks_.report_slow_test) hooks_.report_slow_test(test);
}

}  // namespace hotgrid
