#include "worker/trial/test_checks.h"

#include <algorithm>

#include "common/text.h"
#include "worker/profilers/recording.h"
#include "worker/trial/checkouts.h"
#include "worker/workload/batches.h"
#include "worker/workload/supervisor.h"
#include "worker/workload/test_list.h"

namespace hotgrid {
namespace {

// The runs in which the baseline must pass a test, before a version is blamed for failing it twice
// in a row. A flaky test does both in at most 1 case of 200.
constexpr size_t kRunsAgainstLastingFailure = 10;
// Likewise if it fails only at times. The baseline also gets this many runs for each that it has
// had beside the version, since a rare failure is bound to come on one side first.
constexpr size_t kRunsAgainstOneFailure = 20;
constexpr size_t kRunsForEachRound = 5;
// At a whole run, while flaky tests hang or end the JVM.
constexpr int kMaxTriesAtWholeRun = 5;

std::string NameInSuite(const TestId& test, const Suite& suite) {
  return ValidUtf8(test.Name() + suite.NameSuffix());
}

void AddTestTimes(const std::vector<TestMark>& marks, std::map<std::string, double>& seconds) {
  for (size_t i = 1; i < marks.size(); ++i) {
    seconds[ValidUtf8(marks[i - 1].test)] +=
        static_cast<double>(marks[i].time - marks[i - 1].time) / 1e9;
  }
}

void KeepLeast(std::map<std::string, int>& least, const std::string& name, int count) {
  int& known = least.try_emplace(name, count).first->second;
  known = std::min(known, count);
}

}  // namespace

bool TestChecks::Outcome::Repeats(const Failure& failure) const {
  return std::ranges::any_of(failures, [&](const Failure& own) {
    return own.name == failure.name && (!failure.passes || own.passes <= failure.passes);
  });
}

bool TestChecks::History::Has(const Failure& failure) const {
  const auto fewest = fewest_passes.find(failure.name);
  if (failure.passes && fewest != fewest_passes.end() && fewest->second > *failure.passes) {
    return false;
  }
  return failure.is_shortfall ? fewest != fewest_passes.end() : failures.contains(failure.name);
}

TestChecks::TestChecks(TestWorkload& baseline, proto::TestList list,
                       std::function<void(const std::string&)> excuse)
    : harness_(baseline.harness()), list_(std::move(list)), excuse_(std::move(excuse)) {
  std::set<std::string> failed;
  for (const proto::Test& test : list_.failed()) failed.insert(test.SerializeAsString());
  for (size_t index = 0; const auto& tests : TestsBySuite(list_, harness_.suites)) {
    const Suite& suite = harness_.suites[index];
    for (const TestId& test : tests) {
      all_.push_back(tests_.size());
      tests_.push_back({index, test, NameInSuite(test, suite)});
      if (failed.contains(MessageOf(suite, test).SerializeAsString())) Excuse(tests_.back().name);
    }
    ++index;
  }
}

void TestChecks::Excuse(const std::string& name) {
  if (!name.empty() && excused_.insert(name).second) excuse_(name);
}

// One failing case of a test does not excuse the others.
bool TestChecks::IsExcused(const Failure& failure) const {
  const auto fewest = fewest_passes_.find(failure.name);
  return excused_.contains(failure.name) &&
         (!failure.passes || fewest == fewest_passes_.end() || fewest->second <= *failure.passes);
}

void TestChecks::LeaveOutFailingTests() {
  Selection passing = all_;
  std::erase_if(passing, [&](uint32_t test) { return excused_.contains(tests_[test].name); });
  if (!passing.empty()) all_ = std::move(passing);
}

bool TestChecks::IsBrief(const Selection& selection) const {
  constexpr double kMostSeconds = 1;
  if (selection.size() == all_.size() || seconds_of_test_.empty()) return false;
  double seconds = 0;
  for (const uint32_t test : selection) {
    const auto known = seconds_of_test_.find(tests_[test].name);
    if (known != seconds_of_test_.end()) seconds += known->second;
  }
  return seconds < kMostSeconds;
}

void TestChecks::RunJvm(const Suite& suite, size_t index, const std::vector<TestId>& batch,
                        bool stops_at_failure, bool is_brief, Outcome& outcome) {
  const proto::Recipe& recipe = workspace_.job.recipe();
  const fs::path folder = workspace_.scratch / "recording";
  RemoveTree(folder);
  const Recording recording(recipe.profiler(), workspace_.jdk, folder,
                            {recipe.jvm_options().begin(), recipe.jvm_options().end()});
  Supervisor supervisor(workspace_, harness_.launcher, harness_.slow_tests,
                        RepeatDeadline(workspace_.job));
  std::vector<std::string> options = recording.JvmOptions();
  if (is_brief) options.emplace_back("-XX:TieredStopAtLevel=1");
  JvmOutcome jvm;
  try {
    jvm = supervisor.Run({.suite = suite,
                          .tests = batch,
                          .profiler_options = options,
                          .mark_tests = harness_.launcher.CanMarkTests(),
                          .stops_at_failure = stops_at_failure});
  } catch (const Suspended&) {
    throw;
  } catch (const Error& error) {
    outcome.failures.push_back({.description = error.what()});
    outcome.is_complete = false;
    return;
  }
  if (recording.WasSuspended()) throw Suspended();
  outcome.seconds += jvm.exit.seconds;
  outcome.cpu_seconds += jvm.exit.cpu_seconds;
  const Journal& journal = jvm.journal;
  AddTestTimes(journal.marks, outcome.test_seconds);

  const auto add = [&](const TestId& test, const std::string& what, bool hangs = false) {
    const std::string name = NameInSuite(test, suite);
    outcome.failures.push_back({name, index, test.root, name + " " + what, hangs});
  };
  for (const TestId& test : journal.failed) add(test, "fails");
  if (jvm.fault && jvm.exit.timed_out) {
    const Duration limit(workspace_.job.timeouts().test_ms());
    add(jvm.fault->test, "hangs, and was cut off after " + FormatDuration(limit), /*hangs=*/true);
  } else if (jvm.fault) {
    add(jvm.fault->test, jvm.fault->reason);
  }
  outcome.is_complete = !jvm.fault && (!stops_at_failure || journal.failed.empty());
  if (!outcome.is_complete) return;
  for (const auto& [test, passes] : journal.passes) {
    outcome.passes[NameInSuite(test, suite)] += passes;
  }
  for (const auto& [root, cause] : journal.broken) {
    add(TestId::OfClass(root), "fails outside its tests: " + cause);
  }
  for (const TestId& test : batch) {
    if (!journal.started.contains(test)) add(test, "does not run: " + WhyNotStarted(test, journal));
  }
}

// The version's own code may make an assumption fail, or give a test fewer cases.
void TestChecks::AddShortfalls(const Selection& selection, Outcome& outcome) const {
  std::set<std::string> failed;
  for (Failure& failure : outcome.failures) {
    failed.insert(failure.name);
    const auto passes = outcome.passes.find(failure.name);
    if (passes != outcome.passes.end()) failure.passes = passes->second;
  }
  for (const uint32_t index : selection) {
    const auto& [suite, id, name] = tests_[index];
    const auto passes = outcome.passes.find(name);
    const auto expected = fewest_passes_.find(name);
    if (failed.contains(name) || passes == outcome.passes.end() ||
        expected == fewest_passes_.end() || passes->second >= expected->second) {
      continue;
    }
    outcome.failures.push_back(
        {.name = name,
         .suite = suite,
         .root = id.root,
         .description = name + " is skipped, or has fewer cases than on the baseline",
         .passes = passes->second,
         .is_shortfall = true});
  }
}

TestChecks::Outcome TestChecks::Run(const VersionBuild* version, const Selection& selection,
                                    bool stops_at_failure) {
  const bool has_own_suites = version != nullptr && !version->suites.empty();
  const std::vector<Suite>& suites = has_own_suites ? version->suites : harness_.suites;
  const proto::Workload& settings = workspace_.job.recipe().project().workload();
  std::map<size_t, std::vector<TestId>> by_suite;
  for (const uint32_t test : selection) by_suite[tests_[test].suite].push_back(tests_[test].id);

  return workspace_.shell.RunWithoutSuspension("a run of the tests", [&] {
    harness_.backup.Restore();
    if (version != nullptr) version->files.ApplyTo(workspace_.checkout);
    Outcome outcome;
    for (const auto& [index, tests] : by_suite) {
      for (const auto& batch : SplitIntoBatches(tests, suites[index], settings, list_)) {
        if (outcome.is_complete)
          RunJvm(suites[index], index, batch, stops_at_failure, IsBrief(selection), outcome);
      }
    }
    if (version != nullptr && outcome.is_complete) AddShortfalls(selection, outcome);
    return outcome;
  });
}

TestChecks::Outcome TestChecks::RunBaseline(const Selection& selection) {
  Outcome outcome = Run(nullptr, selection, /*stops_at_failure=*/false);
  History& history = histories_[selection];
  ++history.runs;
  if (selection == all_) {
    seconds_of_whole_run_ = outcome.seconds;
    seconds_of_test_ = outcome.test_seconds;
  } else {
    seconds_of_parts_ += outcome.seconds;
  }
  for (const Failure& failure : outcome.failures) ++history.failures[failure.name];
  for (const auto& [name, passes] : outcome.passes) {
    KeepLeast(history.fewest_passes, name, passes);
    if (selection == all_) KeepLeast(fewest_passes_, name, passes);
  }
  // A test that always fails in a part of the suite may only need the tests before it.
  for (const auto& [name, failures] : history.failures) {
    if (selection == all_ || failures < history.runs) Excuse(name);
  }
  return outcome;
}

bool TestChecks::BaselineNeverHas(const Failure& failure, const Selection& selection, size_t runs) {
  const History& history = histories_[selection];
  while (!history.Has(failure) && history.runs < runs) {
    // It cannot vouch for the tests that it did not reach.
    if (!RunBaseline(selection).is_complete && selection != all_) return false;
  }
  return !history.Has(failure);
}

// Runs of one class are cheaper, but runs of all tests vouch for every class at once. So those take
// over when the others have cost as much. The class must still pass without the rest.
bool TestChecks::BaselineVouchesFor(const Failure& failure, const Selection& alone) {
  if (seconds_of_parts_ < kRunsAgainstLastingFailure * seconds_of_whole_run_) {
    return BaselineNeverHas(failure, alone, kRunsAgainstLastingFailure);
  }
  return BaselineNeverHas(failure, alone, 1) &&
         BaselineNeverHas(failure, all_, kRunsAgainstLastingFailure);
}

bool TestChecks::IsOwnFailure(const VersionBuild& version, const Selection& selection,
                              const Failure& failure) {
  if (IsExcused(failure)) return false;
  // Its class alone is the cheapest to try again.
  Selection alone = all_;
  std::erase_if(alone, [&](uint32_t test) {
    return tests_[test].suite != failure.suite || tests_[test].id.root != failure.root;
  });
  if (alone.empty()) alone = selection;
  // A hang is costly to repeat. But in a version that has passed before, the machine may have
  // stalled.
  const bool lasts = (failure.hangs && rounds_ <= 1) ||
                     Run(&version, alone, /*stops_at_failure=*/false).Repeats(failure);
  if (lasts && BaselineVouchesFor(failure, alone)) return true;
  if (IsExcused(failure) || (failure.hangs && !lasts)) return false;
  const size_t rounds = selection == all_ ? rounds_ : 0;
  return BaselineNeverHas(failure, selection, kRunsAgainstOneFailure + kRunsForEachRound * rounds);
}

void TestChecks::RequireNoOwnFailure(const VersionBuild& version, const Selection& selection,
                                     const Outcome& outcome) {
  for (const Failure& failure : outcome.failures) {
    if (!IsOwnFailure(version, selection, failure)) continue;
    RequireDiskSpace(workspace_);
    throw BrokenVersion(failure.description);
  }
}

void TestChecks::RunUntilFailure(const VersionBuild& version, Selection selection) {
  std::erase_if(selection, [&](uint32_t test) { return excused_.contains(tests_[test].name); });
  RequireNoOwnFailure(version, selection, Run(&version, selection, /*stops_at_failure=*/true));
}

RunCost TestChecks::RunAll(const VersionBuild* version) {
  if (version == nullptr) ++rounds_;
  for (int tries = 1;; ++tries) {
    Outcome outcome =
        version == nullptr ? RunBaseline(all_) : Run(version, all_, /*stops_at_failure=*/false);
    if (version != nullptr) RequireNoOwnFailure(*version, all_, outcome);
    if (outcome.is_complete) {
      const bool by_cpu = workspace_.job.lot().rule().cost().measure() == proto::Rule::MEASURE_CPU;
      RunCost run{by_cpu ? outcome.cpu_seconds : outcome.seconds, outcome.seconds};
      if (!harness_.launcher.CanMarkTests()) return run;
      for (const Test& test : tests_) run.test_seconds.push_back(outcome.test_seconds[test.name]);
      return run;
    }
    if (tries < kMaxTriesAtWholeRun) continue;
    const std::string cause =
        fmt::format("{} runs of the tests in a row ended early; in the last, {}", tries,
                    outcome.failures.back().description);
    if (version != nullptr) throw BrokenVersion(cause);
    throw Error("{}", cause);
  }
}

}  // namespace hotgrid
