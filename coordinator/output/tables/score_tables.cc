#include "coordinator/output/tables/score_tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/text.h"
#include "coordinator/output/tables/values.h"

namespace hotgrid {
namespace {

std::string FourDigits(double number) {
  return std::abs(number) >= 1000 ? Whole(number) : fmt::format("{:#.4g}", number);
}

NumericText MeanWithMargin(const ScoreSummary& score) {
  return {FourDigits(score.mean) + (score.margin ? " ± " + FourDigits(*score.margin) : ""),
          score.mean};
}

void AddScore(const std::string& name, const ScoreSummary& score, StatisticRows& rows) {
  rows.Add(name, score.mean);
  rows.AddInterval(name, score.interval);
  if (score.reported_error) rows.Add(name + "_error", *score.reported_error);
}

}  // namespace

Table EmptyScoreTable() {
  return {.columns = {{"cell"},
                      {"benchmark"},
                      {"mode"},
                      {"threads"},
                      {"repeats"},
                      {"score", FourDigits},
                      {"low", FourDigits},
                      {"high", FourDigits},
                      {"error", FourDigits},
                      {"unit"}},
          .notes = {"score: the mean of the repeats, with its 95% interval in low and high."}};
}

void AddScoreRows(const CellName& cell, const std::vector<ScoreSummary>& scores, Table& table) {
  constexpr std::string_view kNoteOnError =
      "error: JMH's own, at 99.9% over the iterations of one run, on average.";
  for (const ScoreSummary& score : scores) {
    const auto& [name, unit, mode, threads] = score.benchmark;
    if (score.reported_error && std::ranges::count(table.notes, kNoteOnError) == 0) {
      table.notes.emplace_back(kNoteOnError);
    }
    table.rows.push_back({cell.Text(), name, mode,
                          threads == 0 ? Value() : Value(uint64_t{threads}), score.repeats,
                          score.mean, ValueOf(score.interval.Part(&analysis::Interval::low)),
                          ValueOf(score.interval.Part(&analysis::Interval::high)),
                          score.reported_error ? Value(*score.reported_error) : Value(), unit});
  }
}

std::string DescribeScores(const std::vector<ScoreOfCell>& scores) {
  const analysis::Benchmark& first = scores.at(0).score.benchmark;
  std::vector<ScoreOfCell> same = scores;
  std::erase_if(same, [&](const ScoreOfCell& one) { return one.score.benchmark != first; });
  std::ranges::stable_sort(same, {}, [](const ScoreOfCell& one) { return one.score.mean; });
  const auto in_words = [&](const ScoreOfCell& one) {
    return fmt::format("{} {} in {}", MeanWithMargin(one.score).text, first.unit, one.cell);
  };
  if (same.size() == 1) return fmt::format("`{}` is {}.", first.name, in_words(same.front()));
  return fmt::format("`{}` ranges from {} to {}. `hotgrid compare` tests the difference.",
                     first.name, in_words(same.front()), in_words(same.back()));
}

Table ScoreChangeTable(const ScoreComparison& changes) {
  Table table{
      .columns = {{"score"},
                  {"finding"},
                  {"first"},
                  {"second"},
                  {"ratio", ThreeDecimals},
                  {"95% interval"},
                  {"p", PValue}},
      .title = "Scores and times",
      .notes = {"first, second: the mean over the repeats, with its 95% margin. ratio: of "
                "the second's geometric mean to the first's. p: Welch's t-test on the "
                "logarithms, with Holm's correction. Times are of one run of the workload."}};
  for (const ScoreComparison::Change& change : changes.common) {
    const analysis::Factor& factor = change.factor;
    const std::string finding = WordFor(change.direction, "rose", "fell");
    table.rows.push_back({FullNameOf(change.before.benchmark), finding,
                          MeanWithMargin(change.before), MeanWithMargin(change.after),
                          ValueOf(factor.value), RangeOf(factor.interval, ThreeDecimals),
                          ValueOf(factor.p)});
  }
  return table;
}

void AddScoreChange(const ScoreComparison::Change& change, StatisticRows& rows) {
  AddScore("score_cell", change.before, rows);
  AddScore("score_other", change.after, rows);
  rows.Add("score_ratio", change.factor.value);
  rows.AddInterval("score_ratio", change.factor.interval);
  rows.Add("score_ratio_p_holm", change.factor.p);
  rows.Add("score_ratio_detectable", change.factor.p ? change.factor.detectable : change.factor.p);
}

std::string FullNameOf(const analysis::Benchmark& benchmark) {
  std::vector<std::string> details = {
      benchmark.mode, benchmark.threads == 0 ? "" : Count(benchmark.threads, "thread"),
      benchmark.unit};
  std::erase(details, "");
  return details.empty() ? benchmark.name
                         : fmt::format("{} ({})", benchmark.name, Join(details, ", "));
}

}  // namespace hotgrid
