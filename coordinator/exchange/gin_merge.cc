#include "coordinator/exchange/gin_merge.h"

#include <algorithm>
#include <set>

#include "coordinator/analysis/shares.h"
#include "coordinator/exchange/gin_csv.h"

namespace hotgrid {
namespace {

constexpr char kNoSourceFile[] = "its class has no source file of its own";

// Gin looks for the method's declaration in the source file that is named after its class. Empty if
// it can find it there.
std::string_view WhyGinCannotUse(std::string_view label) {
  const std::string_view name = label.substr(0, label.find('('));
  const size_t dot = name.rfind('.');
  if (dot == std::string_view::npos || !label.ends_with(')') || label.ends_with("(?)"))
    return "its signature is unknown";
  if (name.find('$') < dot) return kNoSourceFile;
  if (name.find_first_of("$<>, ") != std::string_view::npos) {
    return "it is not a method in the source, such as a constructor or a lambda";
  }
  return "";
}

// Empty if Gin can validate a patch with the test.
std::string_view WhyGinCannotRun(const std::string& test, const analysis::Cell& cell) {
  if (cell.outcomes.failed.contains(test) && !cell.outcomes.failed_only_profiled.contains(test)) {
    return "it fails without any patch";
  }
  if (cell.outcomes.parameterised.contains(test)) return "Gin cannot run a parameterised test";
  // Gin splits the tests at commas, and each at its one space.
  const std::string name = GinTestName(test);
  const bool can_parse = std::ranges::count(name, ' ') == 1 && std::ranges::count(name, ',') == 0;
  return can_parse ? "" : "Gin cannot parse the name";
}

}  // namespace

void MethodFacts::Add(const Profile& profile, const Attribution& attribution) {
  for (const Method& method : profile.methods) {
    if (!attribution.IsProjectCode(method)) {
      not_in_source[method.label] = "it is not the project's code";
    } else if (!WhyGinCannotUse(method.label).empty()) {
      continue;
    } else if (!method.source_file.empty()) {
      not_in_source[method.label] = kNoSourceFile;
    } else if (method.lacks_declaration) {
      not_in_source[method.label] = "the compiler or the build generated it";
    }
  }
}

MergedList MergeForGin(const analysis::Cell& cell, analysis::MethodSet set,
                       const MethodFacts& facts) {
  std::vector<std::set<uint32_t>> tests_of(cell.methods.size());
  for (const analysis::Repeat& repeat : cell.repeats) {
    for (const analysis::Entry& entry : repeat.entries) {
      tests_of[entry.method].insert(entry.tests.begin(), entry.tests.end());
    }
  }

  MergedList list;
  const std::vector<bool> members = Members(cell, set);
  for (const analysis::MethodShare& share : PooledShares(cell)) {
    if (!members[share.method]) continue;
    HotMethod method{cell.methods[share.method], {share.tally.weight, share.tally.weight}};
    const auto known = facts.not_in_source.find(method.label);
    const std::string_view reason =
        known != facts.not_in_source.end() ? known->second : WhyGinCannotUse(method.label);
    if (!reason.empty()) {
      list.left_out[reason].insert(method.label);
      continue;
    }

    for (const uint32_t test : tests_of[share.method]) method.tests.push_back(cell.tests[test]);
    std::ranges::sort(method.tests);
    if (facts.complete_tests) facts.complete_tests(method);
    const auto unusable = std::ranges::stable_partition(
        method.tests, [&](const std::string& test) { return WhyGinCannotRun(test, cell).empty(); });
    if (unusable.size() == method.tests.size()) {
      list.left_out["no test that Gin can run was seen calling it"].insert(method.label);
      continue;
    }
    for (const std::string& test : unusable)
      list.tests_left_out[WhyGinCannotRun(test, cell)].insert(test);
    method.tests.erase(unusable.begin(), unusable.end());
    list.methods.push_back(std::move(method));
  }
  return list;
}

}  // namespace hotgrid
