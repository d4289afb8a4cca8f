#include "worker/workload/test_choice.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.h"

namespace hotgrid {
namespace {

constexpr char kNotIncluded[] = "not included by tests.include";
constexpr char kExcluded[] = "excluded by tests.exclude";

}  // namespace

std::optional<std::string> TestChoice::WhyLeftOut(const TestId& test, const Journal& journal) {
  std::vector<std::string> names = {test.Name()};
  if (journal.aliases.contains(test)) names.push_back(journal.aliases.at(test));
  const bool included = MatchesAny(settings_.include_tests(), names);
  const bool excluded = MatchesAny(settings_.exclude_tests(), names);
  if (journal.skipped.contains(test) && !journal.started.contains(test)) {
    return journal.skipped.at(test);
  }
  if (!included && !settings_.include_tests().empty()) return kNotIncluded;
  if (excluded) return kExcluded;
  if (settings_.skip_parameterised() && journal.parameterised.contains(test)) {
    return "parameterised, and Gin leaves those out";
  }
  return std::nullopt;
}

std::optional<std::string> TestChoice::WhyAllAreLeftOut(const std::string& class_name) {
  const std::string start = class_name + ".";
  const auto may_match = [&](const std::string& glob) {
    const std::string fixed = glob.substr(0, glob.find_first_of("*?"));
    return start.starts_with(fixed) || fixed.starts_with(start);
  };
  const Globs& included = settings_.include_tests();
  if (!included.empty() && std::ranges::none_of(included, may_match)) return kNotIncluded;
  for (const std::string& glob : settings_.exclude_tests()) {
    if (!glob.ends_with('*') || !MatchesGlob(glob, start)) continue;
    used_globs_.insert(glob);
    return kExcluded;
  }
  return std::nullopt;
}

std::vector<std::string> TestChoice::Warnings() const {
  std::vector<std::string> warnings;
  for (const auto& [key, globs] : {std::pair{"include", &settings_.include_tests()},
                                   std::pair{"exclude", &settings_.exclude_tests()}}) {
    for (const std::string& glob : *globs) {
      if (used_globs_.contains(glob)) continue;
      warnings.push_back(fmt::format(
          "\"{}\" in tests.{} matches no test; it must match all of pkg.Class.method", glob, key));
    }
  }
  return warnings;
}

bool TestChoice::MatchesAny(const Globs& globs, const std::vector<std::string>& names) {
  bool any = false;
  for (const std::string& glob : globs) {
    if (std::ranges::none_of(names, [&](auto& name) { return MatchesGlob(glob, name); })) continue;
    used_globs_.insert(glob);
    any = true;
  }
  return any;
}

}  // namespace hotgrid
