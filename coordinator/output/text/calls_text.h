#pragma once

#include <set>
#include <string>
#include <vector>

#include "coordinator/analysis/main_tests.h"
#include "coordinator/results/counted_calls.h"

// Words for calls and for the tests behind a method.

namespace hotgrid {

// A word or two, as in "set-up". Empty for TestLink::kCalls.
std::string_view AssumptionOf(TestLink link);

// A sentence for each of the links that is an assumption.
std::vector<std::string> ExplainAssumptions(const std::set<TestLink>& links);

// A sentence on the test that causes most of `what`, such as "the whole list".
std::string DescribeMainTest(const analysis::MainTest& main, std::string_view what);
inline constexpr char kAdviceOnMainTest[] =
    "If that is a stress test, `tests: {exclude: [...]}` leaves it out. In a short suite, it may "
    "instead be the test that pays for the first call, when classes are loaded and linked; a "
    "`command` or JMH that runs for longer avoids that.";

// A test's time, as in "0.4 ms" or "2.1 s".
std::string ShowTestTime(double seconds);

}  // namespace hotgrid
