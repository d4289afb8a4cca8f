#include "coordinator/output/tables/statistics_tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "common/text.h"
#include "coordinator/output/tables/cell_tables.h"
#include "coordinator/output/tables/pair_tables.h"
#include "coordinator/output/tables/statistic_rows.h"
#include "coordinator/output/tables/values.h"

namespace hotgrid {
namespace {

Table NoiseTable(const std::vector<CellStatistics>& cells) {
  Table table{
      .columns = {{"cell"}, {"repeats"}, {"what happened"}},
      .title = "Disturbed repeats",
      .notes = {"They count in every figure above. The store's view `noise` has the details."}};
  for (const CellStatistics& cell : cells) {
    const auto& repeats = cell.disturbed_repeats;
    if (!repeats || repeats->empty()) continue;
    table.rows.push_back({cell.name.Text(), repeats->size(), DescribeDisturbance(*repeats)});
  }
  return table;
}

Table CollectionTable(const std::vector<CellStatistics>& cells) {
  Table table{.columns = {{"cell"},
                          {"collections", TwoDecimals},
                          {"paused", ThreeDecimals},
                          {"longest pause", ThreeDecimals}},
              .title = "Garbage collections",
              .notes = {"collections, paused: in a repeat, on average. Times are in seconds."}};
  for (const CellStatistics& cell : cells) {
    if (!cell.collections) continue;
    const CollectionSummary& summary = *cell.collections;
    table.rows.push_back({cell.name.Text(), summary.per_repeat, summary.pause_seconds_per_repeat,
                          summary.longest_pause_seconds});
  }
  return table;
}

Table TestsFoundTable(const std::vector<CellStatistics>& cells) {
  Table table{
      .columns = {{"cell"},
                  {"methods"},
                  {"true tests"},
                  {"found", Percent},
                  {"in one repeat", Percent},
                  {"for the median method", Percent}},
      .title = "The part of the true tests that sampling found",
      .notes = {
          "methods: those in a list that a test calls. true tests: the pairs of such a method and "
          "a test that calls it, from the counting run. found: the pairs that any repeat has."}};
  for (const CellStatistics& cell : cells) {
    if (!cell.tests_found || !*cell.tests_found) continue;
    const analysis::TestsFound& found = **cell.tests_found;
    table.rows.push_back({cell.name.Text(), found.methods, found.pairs, found.pooled,
                          found.per_repeat, found.median});
  }
  return table;
}

}  // namespace

std::vector<Table> StatisticsTables(const Statistics& statistics,
                                    const analysis::Settings& settings) {
  Consistencies cells;
  bool has_waits = false;
  for (const CellStatistics& cell : statistics.cells) {
    cells.push_back(cell.consistency);
    has_waits |= cell.name.metric > Metric::kMemory;
  }
  std::vector<PairStatistics> same_metric;
  std::vector<PairStatistics> across_metrics;
  for (const PairStatistics& pair : statistics.pairs) {
    (pair.agreement.same_metric ? same_metric : across_metrics).push_back(pair);
  }
  constexpr std::string_view kSameMetric = "Agreement between profilers and JDKs";
  const std::string_view across = has_waits ? "One metric against another" : "CPU against memory";
  std::vector<Table> tables = {VerdictTable(cells),
                               PrecisionTable(cells, settings.precision),
                               AppearanceTable(cells),
                               WithinTable(cells, settings.persistence),
                               SamplingTable(cells),
                               BetweenTable(kSameMetric, same_metric, settings.persistence),
                               SpearmanTable(kSameMetric, same_metric),
                               CallingTestsTable(cells),
                               TestsFoundTable(statistics.cells),
                               BetweenTable(across, across_metrics, settings.persistence),
                               SpearmanTable(across, across_metrics),
                               CollectionTable(statistics.cells),
                               NoiseTable(statistics.cells)};
  std::erase_if(tables, [](const Table& table) { return table.rows.empty(); });
  return tables;
}

Table StatisticsInBrief(const Statistics& statistics) {
  Consistencies cells;
  for (const CellStatistics& cell : statistics.cells | std::views::take(kRowsForPeople)) {
    cells.push_back(cell.consistency);
  }
  Table table = BriefVerdictTable(cells);
  if (const size_t hidden = statistics.cells.size() - cells.size()) {
    table.notes.push_back(
        fmt::format("{} not shown; name a project to see its cells.", Count(hidden, "cell")));
  }
  table.notes.emplace_back("`hotgrid stats --all` has every table.");
  return table;
}

Table StatisticsAsRows(const Statistics& statistics) {
  Table table = EmptyStatistics();
  for (const CellStatistics& cell : statistics.cells) AddStatistics(cell.consistency, table);
  for (const CellStatistics& cell : statistics.cells) {
    if (!cell.disturbed_repeats) continue;
    StatisticRows rows(table, cell.name.Text());
    rows.AddCount("disturbed_repeats", cell.disturbed_repeats->size(),
                  DescribeDisturbance(*cell.disturbed_repeats));
  }
  for (const CellStatistics& cell : statistics.cells) {
    if (!cell.collections) continue;
    StatisticRows rows(table, cell.name.Text());
    rows.Add("collections_per_repeat", cell.collections->per_repeat);
    rows.Add("pause_seconds_per_repeat", cell.collections->pause_seconds_per_repeat);
    rows.Add("longest_pause_seconds", cell.collections->longest_pause_seconds);
  }
  for (const CellStatistics& cell : statistics.cells) {
    if (!cell.tests_found) continue;
    using analysis::TestsFound;
    StatisticRows rows(table, cell.name.Text());
    rows.In(analysis::MethodSet::kUnion);
    rows.Add("true_tests_found", cell.tests_found->Part(&TestsFound::pooled));
    rows.Add("true_tests_found_per_repeat", cell.tests_found->Part(&TestsFound::per_repeat));
    rows.Add("true_tests_found_median", cell.tests_found->Part(&TestsFound::median));
  }
  for (const PairStatistics& pair : statistics.pairs) AddStatistics(pair.agreement, table);
  return table;
}

std::string DescribeDisturbance(const std::vector<DisturbedRepeat>& repeats) {
  constexpr size_t kMostListed = 10;
  std::map<std::string, std::vector<std::string>> numbers;
  for (const DisturbedRepeat& repeat : repeats) {
    numbers[repeat.causes].push_back(std::to_string(repeat.number));
  }
  std::vector<std::string> parts;
  for (auto& [causes, list] : numbers) {
    const size_t count = list.size();
    list.resize(std::min(count, kMostListed));
    parts.push_back(
        fmt::format("{} disturbed repeat{} {}{}", causes, count == 1 ? "" : "s", Join(list, ", "),
                    count > kMostListed ? fmt::format(" and {} more", count - kMostListed) : ""));
  }
  return Join(parts, "; ");
}

}  // namespace hotgrid
