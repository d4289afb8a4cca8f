#include "coordinator/output/text/calls_text.h"

#include <fmt/core.h>

#include <stdexcept>

#include "coordinator/output/tables/table.h"

namespace hotgrid {
namespace {

struct LinkWords {
  std::string_view name;
  std::string_view meaning;
};

LinkWords WordsFor(TestLink link) {
  switch (link) {
    case TestLink::kCalls:
      return {};
    case TestLink::kSetUp:
      return {"set-up", "the method ran in a set-up or tear-down that the test shares"};
    case TestLink::kInitialiser:
      return {"static initialiser",
              "the method ran in a static initialiser before the test, in the same JVM"};
    case TestLink::kThread:
      return {"thread", "the method ran on a thread that was alive during the test"};
    case TestLink::kSameJvm:
      return {
          "same JVM",
          "the method ran in the test's JVM, where `launcher: build-tool` hides each test's start"};
    case TestLink::kSampled:
      return {"sampled", "a repeat has a sample of the test in the method"};
    case TestLink::kNotCounted:
      return {"not counted", "the test failed only in the counting run, or was not in it"};
  }
  throw std::logic_error("invalid TestLink");
}

}  // namespace

std::string_view AssumptionOf(TestLink link) { return WordsFor(link).name; }

std::vector<std::string> ExplainAssumptions(const std::set<TestLink>& links) {
  std::vector<std::string> sentences;
  for (const TestLink link : links) {
    const auto [name, meaning] = WordsFor(link);
    if (name.empty()) continue;
    sentences.push_back(
        fmt::format("A test is assumed to depend on a method if {} ({}).", meaning, name));
  }
  return sentences;
}

std::string DescribeMainTest(const analysis::MainTest& main, std::string_view what) {
  return fmt::format("The one test {} causes {} of {}.", main.test, Percent(main.share), what);
}

std::string ShowTestTime(double seconds) {
  return seconds < 1 ? fmt::format("{:.1f} ms", 1000 * seconds) : fmt::format("{:.1f} s", seconds);
}

}  // namespace hotgrid
