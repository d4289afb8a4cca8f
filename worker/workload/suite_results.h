#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "worker/project/suite/suite.h"

namespace hotgrid {

// One suite's tests, and what the unprofiled run has learnt about them.
struct SuiteResults {
  const Suite& suite;
  // In order.
  std::vector<TestId> tests = {};
  // With the reason for each.
  std::map<TestId, std::string> left_out = {};
  // Two parts of `left_out`: those that hang or end their JVM, and those whose set-up failed.
  std::set<TestId> fatal = {};
  std::set<TestId> not_set_up = {};
  std::set<TestId> failed = {};
  std::set<TestId> parameterised = {};
  // The classes whose tests are known only once they run. Until then, `tests` has the whole class.
  std::set<std::string> unlisted_roots = {};
};

}  // namespace hotgrid
