#include "worker/workload/build_tool_check.h"

#include <algorithm>

namespace hotgrid {
namespace {

// A test may depend on any that shared its JVM, so those run too. Left-out ones may hang, or be
// unwanted.
std::vector<TestId> TestsToCheckWith(const SuiteResults& results, const std::set<TestId>& wrong) {
  std::set<std::string> wrong_roots;
  for (const TestId& test : wrong) wrong_roots.insert(test.root);
  const auto must_not_run = [&](const TestId& test) {
    return results.left_out.contains(test) && !wrong.contains(test);
  };
  std::set<std::string> partial_roots;
  for (const TestId& test : results.tests) {
    if (must_not_run(test)) partial_roots.insert(test.root);
  }
  std::set<TestId> tests;
  for (const TestId& test : results.tests) {
    if (must_not_run(test)) continue;
    if (results.suite.classes_per_jvm == 1 && !wrong_roots.contains(test.root)) continue;
    tests.insert(partial_roots.contains(test.root) ? test : TestId::OfClass(test.root));
  }
  return {tests.begin(), tests.end()};
}

}  // namespace

std::set<std::string> FindPassingUnderBuildTool(const SuiteResults& results,
                                                Supervisor& build_tool) {
  std::set<TestId> wrong = results.failed;
  wrong.insert(results.not_set_up.begin(), results.not_set_up.end());
  if (wrong.empty()) return {};
  const JvmOutcome jvm = build_tool.Run(
      {.suite = results.suite, .tests = TestsToCheckWith(results, wrong), .may_fork = true});
  if (jvm.fault) throw Error("{} {}", jvm.fault->test.Name(), jvm.fault->reason);

  std::set<std::string> passing;
  for (const TestId& test : wrong) {
    // A build tool does not know the roots.
    const auto is_it = [&](const TestId& its) {
      return its.class_name == test.class_name &&
             (test.method.empty() || its.method == test.method);
    };
    if (std::ranges::any_of(jvm.journal.started, is_it) &&
        std::ranges::none_of(jvm.journal.failed, is_it)) {
      passing.insert(test.Name() + results.suite.NameSuffix());
    }
  }
  return passing;
}

}  // namespace hotgrid
