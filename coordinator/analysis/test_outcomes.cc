#include "coordinator/analysis/test_outcomes.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "common/text.h"

namespace hotgrid::analysis {

std::string DifferenceOf(const TestOutcomes& first, const TestOutcomes& second) {
  std::vector<std::string> clauses;
  const auto add = [&](std::string_view what, const auto& own, const auto& other) {
    std::set<std::string> only;
    std::ranges::set_difference(own, other, std::inserter(only, only.end()));
    if (!only.empty())
      clauses.push_back(fmt::format("only the {} {}", what, AbbreviatedList(only)));
  };
  add("first fails", first.failed, second.failed);
  add("second fails", second.failed, first.failed);
  add("first runs", first.run, second.run);
  add("second runs", second.run, first.run);
  return Join(clauses, "; ");
}

}  // namespace hotgrid::analysis
