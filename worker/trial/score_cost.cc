#include "worker/trial/score_cost.h"

#include <algorithm>
#include <array>
#include <set>

#include "common/error.h"
#include "common/text.h"

namespace hotgrid {
namespace {

constexpr auto kUnitsOfTime = std::to_array<std::string_view>(
    {"ns", "us", "µs", "ms", "s", "sec", "second", "seconds", "min", "minute", "minutes", "h", "hr",
     "day", "nanoseconds", "microseconds", "milliseconds"});
constexpr auto kUnitsOfSize =
    std::to_array<std::string_view>({"b", "bytes", "kb", "mb", "gb", "kib", "mib", "gib"});

const proto::Score& FindScore(const std::vector<proto::Score>& scores, const std::string& wanted) {
  std::vector<const proto::Score*> whole;
  std::vector<const proto::Score*> partial;
  std::set<std::string> names;
  for (const proto::Score& score : scores) {
    const std::string& name = *names.insert(score.benchmark()).first;
    // JMH's secondary results have a colon and their own name after the benchmark's.
    const bool is_secondary = !score.mode().empty() && name.find(':') != std::string::npos;
    if (name == wanted) whole.push_back(&score);
    if (name.find(wanted) != std::string::npos &&
        (!is_secondary || wanted.find(':') != std::string::npos)) {
      partial.push_back(&score);
    }
  }
  const std::vector<const proto::Score*>& found = whole.empty() ? partial : whole;
  if (found.size() == 1) return *found.front();
  if (names.empty()) throw InputError("`judge.by` names a score, and the run reports none");
  throw InputError("`judge.by` must name one score, and matches {} of those of the run: {}",
                   found.size(), AbbreviatedList(names));
}

bool IsBetterWhenHigher(const proto::Score& score, proto::Rule::Better better) {
  if (better != proto::Rule::BETTER_BY_UNIT) return better == proto::Rule::BETTER_HIGHER;
  const std::string unit = Lowercase(score.unit());
  const std::vector<std::string_view> parts = Split(unit, '/');
  const auto is_among = [](const auto& units, std::string_view part) {
    return std::ranges::count(units, Trim(part)) > 0;
  };
  if (is_among(kUnitsOfTime, parts.front())) return false;
  if (parts.size() == 2 && is_among(kUnitsOfTime, parts.back())) return true;
  if (is_among(kUnitsOfSize, parts.front())) return false;
  throw InputError(
      "the unit of the score does not say which way is better, so set `judge.better` to higher or "
      "lower: {} is in \"{}\"",
      score.benchmark(), score.unit());
}

}  // namespace

double CostOfScores(const std::vector<proto::Score>& scores, const proto::Rule::Cost& cost) {
  const proto::Score& score = FindScore(scores, cost.score());
  if (score.value() <= 0) {
    throw InputError("a ratio needs a score above zero: {} is {}", score.benchmark(),
                     score.value());
  }
  return IsBetterWhenHigher(score, cost.better()) ? 1 / score.value() : score.value();
}

}  // namespace hotgrid
