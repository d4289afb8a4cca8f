#include "coordinator/output/report/cell_chapter.h"

#include <fmt/core.h>

#include "common/text.h"
#include "coordinator/analysis/verdict.h"
#include "coordinator/output/report/cell_charts.h"
#include "coordinator/output/report/cell_tiles.h"
#include "coordinator/output/report/flame_charts.h"
#include "coordinator/output/report/method_listing.h"
#include "coordinator/output/report/provenance.h"
#include "coordinator/output/tables/advice.h"
#include "coordinator/output/tables/cell_tables.h"
#include "coordinator/output/tables/score_tables.h"
#include "coordinator/output/tables/units.h"
#include "coordinator/output/tables/values.h"
#include "coordinator/output/text/answers.h"
#include "coordinator/output/text/calls_text.h"
#include "coordinator/output/text/cell_warnings.h"

namespace hotgrid::report {
namespace {

using analysis::Consistency;

Finding FindingOnVerdict(const CellSummary& summary) {
  const Consistency& cell = summary.consistency.value();
  if (!cell.verdict) {
    return {ToneOfVerdict(summary), fmt::format("There is no verdict: {}.", cell.verdict.reason()),
            AsSentence(AdviceOn(cell))};
  }
  return {ToneOfVerdict(summary),
          AsSentence(fmt::format("{}: {}", NameOf(*cell.verdict), AdviceOn(cell))),
          fmt::format("{} {}", AsSentence(MeaningOf(*cell.verdict)), CaveatOnDispersion(cell))};
}

Finding AnswerOn(const CellSummary& summary) {
  return {ToneOfVerdict(summary), DescribeHottest(summary.hottest),
          DescribeTrust(summary.consistency.value())};
}

// Says why the graph's numbers are not those of the list.
Finding FindingOnFlames(const CellSummary& summary, const CellDetails& details) {
  if (details.shares.empty() || details.flames.front().is_from_lists) return AnswerOn(summary);
  return {
      ToneOfVerdict(summary), DescribeHottest(summary.hottest),
      fmt::format("The list divides up the {} that went to a method, and each graph says below it "
                  "what it divides up. A frame's width includes all that it calls, and a method "
                  "may have several frames, which a search adds up.",
                  WeightInWords(static_cast<double>(details.total_weight), details.lists.unit))};
}

Headlines HeadlinesOf(const Consistency& cell) {
  const auto& all = cell.In(analysis::MethodSet::kUnion);
  Headlines headlines{{{std::to_string(cell.repeats), "repeats"},
                       {Whole(cell.samples_per_repeat),
                        cell.may_count_bytes ? "counts in a repeat" : "samples in a repeat"},
                       {std::to_string(all.methods), "methods"}}};
  if (all.wrbo.median) headlines.items.push_back({ThreeDecimals(*all.wrbo.median), "median WRBO"});
  if (cell.precision) {
    headlines.items.push_back({"±" + Percent(cell.precision->margin), "margin of the top ten"});
  }
  if (cell.bias.cpu_seen)
    headlines.items.push_back({Percent(*cell.bias.cpu_seen), "of the CPU time seen"});
  if (const analysis::TestOutcomes& tests = cell.outcomes; !tests.run.empty()) {
    headlines.items.push_back({std::to_string(tests.run.size()),
                               fmt::format("tests: {} failed, {} more left out",
                                           tests.failed.size(), tests.left_out.size())});
  }
  return headlines;
}

Finding FindingOnTests(const Consistency& cell) {
  if (!cell.tests) return {.text = AsSentence(cell.tests.reason())};
  return {.text = fmt::format(
              "Sampling finds the same tests in nearly every repeat for {} of the {} that "
              "all repeats list.",
              cell.tests->patterns.front(),
              Count(cell.In(analysis::MethodSet::kIntersection).methods, "method")),
          .advice = "For the other methods, do not rely on the tests of a single repeat."};
}

View ConsistencyView(const CellSummary& summary, const CellDetails& details,
                     const analysis::Settings& settings) {
  const Consistency& cell = summary.consistency.value();
  View view{"consistency", "Consistency", {FindingOnVerdict(summary)}};
  for (const std::optional<Chart>& chart : {OverlapChart(details, cell), SubsamplingChart(cell),
                                            std::optional(AppearanceChart(cell))}) {
    if (chart) view.blocks.emplace_back(*chart);
  }
  view.blocks.emplace_back(RankCharts(details));
  for (Table table : {WithinTable({cell}, settings.persistence), SamplingTable({cell}),
                      PrecisionTable({cell}, settings.precision)}) {
    if (!table.rows.empty()) view.blocks.emplace_back(Listing{std::move(table)});
  }
  return view;
}

// `front` has the blocks that come before the methods.
std::vector<View> ViewsOfLists(View front, const CellSummary& summary, const CellDetails& details,
                               const analysis::Settings& settings) {
  const Consistency& cell = summary.consistency.value();
  const bool has_methods = !details.shares.empty();
  front.blocks.emplace(front.blocks.begin(), AnswerOn(summary));
  front.blocks.emplace_back(HeadlinesOf(cell));
  if (has_methods) {
    if (const auto main = details.main_tests.OfList()) {
      front.blocks.emplace_back(
          Finding{Tone::kDoubtful, DescribeMainTest(*main, "the whole list"), kAdviceOnMainTest});
    }
    front.blocks.insert(front.blocks.end(), {ShareChart(details), MethodListing(details)});
  }
  std::vector<View> views = {std::move(front)};
  if (std::optional<Choice> flames = FlameCharts(details.flames)) {
    views.push_back(
        {"flame", "Flame graph", {FindingOnFlames(summary, details), std::move(*flames)}});
  }
  if (!has_methods) return views;
  views.push_back(ConsistencyView(summary, details, settings));
  if (const std::vector<Chart> charts = CallingTestCharts(details); !charts.empty()) {
    views.push_back({"tests", "Calling tests", {FindingOnTests(cell)}});
    views.back().blocks.insert(views.back().blocks.end(), charts.begin(), charts.end());
    views.back().blocks.emplace_back(Listing{CallingTestsTable({cell})});
  }
  return views;
}

Table ScoreTable(const CellSummary& summary) {
  const CellName& name = summary.cell.name;
  Table table = EmptyScoreTable();
  table.title = "Scores and times";
  AddScoreRows(name, summary.scores, table);
  AddScoreRows(name, summary.times, table);
  // A column that is blank, or only names the cell, says nothing here.
  DropColumnsWhereAll(table, [&](const Value& value) {
    const auto* text = std::get_if<std::string>(&value);
    return text != nullptr ? text->empty() || *text == name.Text()
                           : holds_alternative<std::monostate>(value);
  });
  return table;
}

std::string SubtitleOf(const StoredCell& cell) {
  if (cell.repeats.empty()) return "No repeat yet";
  return fmt::format("{}, {}{}", Count(cell.repeats.size(), "repeat"),
                     IsMeasured(cell) ? "measured" : "imported",
                     IsUnprofiled(cell) ? " without a profiler" : "");
}

}  // namespace

Chapter CellChapter(const Store& store, const CellSummary& summary, const CellDetails* details,
                    const analysis::Settings& settings) {
  const StoredCell& cell = summary.cell;
  Chapter chapter{CellChapterId(cell.name), cell.name.Text(), SubtitleOf(cell),
                  BreadcrumbsTo(cell.name.project)};
  View front{"summary", details != nullptr ? "Hot methods" : "Summary"};
  if (const std::optional<Finding> state = FindingOnState(summary))
    front.blocks.emplace_back(*state);
  chapter.warnings = DescribeProblems(summary.problems);
  if (details != nullptr) {
    chapter.views = ViewsOfLists(std::move(front), summary, *details, settings);
  } else {
    std::vector<ScoreOfCell> scores;
    for (const ScoreSummary& score : summary.scores.empty() ? summary.times : summary.scores) {
      scores.push_back({cell.name, score});
    }
    if (!scores.empty())
      front.blocks.emplace(front.blocks.begin(), Finding{.text = DescribeScores(scores)});
    chapter.views = {std::move(front)};
  }
  chapter.views.front().AddTable(ScoreTable(summary));
  chapter.views.push_back(ProvenanceView(store, cell));
  return chapter;
}

}  // namespace hotgrid::report
