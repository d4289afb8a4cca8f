#include "coordinator/results/scores.h"

#include <algorithm>
#include <map>

#include "common/workload_kind.h"
#include "coordinator/analysis/descriptive.h"
#include "coordinator/analysis/turns.h"
#include "coordinator/results/validity.h"
#include "coordinator/store/scores.h"

namespace hotgrid {
namespace {

ScoreSummary SummariseSeries(const analysis::Series& series) {
  ScoreSummary summary{series.benchmark, series.values.size(), analysis::Mean(series.values),
                       analysis::IntervalOfMean(series.values)};
  if (summary.interval) summary.margin = summary.interval->high - summary.mean;
  if (!series.errors.empty()) summary.reported_error = analysis::Mean(series.errors);
  return summary;
}

std::vector<ScoreSummary> SummariseEachSeries(const std::vector<analysis::Series>& all) {
  std::vector<ScoreSummary> summaries;
  std::ranges::transform(all, std::back_inserter(summaries), SummariseSeries);
  return summaries;
}

Direction DirectionOf(const analysis::ScoreChange& change) {
  if (!change.factor.p) return Direction::kUntested;
  if (!change.beyond_noise()) return Direction::kWithinNoise;
  return *change.factor.value > 1 ? Direction::kRose : Direction::kFell;
}

}  // namespace

std::vector<analysis::Series> LoadScores(const Store& store, const StoredCell& stored) {
  std::vector<analysis::Series> all;
  std::map<analysis::Benchmark, size_t> places;
  for (const StoredScore& score : ReadScores(store, stored.key)) {
    const analysis::Benchmark benchmark{score.benchmark, score.unit, score.mode, score.threads};
    const auto [place, is_new] = places.try_emplace(benchmark, all.size());
    analysis::Series& series =
        is_new ? all.emplace_back(analysis::Series{benchmark}) : all[place->second];
    series.values.push_back(score.value);
    if (score.error) series.errors.push_back(*score.error);
  }
  return all;
}

std::vector<analysis::Series> LoadTimes(const Store& store, const StoredCell& stored) {
  if (!IsMeasured(stored) || stored.repeats.empty()) return {};
  analysis::Series elapsed{{kElapsedTime, "s"}};
  analysis::Series cpu{{"[CPU time]", "s"}};
  for (const StoredRepeat& repeat : ReadRepeats(store, stored.key)) {
    elapsed.values.push_back(repeat.provenance->seconds / stored.forks);
    cpu.values.push_back(repeat.provenance->cpu_seconds / stored.forks);
  }
  return {elapsed, cpu};
}

std::vector<ScoreSummary> ScoresOf(const Store& store, const StoredCell& cell) {
  return SummariseEachSeries(LoadScores(store, cell));
}

std::vector<ScoreSummary> TimesOf(const Store& store, const StoredCell& cell) {
  return SummariseEachSeries(LoadTimes(store, cell));
}

ScoreComparison CompareScoresAndTimes(CellInStore first, CellInStore second) {
  const auto load = [&](CellInStore side) {
    std::vector<analysis::Series> all = LoadScores(side.store, side.cell);
    if (IsMeasured(first.cell) && IsMeasured(second.cell) &&
        RunTimeShowsSpeed(WorkloadKindOf(side.cell.recipe->project().workload()))) {
      std::ranges::move(LoadTimes(side.store, side.cell), std::back_inserter(all));
    }
    return all;
  };
  const double drift =
      DriftBetween(DescribeCell(first.store, first.cell), DescribeCell(second.store, second.cell));
  analysis::ScoreChanges changes = CompareScores(load(first), load(second), drift);
  const bool tests_differ = !DifferenceOf(TestOutcomesOf(first.store, first.cell),
                                          TestOutcomesOf(second.store, second.cell))
                                 .empty();
  ScoreComparison comparison{.unmatched = std::move(changes.unmatched)};
  for (analysis::ScoreChange& change : changes.common) {
    if (tests_differ) {
      const analysis::Undefined why{analysis::kTestsDiffer};
      change.factor = {why, why, why};
    }
    comparison.common.push_back({SummariseSeries(change.before), SummariseSeries(change.after),
                                 change.factor, DirectionOf(change)});
  }
  return comparison;
}

}  // namespace hotgrid
