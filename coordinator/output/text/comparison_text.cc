#include "coordinator/output/text/comparison_text.h"

#include <fmt/core.h>

#include <set>

#include "common/text.h"
#include "coordinator/output/tables/pair_tables.h"
#include "coordinator/output/tables/units.h"
#include "coordinator/output/tables/values.h"
#include "coordinator/output/tables/words.h"

namespace hotgrid {
namespace {

std::string_view ClauseOn(RankingTestResult result) {
  switch (result) {
    case RankingTestResult::kUndefined:
      return "The test of the rankings is undefined";
    case RankingTestResult::kTooFewRepeats:
      return "The repeats are too few to tell the rankings apart";
    case RankingTestResult::kWithinNoise:
      return "The rankings differ by no more than noise";
    case RankingTestResult::kMinorDifferences:
      return "The hot methods agree, and the rankings differ only in close or minor methods";
    case RankingTestResult::kDifferent:
      break;
  }
  return "The rankings differ by more than noise";
}

void NameTests(std::string_view what, std::set<std::string> analysis::TestOutcomes::* kind,
               const Caveats& caveats, std::vector<std::string>& sentences) {
  const auto add = [&](std::string_view where, const std::set<std::string>& tests) {
    if (tests.empty()) return;
    sentences.push_back(fmt::format("{} in {}: {}.", what, where, AbbreviatedList(tests)));
  };
  const std::set<std::string>& first = caveats.first_tests.*kind;
  const std::set<std::string>& second = caveats.second_tests.*kind;
  if (first == second) return add("both", first);
  add(caveats.first, first);
  add(caveats.second, second);
}

// For example "fell by 40.0%".
std::string DescribeCost(const CostChange& cost) {
  if (!cost.fraction) return "rose from nothing";
  if (cost.rose && *cost.fraction >= 2)
    return fmt::format("rose to {} times as much", ThreeDigits(1 + *cost.fraction));
  return fmt::format("{} by {}", cost.rose ? "rose" : "fell", Percent(*cost.fraction));
}

}  // namespace

std::string DescribeRankings(const ListChanges& changes) {
  const std::string_view clause = ClauseOn(changes.ranking_result);
  if (changes.rankings) return fmt::format("{}.", clause);
  return fmt::format("{}: {}.", clause, changes.rankings.reason());
}

std::string DescribeRankingTest(const ListChanges& changes) {
  const auto& test = changes.rankings;
  if (!test) return DescribeRankings(changes);
  return fmt::format(
      "{} (permutation test, p = {:.4f}). Thinned to {:.0f} samples each, repeats overlap by "
      "{:.3f} within a cell and by {:.3f} between the cells.{}",
      ClauseOn(changes.ranking_result), test->p, test->samples, test->within, test->between,
      test->pairs.is_sample() ? fmt::format(" This is {}.", SampleNote(test->pairs)) : "");
}

std::string DescribeTotalChange(const ListChanges& changes) {
  const analysis::Shift& total = changes.total;
  const std::string amounts =
      fmt::format("In one run, the listed methods weigh {} in the first and {} in the second",
                  WeightInWords(total.before, changes.first_unit),
                  WeightInWords(total.after, changes.second_unit));
  if (!changes.by_cost()) {
    return fmt::format("{}. That does not compare cost: {}.", amounts, changes.why_costs_differ);
  }
  if (!total.test)
    return fmt::format("{}. Its test is undefined: {}.", amounts, total.test.reason());
  const auto change = [&](double amount) {
    return (amount < 0 ? "" : "+") + WeightsIn(changes.first_unit)(amount);
  };
  return fmt::format("{} (95% interval of the change: {} to {}).", amounts,
                     change(total.test->interval.low), change(total.test->interval.high));
}

std::vector<std::string> DescribeCaveats(const Caveats& caveats) {
  std::vector<std::string> sentences;
  if (!caveats.test_difference.empty()) {
    sentences.push_back(
        fmt::format("The cells do not do the same work, so nothing is said of cost: {}. Leave "
                    "those tests out of both with `tests: {{exclude: [...]}}`.",
                    caveats.test_difference));
  }
  NameTests("Failing", &analysis::TestOutcomes::failed, caveats, sentences);
  NameTests("Left out", &analysis::TestOutcomes::left_out, caveats, sentences);
  if (const auto notice = ConfounderNotice(caveats.first, caveats.second, caveats.confounders)) {
    sentences.push_back(*notice);
  }
  if (caveats.drift > 1) {
    sentences.push_back(fmt::format(
        "The cells did not take turns on one machine, so a time may differ by a factor of {:g} "
        "through drift alone, and the tests allow for that. For a sharper answer, measure both "
        "cells afresh in one `hotgrid run`.",
        caveats.drift));
  }
  if (caveats.only_one_is_inclusive) {
    sentences.emplace_back(
        "Only one cell has inclusive credit, so the shares differ by that. Give both the same "
        "`attribute`.");
  }
  return sentences;
}

std::string DescribeMethodChange(const PairSummary::MethodChange& change) {
  const std::string method = ForReading(change.method);
  if (change.cost) return fmt::format("the weight of `{}` {}", method, DescribeCost(*change.cost));
  return fmt::format("the share of `{}` went from {} to {}", method, Percent(change.share_before),
                     Percent(change.share_after));
}

std::optional<std::string> DescribeTimeChange(const ScoreComparison& scores) {
  if (scores.common.empty()) return std::nullopt;
  // The elapsed time, or where that does not show speed the first score.
  const auto is_elapsed = [](const auto& one) { return one.before.benchmark.name == kElapsedTime; };
  const auto elapsed = std::ranges::find_if(scores.common, is_elapsed);
  const bool is_time = elapsed != scores.common.end();
  const ScoreComparison::Change& change = is_time ? *elapsed : scores.common.front();
  const std::string what =
      is_time ? "the time of a run" : "the score " + change.before.benchmark.name;
  const analysis::Factor& factor = change.factor;
  switch (change.direction) {
    case Direction::kUntested:
      return fmt::format("Nothing can be said of {}: {}.", what, factor.p.reason());
    case Direction::kWithinNoise:
      return fmt::format(
          "No change is found in {}. These repeats would have found one of {} or more, four times "
          "out of five.",
          what, Percent(*factor.detectable - 1));
    case Direction::kRose:
    case Direction::kFell:
      break;
  }
  const auto [least, most] =
      std::minmax({std::abs(factor.interval->low - 1), std::abs(factor.interval->high - 1)});
  return AsSentence(fmt::format("{} {} by {} ({} to {})", what, *factor.value > 1 ? "rose" : "fell",
                                Percent(std::abs(*factor.value - 1)), Percent(least),
                                Percent(most)));
}

std::string DescribeChange(const PairSummary& pair) {
  switch (pair.change) {
    case ChangeVerdict::kWithinNoise:
      return "no method changed by more than noise";
    case ChangeVerdict::kUntested:
      return pair.test_difference.empty()
                 ? "the change could not be tested: " + pair.why_change_untested
                 : "nothing is said of cost, since " + pair.test_difference;
    case ChangeVerdict::kChanged:
      break;
  }
  std::vector<std::string> clauses;
  if (pair.total_change)
    clauses.push_back("the weight of all listed methods " + DescribeCost(*pair.total_change));
  if (pair.largest_change) clauses.push_back(DescribeMethodChange(*pair.largest_change));
  return Join(clauses, ", and ");
}

}  // namespace hotgrid
