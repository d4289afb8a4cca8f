#pragma once

#include <set>
#include <string>
#include <vector>

#include "worker/trial/test_checks.h"

namespace hotgrid {

// Knows which tests run each method of the baseline.
class CoveringTests {
 public:
  // Makes a counting run. If that fails, no test is known to run anything. `test_seconds` is as in
  // RunCost.
  CoveringTests(TestWorkload& baseline, const TestChecks& checks, std::vector<double> test_seconds);

  // The tests that call any method with one of these labels, or may depend on it. Those of a class
  // stay together, and the cheapest class comes first.
  TestChecks::Selection Of(const std::set<std::string>& labels) const;

 private:
  const std::vector<TestChecks::Test>& tests_;
  std::vector<double> test_seconds_;
  proto::Calls calls_;
};

}  // namespace hotgrid
