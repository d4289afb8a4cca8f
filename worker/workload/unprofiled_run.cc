#include "worker/workload/unprofiled_run.h"

#include <algorithm>
#include <set>

#include "common/error.h"
#include "common/text.h"
#include "worker/workload/batches.h"
#include "worker/workload/build_tool_check.h"
#include "worker/workload/test_choice.h"
#include "worker/workload/test_list.h"

namespace hotgrid {
namespace {

class UnprofiledRun {
 public:
  explicit UnprofiledRun(const TestHarness& harness)
      : workspace_(harness.workspace),
        settings_(workspace_.job.recipe().project().workload()),
        supervisor_(workspace_, harness.launcher, harness.slow_tests,
                    RepeatDeadline(workspace_.job)) {}

  SuiteResults List(const Suite& suite) {
    SuiteResults results{suite};
    std::vector<TestId> avoid;
    JvmOutcome jvm = Run({.suite = suite, .may_fork = true});
    while (jvm.fault) {
      const TestFault fault = *jvm.fault;
      if (std::ranges::count(avoid, fault.test) > 0) {
        throw InputError("cannot list the tests of {}: {}: {}", suite.name, fault.test.Name(),
                         fault.reason);
      }
      avoid.push_back(fault.test);
      results.tests.push_back(fault.test);
      LeaveOut(fault, results.fatal, results);
      jvm = Run({.suite = suite, .avoid = avoid, .may_fork = true});
    }
    results.unlisted_roots = jvm.journal.unlisted_roots;
    AddUnusableClasses(jvm.journal, results);
    for (const TestId& test : jvm.journal.tests) AddTest(test, jvm.journal, results);
    if (results.tests.empty() && !suite.may_be_empty) {
      workspace_.shell.Warn(
          "no tests were found in " + suite.name +
          ", so nothing of it is measured. If it has tests, try `launcher: build-tool`");
    }
    return results;
  }

  void RunChosenTests(SuiteResults& results, const proto::TestList& list) {
    std::vector<TestId> chosen = results.tests;
    std::erase_if(chosen, [&](const TestId& test) { return results.left_out.contains(test); });
    for (std::vector<TestId>& batch : SplitIntoBatches(chosen, results.suite, settings_, list)) {
      while (!batch.empty()) RunBatch(batch, results);
    }
  }

  void WarnOfUnmatchedGlobs() const {
    for (const std::string& warning : choice_.Warnings()) workspace_.shell.Warn(warning);
  }

 private:
  // A signal may have come from outside, so a test is at fault only if it happens twice.
  JvmOutcome Run(const Launch& launch) {
    JvmOutcome jvm = supervisor_.Run(launch);
    const bool signalled = jvm.exit.signal != 0 && !jvm.exit.timed_out;
    return signalled ? supervisor_.Run(launch) : jvm;
  }

  static bool IsUnlisted(const TestId& test, const SuiteResults& results) {
    return test.method.empty() && results.unlisted_roots.contains(test.class_name);
  }

  void AddUnusableClasses(const Journal& listing, SuiteResults& results) {
    for (const auto& [root, cause] : listing.broken) {
      if (cause.find("UnsupportedClassVersionError") != std::string::npos) {
        throw InputError(
            "JDK {} cannot run the tests: {}; set build_jdk to {} or leave this JDK out",
            workspace_.jdk.major(), cause, workspace_.jdk.major());
      }
      if (std::ranges::count(listing.tests, root, &TestId::root) > 0) continue;
      results.tests.push_back(TestId::OfClass(root));
      LeaveOut({TestId::OfClass(root), "its class cannot be set up: " + cause}, results.not_set_up,
               results);
    }
  }

  // Returns whether the test is new and chosen.
  bool AddTest(const TestId& test, const Journal& journal, SuiteResults& results) {
    if (results.left_out.contains(test)) return false;
    const bool is_unlisted = IsUnlisted(test, results);
    if (!is_unlisted && results.suite.selects && !results.suite.selects(test)) return false;
    results.tests.push_back(test);
    if (journal.parameterised.contains(test)) results.parameterised.insert(test);
    const std::optional<std::string> why =
        is_unlisted ? choice_.WhyAllAreLeftOut(test.root) : choice_.WhyLeftOut(test, journal);
    if (why) results.left_out[test] = *why;
    return !why;
  }

  // Replaces each unlisted class that has run with its tests.
  void AddTestsOfUnlisted(const JvmOutcome& jvm, std::vector<TestId>& batch,
                          SuiteResults& results) {
    for (const TestId& whole : std::vector(batch)) {
      if (!IsUnlisted(whole, results) || results.left_out.contains(whole)) continue;
      const bool has_tests = std::ranges::count(jvm.journal.tests, whole.root, &TestId::root) > 0;
      if (!has_tests && (jvm.fault || jvm.journal.broken.contains(whole.root))) continue;
      std::erase(batch, whole);
      std::erase(results.tests, whole);
      for (const TestId& test : jvm.journal.tests) {
        if (test.root != whole.root || std::ranges::count(results.tests, test) > 0) continue;
        if (AddTest(test, jvm.journal, results)) batch.push_back(test);
      }
    }
  }

  // Runs one JVM, and takes from the batch each test that is then decided.
  void RunBatch(std::vector<TestId>& batch, SuiteResults& results) {
    const JvmOutcome jvm = Run({.suite = results.suite, .tests = batch});
    const Journal& journal = jvm.journal;
    std::optional<TestFault> fault;
    if (jvm.fault) {
      fault = FaultInBatch(batch, *jvm.fault);
      LeaveOut(*fault, results.fatal, results);
    }
    AddTestsOfUnlisted(jvm, batch, results);
    std::erase_if(batch, [&](const TestId& test) {
      if (results.left_out.contains(test)) return true;
      const bool started = journal.started.contains(test);
      // Another test of the same root may still have invocations that did not run.
      const bool was_cut_off = journal.running && test.root == journal.running->root;
      if (fault && (!started || was_cut_off || test.root == fault->test.root)) return false;
      if (!started) results.left_out[test] = WhyNotStarted(test, journal);
      if (!started && !WasSkipped(test, journal)) results.not_set_up.insert(test);
      if (journal.failed.contains(test)) results.failed.insert(test);
      return true;
    });
    for (const auto& [root, cause] : journal.broken) {
      workspace_.shell.Warn(fmt::format(
          "{}{} failed outside its tests: {}. Tests that it kept from running are not measured, so "
          "mend it or exclude it",
          root.empty() ? "the test framework" : root, results.suite.NameSuffix(), cause));
    }
  }

  // Also adds the tests to `kind`.
  void LeaveOut(const TestFault& fault, std::set<TestId>& kind, SuiteResults& results) {
    for (const TestId& test : results.tests) {
      if (!fault.test.Covers(test)) continue;
      if (results.left_out.try_emplace(test, fault.reason).second) kind.insert(test);
    }
    workspace_.shell.Warn(fmt::format("{}{} is left out: {}", fault.test.Name(),
                                      results.suite.NameSuffix(), fault.reason));
  }

  const Workspace& workspace_;
  const proto::Workload& settings_;
  TestChoice choice_{settings_};
  Supervisor supervisor_;
};

void AddTo(proto::TestList& list, const SuiteResults& results) {
  for (const std::string& root : results.unlisted_roots) list.add_inseparable_roots(root);
  for (const TestId& test : results.tests) {
    if (const auto why = results.left_out.find(test); why != results.left_out.end()) {
      const bool is_fault = results.fatal.contains(test) || results.not_set_up.contains(test);
      *list.add_left_out() = LeftOutOf(results.suite, test, why->second, is_fault);
      continue;
    }
    *list.add_tests() = MessageOf(results.suite, test);
    if (results.failed.contains(test)) *list.add_failed() = MessageOf(results.suite, test);
    if (results.parameterised.contains(test)) {
      *list.add_parameterised() = MessageOf(results.suite, test);
    }
  }
}

// Returns how many of the tests that went wrong pass under the build tool, and warns of them.
uint32_t CheckUnderBuildTool(const TestHarness& harness, const std::vector<SuiteResults>& all,
                             Duration time_of_tests) {
  // The check is only advice, so a build tool that hangs must not hold the job up for long.
  constexpr Duration kTimeToStart = std::chrono::minutes(3);
  Shell& shell = harness.workspace.shell;
  std::set<std::string> passing;
  harness.backup.Restore();
  for (const SuiteResults& results : all) {
    Supervisor build_tool(harness.workspace, harness.build_tool, harness.slow_tests,
                          RepeatDeadline(kTimeToStart + 2 * time_of_tests));
    try {
      passing.merge(FindPassingUnderBuildTool(results, build_tool));
    } catch (const Error& error) {
      shell.Note(error.what());
      shell.Warn(fmt::format(
          "tests of {} fail, and the build tool did not get through them either; the log says why",
          results.suite.name));
    }
  }
  if (!passing.empty()) {
    shell.Warn(fmt::format(
        "under the build tool, {} passed that failed here: {}; set `launcher: build-tool`{}",
        Count(passing.size(), "test"), AbbreviatedList(passing),
        harness.workspace.job.recipe().project().workload().isolation() ==
                proto::Workload::ISOLATION_BUILD
            ? ""
            : ", or `isolation: build`"));
  }
  return passing.size();
}

[[noreturn]] void ThrowNoTests(const proto::TestList& list) {
  if (list.left_out().empty()) {
    throw NoTests(
        "no tests were found; if the build does run some, use launcher: build-tool, and else name "
        "a `command` to profile");
  }
  const proto::TestList::LeftOut& first = list.left_out(0);
  throw InputError("no test is left to profile, of {}; the first, {}: {}{}", list.left_out_size(),
                   TestId{"", first.test().class_name(), first.test().method()}.Name(),
                   first.reason(),
                   list.pass_under_build_tool() > 0 ? "; use launcher: build-tool" : "");
}

}  // namespace

std::vector<SuiteResults> ListTests(const TestHarness& harness) {
  UnprofiledRun run(harness);
  std::vector<SuiteResults> all;
  for (const Suite& suite : harness.suites) all.push_back(run.List(suite));
  return all;
}

proto::TestList RunTestsUnprofiled(const TestHarness& harness) {
  UnprofiledRun run(harness);
  std::vector<SuiteResults> all;
  harness.backup.Restore();
  for (const Suite& suite : harness.suites) all.push_back(run.List(suite));
  // Warn before the tests run, if all their names are known by now.
  if (std::ranges::all_of(all, [](auto& results) { return results.unlisted_roots.empty(); })) {
    run.WarnOfUnmatchedGlobs();
  }

  proto::TestList list;
  const proto::Workload& settings = harness.workspace.job.recipe().project().workload();
  list.set_has_jvm_per_class(settings.isolation() == proto::Workload::ISOLATION_BUILD &&
                             std::ranges::any_of(harness.suites, &Suite::classes_per_jvm));
  const auto began = std::chrono::steady_clock::now();
  harness.backup.Restore();
  for (SuiteResults& results : all) {
    run.RunChosenTests(results, list);
    AddTo(list, results);
  }
  run.WarnOfUnmatchedGlobs();
  if (&harness.launcher != &harness.build_tool) {
    const auto time = std::chrono::ceil<Duration>(std::chrono::steady_clock::now() - began);
    list.set_pass_under_build_tool(CheckUnderBuildTool(harness, all, time));
  }
  if (list.tests().empty()) ThrowNoTests(list);
  return list;
}

}  // namespace hotgrid
