#include "worker/trial/covering_tests.h"

#include <algorithm>

namespace hotgrid {

CoveringTests::CoveringTests(TestWorkload& baseline, const TestChecks& checks,
                             std::vector<double> test_seconds)
    : tests_(checks.tests()), test_seconds_(std::move(test_seconds)) {
  // Without times, a second launch costs more than its choice of tests saves.
  if (test_seconds_.empty()) return;
  try {
    calls_ = baseline.CountCalls(checks.list());
  } catch (const Error& error) {
    baseline.harness().workspace.shell.Warn(fmt::format(
        "each version gets the whole suite at once, since the calls were not counted: {}",
        error.what()));
  }
}

TestChecks::Selection CoveringTests::Of(const std::set<std::string>& labels) const {
  std::set<std::string> names;
  const auto add = [&](const auto& ranges) {
    for (const proto::Calls::Range& range : ranges) {
      for (uint32_t i = range.first(); i <= range.last(); ++i) {
        names.insert(calls_.tests(static_cast<int>(i)).name());
      }
    }
  };
  for (const proto::Calls::Method& method : calls_.methods()) {
    if (!labels.contains(method.label())) continue;
    for (const proto::Calls::Count& count : method.counts()) add(count.tests());
    for (const proto::Calls::Assumption& assumed : method.assumptions()) add(assumed.tests());
  }

  TestChecks::Selection selection;
  std::map<std::string, double> seconds_of_root;
  for (uint32_t i = 0; i < tests_.size(); ++i) {
    if (!names.contains(tests_[i].name)) continue;
    selection.push_back(i);
    seconds_of_root[tests_[i].id.root] += test_seconds_[i];
  }
  std::ranges::stable_sort(selection, {},
                           [&](uint32_t i) { return seconds_of_root.at(tests_[i].id.root); });
  return selection;
}

}  // namespace hotgrid
