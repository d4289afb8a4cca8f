#include "coordinator/results/cell_summary.h"

#include <algorithm>
#include <functional>

#include "coordinator/analysis/descriptive.h"
#include "coordinator/analysis/verdict.h"

namespace hotgrid {
namespace {

std::vector<std::vector<CellDetails::CallingTest>> TestsByMethod(const analysis::Cell& cell) {
  std::vector<std::map<uint32_t, size_t>> counts(cell.methods.size());
  for (const analysis::Repeat& repeat : cell.repeats) {
    for (const analysis::Entry& entry : repeat.entries) {
      for (const uint32_t test : entry.tests) ++counts[entry.method][test];
    }
  }
  std::vector<std::vector<CellDetails::CallingTest>> all;
  for (const auto& by_test : counts) {
    std::vector<CellDetails::CallingTest>& tests = all.emplace_back();
    for (const auto& [test, repeats] : by_test) tests.push_back({test, repeats});
    std::ranges::stable_sort(tests, std::greater(), &CellDetails::CallingTest::repeats);
  }
  return all;
}

void AddTestHistograms(const std::vector<analysis::CallingTests>& methods, CellDetails& details) {
  const size_t repeats = details.lists.repeats.size();
  details.pooled_test_histogram.resize(repeats);
  for (const analysis::CallingTests& tests : methods) {
    if (tests.appearances.empty()) continue;
    CellDetails::TestHistogram& histogram = details.test_histograms[tests.method];
    histogram.resize(repeats);
    for (const double seen : tests.appearances) {
      ++histogram[static_cast<size_t>(seen) - 1];
      ++details.pooled_test_histogram[static_cast<size_t>(seen) - 1];
    }
  }
}

std::vector<CellDetails::OverlapBin> OverlapHistogram(const std::vector<double>& overlaps) {
  constexpr size_t kBins = 50;
  std::map<size_t, uint64_t> counts;
  for (const double overlap : overlaps) {
    ++counts[std::min(static_cast<size_t>(overlap * kBins), kBins - 1)];
  }
  std::vector<CellDetails::OverlapBin> bins;
  for (const auto& [bin, pairs] : counts) {
    bins.push_back({static_cast<double>(bin) / kBins, static_cast<double>(bin + 1) / kBins, pairs});
  }
  return bins;
}

std::optional<FiveNumberSummary> SummariseOverlaps(const std::vector<double>& overlaps) {
  if (overlaps.empty()) return std::nullopt;
  // Each pair counts in both orders, as it does for the IQR of `stats`.
  std::vector<double> ordered = overlaps;
  ordered.insert(ordered.end(), overlaps.begin(), overlaps.end());
  FiveNumberSummary numbers = {0.0, 0.25, 0.5, 0.75, 1.0};
  for (double& number : numbers) number = analysis::Quantile(ordered, number);
  return numbers;
}

}  // namespace

CellSummary SummariseCell(const Store& store, const StoredCell& cell, CellStatus status) {
  return {cell, std::move(status), ProblemsOf(store, cell), ScoresOf(store, cell),
          TimesOf(store, cell)};
}

CellDetails AnalyseCell(const analysis::Side& side, const analysis::Consistency& consistency,
                        const PooledStacks& stacks, double persistence, size_t flame_frames,
                        CellSummary& summary) {
  const analysis::Cell& lists = *side.cell;
  CellDetails details{.lists = lists,
                      .total_weight = lists.Total().weight,
                      .shares = PooledShares(lists),
                      .calling_tests = TestsByMethod(lists),
                      .flames = FlameGraphsOf({lists, stacks}, flame_frames)};
  AddTestHistograms(side.calling_tests, details);
  for (size_t set = 0; set < analysis::kMethodSets.size(); ++set) {
    const std::vector<double> overlaps =
        ValuesOf(OverlapsWithin(side.lists[set], analysis::Measure::kWrbo, persistence));
    summary.overlaps[set] = SummariseOverlaps(overlaps);
    if (analysis::kMethodSets[set] != analysis::MethodSet::kUnion) continue;
    details.overlap_histogram = OverlapHistogram(overlaps);
    details.repeat_pairs = overlaps.size();
  }

  summary.consistency = consistency;
  summary.is_recommended = IsRecommended(consistency);
  summary.hottest = HottestOf(lists, details.shares);
  return details;
}

}  // namespace hotgrid
