#include "coordinator/output/report/pair_chapter.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "common/text.h"
#include "coordinator/output/report/flame_charts.h"
#include "coordinator/output/report/labels.h"
#include "coordinator/output/report/trial_blocks.h"
#include "coordinator/output/tables/pair_tables.h"
#include "coordinator/output/tables/score_tables.h"
#include "coordinator/output/tables/units.h"
#include "coordinator/output/tables/values.h"
#include "coordinator/output/text/comparison_text.h"

namespace hotgrid::report {
namespace {

using analysis::MethodSet;

// What a chart calls the two cells: their names without a project that they share.
std::pair<std::string, std::string> ShortNames(const PairSummary& pair) {
  if (pair.first.project != pair.second.project) return {pair.first.Text(), pair.second.Text()};
  return {pair.first.WithoutProject(), pair.second.WithoutProject()};
}

Chart MeanRankChart(const PairSummary& pair, const PairDetails& details, MethodSet set) {
  Table table{{{"method"}, {"first"}, {"second"}}};
  for (const auto& [method, first, second] : details.mean_ranks.at(static_cast<size_t>(set))) {
    table.rows.push_back({method, first, second});
  }
  const analysis::Figure& rho = details.agreement.In(set).spearman;
  const auto [first_name, second_name] = ShortNames(pair);
  return {fmt::format("mean-ranks-{}", NameOf(set)),
          "mean-ranks",
          fmt::format("Mean ranks: {}", NameOf(set)),
          fmt::format("{} in both cells. Spearman's rho is {}.", Count(table.rows.size(), "method"),
                      rho ? ThreeDecimals(*rho) : "undefined: " + rho.reason()),
          std::move(table),
          first_name,
          second_name};
}

// It plots the same figures as the first rows of ChangeTable.
Chart LargestChangesChart(const PairSummary& pair, const ListChanges& changes) {
  constexpr size_t kMethods = 12;
  const auto shown = changes.by_significance | std::views::take(kMethods);
  double largest = 0;
  for (const TestedChange& change : shown) {
    largest = std::max({largest, change.method.weight.before, change.method.weight.after});
  }
  const auto [unit, size] =
      changes.by_cost() ? UnitFor(largest, changes.first_unit) : ScaledUnit{"%", 0.01};
  const auto [first, second] = ShortNames(pair);
  Table table{{{"method"}, {"cell"}, {"value"}, {"unit"}, {"finding"}}};
  for (const auto& [method, direction] : shown) {
    const analysis::Shift& shift = changes.JudgedShift(method);
    const std::string finding = WordFor(direction, "more than noise", "more than noise");
    table.rows.push_back({method.method, first, shift.before / size, unit, finding});
    table.rows.push_back({method.method, second, shift.after / size, unit, finding});
  }
  const std::string what = changes.by_cost() ? "weight in one run" : "share of the list";
  return {"methods-that-moved",
          "moved",
          "The methods that moved most",
          fmt::format("Each method's mean {}, in either cell. Pale marks and a dotted line mean "
                      "that the change is within noise, or untested.",
                      what),
          WithLabels(std::move(table)),
          fmt::format("{} ({})", what, unit)};
}

std::string_view ClauseOnRankings(RankingVerdict verdict) {
  switch (verdict) {
    case RankingVerdict::kAgree:
      return "The cells rank their hot methods alike";
    case RankingVerdict::kUnclear:
      return "The data do not show whether the cells agree";
    case RankingVerdict::kUntested:
      return "Whether the cells agree could not be tested";
    case RankingVerdict::kDisagree:
      break;
  }
  return "The cells rank their methods differently";
}

Finding FindingOnRankings(const PairSummary& summary, const PairDetails& details) {
  const std::string overlap = summary.overlap
                                  ? fmt::format("their median WRBO is {:.3f}", *summary.overlap)
                                  : "their overlap is undefined: " + summary.overlap.reason();
  return {ToneOf(summary.rankings),
          fmt::format("{}; {}.", ClauseOnRankings(summary.rankings), overlap),
          DescribeRankingTest(details.changes)};
}

View ChangesView(const PairSummary& summary, const PairDetails& details, bool is_judged) {
  constexpr size_t kMinRows = 20;
  const ListChanges& changes = details.changes;
  View view{"changes",
            "What moved",
            {Finding{.text = AsSentence(DescribeChange(summary)),
                     .advice = DescribeTotalChange(changes)}}};
  if (changes.methods) {
    view.blocks.emplace_back(LargestChangesChart(summary, changes));
    view.AddTable(ChangeTable(changes, std::max(changes.changed_methods, kMinRows)));
  }
  view.AddTable(CallChangeTable(details.calls, SIZE_MAX));
  // The verdict already says how the time changed, and more truly than runs under a profiler.
  if (!is_judged) view.AddTable(ScoreChangeTable(details.scores));
  return view;
}

}  // namespace

Tone ToneOf(RankingVerdict verdict) {
  switch (verdict) {
    case RankingVerdict::kAgree:
      return Tone::kGood;
    case RankingVerdict::kUnclear:
    case RankingVerdict::kUntested:
      return Tone::kPlain;
    case RankingVerdict::kDisagree:
      break;
  }
  return Tone::kDoubtful;
}

Chapter PairChapter(const PairSummary& summary, const PairDetails& details,
                    const JudgedVersion* judged, double persistence) {
  View agreement{"agreement", "Agreement", {FindingOnRankings(summary, details)}};
  for (const MethodSet set : analysis::kMethodSets) {
    agreement.blocks.emplace_back(MeanRankChart(summary, details, set));
  }
  agreement.AddTable(AgreementTable(details.agreement, persistence));

  std::vector<View> views = {std::move(agreement),
                             ChangesView(summary, details, judged != nullptr)};
  if (std::optional<Choice> flames = DifferentialFlameCharts(details.flames)) {
    views.push_back({"flame",
                     "Differential flame graph",
                     {Finding{.text = AsSentence(DescribeChange(summary))}, std::move(*flames)}});
  }
  std::vector<std::string> caveats = DescribeCaveats(details.caveats);
  if (summary.is_imported) caveats.emplace_back(kCaveatOnImports);
  for (View& view : views) {
    // After the answer, and before the figures that they limit.
    for (const std::string& caveat : caveats | std::views::reverse) {
      view.blocks.emplace(view.blocks.begin() + 1, Finding{.text = caveat});
    }
  }

  // For two versions of a project, what changed matters most, so it comes first.
  if (summary.first.project != summary.second.project) {
    std::ranges::reverse(views);
    Finding answer = judged != nullptr
                         ? FindingOnVersion(*judged)
                         : Finding{.text = DescribeTimeChange(details.scores).value_or("")};
    answer.links.clear();
    for (View& view : views) {
      if (!answer.text.empty() && view.id != "agreement")
        view.blocks.emplace(view.blocks.begin(), answer);
    }
  }
  const auto [first, second] = ShortNames(summary);
  return {PairChapterId(summary.first, summary.second), fmt::format("{} against {}", first, second),
          fmt::format("The first cell is {}, and the second {}", summary.first, summary.second),
          BreadcrumbsTo(summary.second.project), std::move(views)};
}

}  // namespace hotgrid::report
