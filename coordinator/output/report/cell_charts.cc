#include "coordinator/output/report/cell_charts.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>

#include "common/text.h"
#include "coordinator/output/report/labels.h"
#include "coordinator/output/tables/units.h"
#include "coordinator/output/tables/values.h"

namespace hotgrid::report {
namespace {

using analysis::Interval;
using analysis::MethodSet;
using analysis::MethodShare;

template <typename Item>
std::span<const Item> FirstOf(const std::vector<Item>& items, size_t most) {
  return {items.data(), std::min(most, items.size())};
}

// As in "the first 100 of 250 repeats", or "all 5 repeats".
std::string PartOf(size_t shown, size_t all, std::string_view which, std::string_view noun) {
  if (shown >= all) return (all == 1 ? "the " : "all ") + Count(all, noun);
  return fmt::format("the {} {} of {}", which, shown, Count(all, noun));
}

// Goes through the repeats in order, so its methods come in the order in which they first appear.
Table RankTable(std::span<const analysis::Repeat> repeats, const analysis::Names& names,
                std::span<const MethodShare> methods) {
  std::map<uint32_t, uint64_t> places;
  for (const MethodShare& method : methods) places.emplace(method.method, places.size() + 1);
  Table table{{{"repeat"}, {"method"}, {"rank"}, {"pooled rank"}}};
  for (const analysis::Repeat& repeat : repeats) {
    uint64_t rank = 0;
    for (const analysis::Entry& entry : repeat.entries) {
      ++rank;
      if (const auto place = places.find(entry.method); place != places.end()) {
        table.rows.push_back(
            {static_cast<uint64_t>(repeat.number), names[entry.method], rank, place->second});
      }
    }
  }
  return WithLabels(std::move(table));
}

void AddTestRows(const std::string& method, const CellDetails::TestHistogram& tests, Table& table) {
  uint64_t repeats = 0;
  for (const uint64_t count : tests) table.rows.push_back({method, ++repeats, count});
}

}  // namespace

Chart ShareChart(const CellDetails& details) {
  const analysis::Cell& cell = details.lists;
  const std::vector<MethodShare>& shares = details.shares;
  constexpr size_t kMethods = 12;
  Table table{{{"method"}, {"share"}, {"mean share"}, {"low"}, {"high"}}};
  for (const MethodShare& method : FirstOf(shares, kMethods)) {
    table.rows.push_back({cell.methods[method.method], ValueOf(method.share), ValueOf(method.mean),
                          ValueOf(method.interval.Part(&Interval::low)),
                          ValueOf(method.interval.Part(&Interval::high))});
  }
  return {
      "shares", "shares", "The hottest methods",
      fmt::format(
          "A bar is a method's share of the {} that went to a method, in all repeats together.{}",
          WeightInWords(static_cast<double>(details.total_weight), cell.unit),
          cell.repeats.size() > 1 ? " A line is the 95% interval of its mean share in a repeat."
                                  : ""),
      WithLabels(std::move(table))};
}

Chart AppearanceChart(const analysis::Consistency& cell) {
  Table table{{{"repeats"}, {"methods"}}};
  for (const uint64_t methods : cell.appearances)
    table.rows.push_back({table.rows.size() + 1, methods});
  return {
      "appearances", "appearances", "Appearances",
      fmt::format("Of {}, {} appear in every repeat and {} in at least half.",
                  Count(cell.In(MethodSet::kUnion).methods, "method"),
                  cell.In(MethodSet::kIntersection).methods, cell.In(MethodSet::kMedian).methods),
      std::move(table)};
}

std::optional<Chart> OverlapChart(const CellDetails& details,
                                  const analysis::Consistency& summary) {
  const analysis::Figure& median = summary.In(MethodSet::kUnion).wrbo.median;
  if (!median) return std::nullopt;
  Table table{{{"from"}, {"to"}, {"pairs"}, {"median"}, {"baseline"}}};
  for (const auto& [from, to, pairs] : details.overlap_histogram) {
    table.rows.push_back({from, to, pairs, *median, ValueOf(summary.baseline)});
  }
  const std::string baseline =
      summary.baseline
          ? fmt::format("The dashed one is what sampling alone would give, {:.3f}.",
                        *summary.baseline)
          : fmt::format("The sampling baseline is undefined: {}.", summary.baseline.reason());
  return Chart{"overlaps", "overlaps", "Overlap of repeats",
               fmt::format("The WRBO of {}{} of repeats. The solid line is the median, {:.3f}. {}",
                           summary.pairs().is_sample() ? "a seeded sample of " : "",
                           Count(details.repeat_pairs, "pair"), *median, baseline),
               std::move(table)};
}

std::optional<Chart> SubsamplingChart(const analysis::Consistency& cell) {
  if (!cell.subsampling) return std::nullopt;
  std::vector<analysis::SamplingPoint> points = {{10, cell.baseline_at_ten_times},
                                                 {1, cell.baseline}};
  points.insert(points.end(), cell.subsampling->begin(), cell.subsampling->end());
  Table table{{{"samples"}, {"factor"}, {"WRBO"}, {"observed"}}};
  for (const auto& [factor, overlap] : points) {
    if (!overlap) continue;
    table.rows.push_back({factor * cell.samples_per_repeat, factor, *overlap,
                          factor == 1 ? ValueOf(cell.In(MethodSet::kUnion).wrbo.median) : Value()});
  }
  const std::string note = RedrawnNote(cell);
  return Chart{"subsampling", "subsampling", "Samples needed",
               "The median WRBO of repeats of each size, redrawn from the pooled samples. From the "
               "dashed line a ranking is stable. If the diamond, which is the observed one, is "
               "well below the curve, the runs themselves differ." +
                   (note.empty() ? "" : fmt::format(" The curve is {}.", note)),
               std::move(table)};
}

Choice RankCharts(const CellDetails& details) {
  const analysis::Cell& cell = details.lists;
  const std::vector<MethodShare>& shares = details.shares;
  constexpr size_t kLabelled = 20;
  // More would be thinner than a pixel.
  constexpr size_t kMostMethods = 500;
  constexpr size_t kMostRepeats = 100;
  const auto repeats = FirstOf(cell.repeats, kMostRepeats);
  const auto chart = [&](const char* kind, size_t methods, const char* order, std::string label) {
    return Chart{.id = kind,
                 .kind = kind,
                 .title = "Ranks over the repeats",
                 .caption = fmt::format(
                     "Rows are {}, {}. Columns are {}. White is a repeat that lacks the method.",
                     PartOf(methods, shares.size(), "hottest", "method"), order,
                     PartOf(kMostRepeats, cell.repeats.size(), "first", "repeat")),
                 .data = RankTable(repeats, cell.methods, FirstOf(shares, methods)),
                 .label = std::move(label)};
  };
  Choice choice{{chart("ranks", kLabelled, "hottest first", "The hottest")}};
  if (shares.size() > kLabelled) {
    choice.charts.push_back(
        chart("all-ranks", kMostMethods, "in the order in which they first appear", "All methods"));
  }
  return choice;
}

std::vector<Chart> CallingTestCharts(const CellDetails& details) {
  const analysis::Cell& cell = details.lists;
  const std::vector<MethodShare>& shares = details.shares;
  constexpr size_t kMethods = 20;
  const auto& by_method = details.test_histograms;
  if (by_method.empty()) return {};

  Table together{{{"method"}, {"repeats"}, {"tests"}}};
  Table apart = together;
  AddTestRows("(all)", details.pooled_test_histogram, together);
  size_t shown = 0;
  for (const MethodShare& method : shares) {
    if (const auto found = by_method.find(method.method);
        found != by_method.end() && shown++ < kMethods) {
      AddTestRows(cell.methods[method.method], found->second, apart);
    }
  }
  return {
      {"tests", "tests", "How often a test is seen calling a method",
       "Each test counts once for each method that it calls, among the methods of every repeat. "
       "A test on the left would be missed by most single runs.",
       std::move(together)},
      {"tests-by-method", "tests-by-method", "Calling tests, method by method",
       fmt::format("For {} that are in every repeat and have a test.",
                   PartOf(kMethods, by_method.size(), "hottest", "method")),
       WithLabels(std::move(apart))}};
}

}  // namespace hotgrid::report
