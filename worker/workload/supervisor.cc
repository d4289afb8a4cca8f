#include "worker/workload/supervisor.h"

#include <algorithm>
#include <array>

#include "common/error.h"
#include "worker/project/build/diagnosis.h"

namespace hotgrid {
namespace {

// For a JVM to start and to write its recording, however short timeouts.test is.
constexpr Duration kMinTimeoutOutsideTests = std::chrono::minutes(2);

// From these times on, a test is slow. To say so disturbs a measurement a little.
constexpr Duration kSlowUnprofiled = std::chrono::seconds(20);
constexpr Duration kSlowMeasured = std::chrono::minutes(1);

std::string NameOfRunning(const TestId& test, const Suite& suite) {
  // Maven does not say which class it has reached.
  return test.class_name.empty() ? "a test of " + suite.name : test.Name() + suite.NameSuffix();
}

Duration SinceLastProgress(const Launch& launch) {
  std::error_code missing;
  const fs::file_time_type last = std::max(fs::last_write_time(launch.folder, missing),
                                           fs::last_write_time(launch.journal(), missing));
  return std::chrono::floor<Duration>(fs::file_time_type::clock::now() - last);
}

}  // namespace

JvmOutcome Supervisor::Run(Launch launch) {
  launch.folder = workspace_.scratch / "launch";
  RemoveTree(launch.folder);
  fs::create_directories(launch.folder);
  Command command = launcher_.Prepare(launch);
  command.args.insert(command.args.begin(), launch.wrapper.begin(), launch.wrapper.end());

  deadline_.ThrowIfPassed();
  const Shell::Limit limit{.timeout = std::min(TimeUntilSlow(launch), deadline_.Left()),
                           .extension = [&] { return CheckProgress(launch); }};
  Shell& shell = workspace_.shell;
  const Shell::Outcome outcome =
      launch.profiler_options.empty() ? shell.Run(command, limit) : shell.Measure(command, limit);
  slow_tests_.OnProgress();
  if (outcome.exit.timed_out) deadline_.ThrowIfPassed();

  JvmOutcome jvm{ShellWords(command.args), outcome.exit,
                 launcher_.ReadJournal(launch, outcome.output)};
  const Journal& journal = jvm.journal;
  if (journal.parallel) shell.Warn(kParallelOffWarning);
  if (journal.overlap) {
    shell.Warn(
        "some tests start others in parallel, so a sample may go to the wrong test. The shares of "
        "methods are not affected, but do not rely on a slice by test");
  }
  if (IsEndedByEarlierTest(jvm, launch)) {
    const TestId& earlier = journal.starter_of_exiting_thread.value();
    jvm.fault = {earlier, fmt::format("{}leaves a thread running that exits its JVM",
                                      earlier.method.empty() ? "its class " : "")};
  } else if (journal.running) {
    TestFault fault{*journal.running, ReasonFor(*journal.running, outcome.exit)};
    if (const auto by = journal.needed_by.find(fault.test.Name()); by != journal.needed_by.end()) {
      fault = {by->second, fmt::format("depends on {}, which {}", by->first, fault.reason)};
    }
    jvm.fault = fault;
  } else if (!journal.done || outcome.exit.timed_out || outcome.exit.signal != 0) {
    ThrowFailure(
        fmt::format("outside any test, the JVM for {}", launch.suite.name), outcome,
        "check the JVM options that the build gives its tests, or use launcher: build-tool");
  }
  return jvm;
}

bool Supervisor::IsEndedByEarlierTest(const JvmOutcome& jvm, const Launch& launch) {
  const Journal& journal = jvm.journal;
  if (!journal.starter_of_exiting_thread || journal.done || jvm.exit.signal != 0) return false;
  if (!journal.running || launch.tests.empty()) return true;
  // The thread may belong to a pool, and have its task from the test or class that was running.
  std::vector<TestId> running = launch.tests;
  std::erase_if(running, [&](const TestId& test) { return !journal.running->Covers(test); });
  if (running.empty() || running == launch.tests) return false;
  return !Run({.suite = launch.suite, .tests = running}).fault;
}

Duration Supervisor::TimeUntilSlow(const Launch& launch) const {
  return std::min(launch.profiler_options.empty() ? kSlowUnprofiled : kSlowMeasured,
                  Duration(workspace_.job.timeouts().test_ms()));
}

// Times count from the last progress. Checks are few, and most read no file, so that the worker
// stays idle during a measurement.
Duration Supervisor::CheckProgress(const Launch& launch) {
  const Duration waited = SinceLastProgress(launch);
  if (waited < TimeUntilSlow(launch)) {
    slow_tests_.OnProgress();
    return std::min(TimeUntilSlow(launch) - waited, deadline_.Left());
  }
  const proto::Timeouts& timeouts = workspace_.job.timeouts();
  const std::vector<Record> records = ReadRecords(launch.journal());
  Duration limit(timeouts.test_ms());
  if (const std::optional<TestId> running = ParseJournal(records).running) {
    slow_tests_.OnStillRunning(NameOfRunning(*running, launch.suite), waited);
  } else {
    limit = std::max(limit, kMinTimeoutOutsideTests);
    // A build tool may have much to do before its first test.
    if (records.empty()) limit = std::max(limit, Duration(timeouts.build_ms()));
  }
  return std::min({limit - waited, waited / 4 + Duration(1), deadline_.Left()});
}

std::string Supervisor::ReasonFor(const TestId& at_fault, const Exit& exit) const {
  const std::string_view subject = at_fault.method.empty() ? "its class " : "";
  if (exit.timed_out) {
    return fmt::format("{}hangs: it ran for longer than timeouts.test ({})", subject,
                       FormatDuration(Duration(workspace_.job.timeouts().test_ms())));
  }
  if (exit.signal != 0) return fmt::format("{}crashes its JVM, which {}", subject, exit.Describe());
  return fmt::format("{}exits or halts its JVM", subject);
}

TestFault FaultInBatch(const std::vector<TestId>& batch, TestFault fault) {
  const auto concerns = [&](const TestId& at_fault) {
    return std::ranges::any_of(batch, [&](const TestId& test) { return at_fault.Covers(test); });
  };
  if (concerns(fault.test)) return fault;
  const std::string what = fmt::format("{} {}", fault.test.Name(), fault.reason);
  const TestId root = TestId::OfClass(fault.test.root);
  if (!concerns(root)) throw Error("{}, and runs even when it is not asked to", what);
  return {root, "cannot run without a bad test: " + what};
}

std::string WhyNotStarted(const TestId& test, const Journal& journal) {
  if (const auto skipped = journal.skipped.find(test); skipped != journal.skipped.end()) {
    return skipped->second;
  }
  for (const std::string& root : {test.root, std::string()}) {
    const auto broken = journal.broken.find(root);
    if (broken != journal.broken.end()) return "its set-up failed: " + broken->second;
  }
  return "the test framework did not run it";
}

bool WasSkipped(const TestId& test, const Journal& journal) {
  if (journal.skipped.contains(test)) return true;
  const auto broken = journal.broken.find(test.root);
  if (broken == journal.broken.end()) return false;
  // A set-up whose assumption does not hold throws one of these.
  return std::ranges::any_of(
      std::array{"AssumptionViolatedException", "TestAbortedException", "SkipException"},
      [&](const char* type) { return broken->second.find(type) != std::string::npos; });
}

}  // namespace hotgrid
