#include "coordinator/output/report/project_chapter.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.h"
#include "coordinator/output/report/cell_tiles.h"
#include "coordinator/output/report/conclusions.h"
#include "coordinator/output/tables/values.h"

namespace hotgrid::report {
namespace {

Chart AgreementChart(const Statistics& statistics) {
  using analysis::MethodSet;
  Chart chart{"agreement",
              "agreement",
              "How far the cells agree",
              "The median WRBO of one cell's repeats with another's, from 0 to 1. The diagonal "
              "sets each cell's repeats against each other.",
              {{{"cell"}, {"other"}, {"WRBO"}}}};
  const auto add = [&](const CellName& a, const CellName& b, const analysis::Figure& overlap,
                       const std::string& link) {
    chart.data.rows.push_back({a.WithoutProject(), b.WithoutProject(), ValueOf(overlap)});
    chart.links.push_back(link);
  };
  for (const CellStatistics& cell : statistics.cells) {
    add(cell.name, cell.name, cell.consistency.In(MethodSet::kUnion).wrbo.median,
        CellChapterId(cell.name));
  }
  for (const auto& [first, second, agreement] : statistics.pairs) {
    const std::string id = PairChapterId(first, second);
    const analysis::Figure& overlap = agreement.In(MethodSet::kUnion).wrbo.median;
    add(first, second, overlap, id);
    add(second, first, overlap, id);
  }
  return chart;
}

Chart SpreadChart(const std::vector<CellSummary>& cells, analysis::MethodSet set) {
  const bool has_sample = std::ranges::any_of(cells, [](const CellSummary& one) {
    return one.consistency && one.consistency->pairs().is_sample();
  });
  Chart chart{
      .id = fmt::format("spread-{}", NameOf(set)),
      .kind = "spread",
      .title = fmt::format("How far each cell agrees with itself: {}", NameOf(set)),
      .caption = fmt::format(
          "The WRBO of all pairs of repeats{}: the least, the quartiles, the median and "
          "the greatest. The union has the methods of any repeat, the median set "
          "those of at least half, and the intersection those of all.",
          has_sample
              ? fmt::format(", or above {} repeats of a seeded sample", analysis::kExactRepeats)
              : ""),
      .data =
          {{{"cell"}, {"least"}, {"lower quartile"}, {"median"}, {"upper quartile"}, {"greatest"}}},
      .label = std::string(NameOf(set))};
  for (const CellSummary& summary : cells) {
    if (!summary.consistency) continue;
    std::vector<Value> row = {summary.cell.name.WithoutProject()};
    if (const auto& overlaps = summary.overlaps.at(static_cast<size_t>(set))) {
      row.insert(row.end(), overlaps->begin(), overlaps->end());
    }
    row.resize(chart.data.columns.size());
    chart.data.rows.push_back(std::move(row));
    chart.links.push_back(CellChapterId(summary.cell.name));
  }
  return chart;
}

std::string WordOnRankings(RankingVerdict verdict) {
  switch (verdict) {
    case RankingVerdict::kAgree:
      return "alike";
    case RankingVerdict::kUnclear:
      return "unclear";
    case RankingVerdict::kUntested:
      return "untested";
    case RankingVerdict::kDisagree:
      break;
  }
  return "different";
}

void AddPairs(std::string title, const std::vector<PairSummary>& pairs, View& view) {
  Listing listing{{.columns = {{"pair"}, {"WRBO"}, {"rankings"}},
                   .title = std::move(title),
                   .notes = {fmt::format(
                       "different: the hot methods differ by more than noise, at a p of 0.05 or "
                       "less that is not corrected for the number of pairs. alike: otherwise, if "
                       "the hot methods agree or the median WRBO is {} or more.",
                       analysis::kStableOverlap)}}};
  for (const PairSummary& pair : pairs) {
    listing.table.rows.push_back({fmt::format("{} against {}", pair.first, pair.second),
                                  ValueOf(pair.overlap), WordOnRankings(pair.rankings)});
    listing.links.push_back(PairChapterId(pair.first, pair.second));
  }
  if (!pairs.empty()) view.blocks.emplace_back(std::move(listing));
}

}  // namespace

Chapter ProjectChapter(const ProjectSummary& project, const Statistics& statistics) {
  View view{"agreement", "Agreement"};
  std::ranges::move(Conclusions({&project, 1}), std::back_inserter(view.blocks));
  view.blocks.emplace_back(TilesOf(project.cells));
  if (project.pairs.size() < project.possible_pairs) {
    view.blocks.emplace_back(Finding{
        .text = fmt::format("Of the {} pairs of cells, {} are in the matrix and the tables, and {} "
                            "have a page. They are those whose names differ least.",
                            project.possible_pairs, statistics.pairs.size(), project.pairs.size()),
        .advice = "`hotgrid stats` has every pair, and `hotgrid compare` any one in full."});
  }
  if (!statistics.pairs.empty()) view.blocks.emplace_back(AgreementChart(statistics));
  const auto has_several_repeats = [](const CellStatistics& cell) {
    return cell.consistency.repeats > 1;
  };
  if (std::ranges::any_of(statistics.cells, has_several_repeats)) {
    Choice spreads;
    for (const analysis::MethodSet set : analysis::kMethodSets) {
      spreads.charts.push_back(SpreadChart(project.cells, set));
    }
    view.blocks.emplace_back(std::move(spreads));
  }

  std::vector<PairSummary> same_metric;
  std::vector<PairSummary> across;
  bool has_waits = false;
  for (const PairSummary& pair : project.pairs) {
    const Metric a = pair.first.metric;
    const Metric b = pair.second.metric;
    (a == b ? same_metric : across).push_back(pair);
    has_waits |= a != b && std::max(a, b) > Metric::kMemory;
  }
  AddPairs("Against its baseline", project.against_baseline, view);
  AddPairs("Profilers and JDKs", same_metric, view);
  AddPairs(has_waits ? "One metric against another" : "CPU against memory", across, view);
  return {ProjectChapterId(project.name),
          project.name,
          Count(project.cells.size(), "cell"),
          {{"Overview", kFrontChapter}},
          {std::move(view)}};
}

}  // namespace hotgrid::report
