#include "coordinator/output/text/answers.h"

#include <fmt/core.h>

#include <ranges>

#include "common/text.h"
#include "coordinator/analysis/verdict.h"
#include "coordinator/output/tables/advice.h"
#include "coordinator/output/tables/values.h"

namespace hotgrid {
namespace {

using analysis::Consistency;
using analysis::Verdict;

// Follows "is" or "are".
std::string_view PredicateFor(Trust trust) {
  switch (trust) {
    case Trust::kTrusted:
      return "stable and not biased";
    case Trust::kStableOnly:
      return "stable but not known to be true";
    case Trust::kUnknown:
      return "without a verdict";
    case Trust::kUnstable:
      return "unstable";
    case Trust::kBiased:
      break;
  }
  return "biased";
}

// As in "Of 5 cells, 4 are done and 1 is pending."
std::string CountCells(const std::vector<std::pair<std::string_view, size_t>>& groups) {
  size_t all = 0;
  std::vector<std::string> clauses;
  const auto verb_and = [](std::string_view predicate, size_t count) {
    return predicate == "failed" ? std::string(predicate)
                                 : fmt::format("{} {}", count == 1 ? "is" : "are", predicate);
  };
  for (const auto& [predicate, count] : groups) {
    all += count;
    clauses.push_back(fmt::format("{} {}", count, verb_and(predicate, count)));
  }
  if (groups.empty()) return "There is no cell.";
  if (groups.size() > 1) {
    return fmt::format("Of {} cells, {}.", all, ListInWords(clauses, clauses.size()));
  }
  return fmt::format("{} {}.",
                     all == 1   ? "The cell"
                     : all == 2 ? "Both cells"
                                : fmt::format("All {} cells", all),
                     verb_and(groups.front().first, all));
}

std::string DescribePairs(const std::vector<PairStatistics>& pairs) {
  size_t all = 0;
  size_t alike = 0;
  for (const PairStatistics& pair : pairs) {
    const analysis::Figure& overlap = pair.agreement.In(analysis::MethodSet::kUnion).wrbo.median;
    if (!pair.agreement.same_metric || !overlap) continue;
    ++all;
    alike += *overlap >= analysis::kStableOverlap ? 1 : 0;
  }
  if (all == 0) return "";
  return fmt::format(
      " In {} of {} with the same project and metric, the rankings overlap by {} or more.", alike,
      Count(all, "pair"), analysis::kStableOverlap);
}

}  // namespace

std::string_view WhatIsMeasured(Metric metric) {
  switch (metric) {
    case Metric::kCpu:
      return "CPU time";
    case Metric::kMemory:
      return "allocation";
    case Metric::kLock:
      return "lock waits";
    case Metric::kWall:
      break;
  }
  return "wall time";
}

std::string_view WhatIsMeasured(Metric metric, std::string_view unit) {
  if (unit == analysis::kUnknownUnit) return "counts";
  return metric == Metric::kCpu && unit == "events" ? "events" : WhatIsMeasured(metric);
}

std::string DescribeHottest(const Hottest& hottest) {
  if (hottest.methods.empty()) return "No method has a sample.";
  std::set<std::string> names;
  for (const Hottest::Method& method : hottest.methods) names.insert(method.name);
  const std::map<std::string, std::string> shown = ShortNamesOf(names, WithoutPackage);
  std::vector<std::string> next;
  for (const auto& [name, share] : hottest.methods | std::views::drop(1)) {
    next.push_back(fmt::format("`{}` with {}", ForReading(shown.at(name)), Percent(share)));
  }
  const auto& [name, share] = hottest.methods.front();
  return fmt::format("`{}` is {}, with {} of the {} in the list{}{}.", ForReading(shown.at(name)),
                     hottest.is_tied ? "one of the hottest methods" : "the hottest method",
                     Percent(share), WhatIsMeasured(hottest.metric, hottest.unit),
                     next.empty()      ? ""
                     : hottest.is_tied ? ", along with "
                                       : ", before ",
                     ListInWords(next, next.size()));
}

Trust TrustIn(const Consistency& cell) {
  if (cell.bias.is_biased()) return Trust::kBiased;
  if (!cell.verdict) return Trust::kUnknown;
  if (*cell.verdict != Verdict::kStable) return Trust::kUnstable;
  return IsRecommended(cell) ? Trust::kTrusted : Trust::kStableOnly;
}

std::string DescribeTrust(const Consistency& cell) {
  const std::string advice = AsSentence(AdviceOn(cell));
  switch (TrustIn(cell)) {
    case Trust::kTrusted:
      return fmt::format(
          "You can trust this ranking{}: its {} repeats agree, and the profiler is not biased.",
          cell.tied_in_top == 0 ? "" : ", apart from its ties", cell.repeats);
    case Trust::kStableOnly:
      return "The repeats agree, but the ranking is not known to be true. " + advice;
    case Trust::kUnknown:
      return "It is not known whether this ranking is stable. " + advice;
    case Trust::kUnstable:
      return fmt::format("Do not rely on the order yet: the cell {}{}. {}",
                         *cell.verdict == Verdict::kVariesBetweenRuns ? "" : "is ",
                         NameOf(*cell.verdict), advice);
    case Trust::kBiased:
      break;
  }
  return "Do not trust these shares: the cell is biased. " + AsSentence(cell.bias.remedy);
}

std::string DescribeStatistics(const Statistics& statistics) {
  if (statistics.cells.size() == 1) return DescribeTrust(statistics.cells.front().consistency);
  std::map<Trust, size_t> counts;
  for (const CellStatistics& cell : statistics.cells) ++counts[TrustIn(cell.consistency)];
  std::vector<std::pair<std::string_view, size_t>> groups;
  for (const auto& [trust, count] : counts) groups.emplace_back(PredicateFor(trust), count);
  return CountCells(groups) + DescribePairs(statistics.pairs);
}

std::string CountStates(const std::map<CellState, size_t>& cells) {
  std::vector<std::pair<std::string_view, size_t>> groups;
  for (const auto& [state, count] : cells) groups.emplace_back(NameOf(state), count);
  return CountCells(groups);
}

}  // namespace hotgrid
