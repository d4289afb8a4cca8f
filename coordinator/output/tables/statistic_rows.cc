#include "coordinator/output/tables/statistic_rows.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.h"
#include "coordinator/analysis/verdict.h"
#include "coordinator/output/tables/advice.h"
#include "coordinator/output/tables/values.h"

namespace hotgrid {
namespace {

using analysis::Consistency;
using analysis::Figure;
using analysis::Maybe;
using analysis::MethodSet;
using analysis::TestStability;
using analysis::Undefined;
using analysis::Verdict;

std::string JoinNotes(const std::string& first, const std::string& second) {
  return first.empty() || second.empty() ? first + second : first + "; " + second;
}

void AddOverlap(StatisticRows& rows, const std::string& name,
                const analysis::OverlapSummary& overlap, size_t repeats) {
  const std::string left_out =
      overlap.undefined_pairs == 0
          ? ""
          : fmt::format("without {} of empty lists", Count(overlap.undefined_pairs, "pair"));
  const std::string sample = SampleNote(overlap.pairs);
  rows.Add(name + "_median", overlap.median, JoinNotes(sample, left_out));
  rows.Add(name + "_iqr", overlap.iqr, JoinNotes(sample, left_out));
  rows.AddInterval(
      name + "_median", overlap.interval,
      JoinNotes(sample, repeats < analysis::kMinRepeatsForReliableInterval ? "approximate" : ""));
}

void AddTestAppearances(StatisticRows& rows, const std::string& name,
                        const Maybe<TestStability>& tests) {
  rows.Add(name + "_median", tests.Part(&TestStability::median));
  rows.Add(name + "_iqr", tests.Part(&TestStability::iqr));
  rows.Add(name + "_mean", tests.Part(&TestStability::mean));
}

void AddTestPatterns(StatisticRows& rows, const Maybe<TestStability>& tests) {
  constexpr std::array<std::string_view, analysis::kTestPatterns> kNames = {
      "tests_all_nearly_always", "tests_some_always", "tests_some_in_half", "tests_none_in_half"};
  for (size_t i = 0; i < kNames.size(); ++i) {
    rows.Add(kNames[i], tests ? Figure(tests->patterns[i]) : Undefined{tests.reason()});
  }
}

void AddSampling(StatisticRows& rows, const Consistency& cell) {
  const std::string note = RedrawnNote(cell);
  rows.Add("wrbo_sampling_baseline", cell.baseline, note);
  rows.Add("wrbo_at_ten_times_the_samples", cell.baseline_at_ten_times, note);
  if (!cell.subsampling) return;
  for (const analysis::SamplingPoint& point : *cell.subsampling) {
    rows.Add(fmt::format("wrbo_subsampled_{:.0f}", 1 / point.factor), point.overlap, note);
  }
}

void AddVerdict(StatisticRows& rows, const Consistency& cell) {
  rows.Add("dispersion", cell.dispersion, CaveatOnDispersion(cell));
  // "Not stable" has no row of its own, since `verify` must find a published package's values
  // again.
  for (const Verdict verdict :
       {Verdict::kStable, Verdict::kVariesBetweenRuns, Verdict::kShortOfSamples}) {
    std::string name = fmt::format("verdict_{}", NameOf(verdict));
    std::ranges::replace(name, ' ', '_');
    if (!cell.verdict) {
      rows.Add(name, Undefined{cell.verdict.reason()});
    } else if (*cell.verdict == verdict ||
               (*cell.verdict == Verdict::kNotStable && verdict == Verdict::kVariesBetweenRuns)) {
      rows.AddCount(name, 1, fmt::format("{}: {}", NameOf(*cell.verdict), AdviceOn(cell)));
    } else {
      rows.AddCount(name, 0);
    }
  }
  if (cell.bias.verdict) {
    rows.AddCount("verdict_biased", cell.bias.is_biased() ? 1 : 0, cell.bias.Explanation());
  } else {
    rows.Add("verdict_biased", Undefined{cell.bias.verdict.reason()});
  }
  const Maybe<analysis::SamplesNeeded>& needed = cell.samples_needed;
  rows.Add("samples_needed_low", needed.Part(&analysis::SamplesNeeded::more_than),
           RedrawnNote(cell));
  rows.Add("samples_needed_high",
           needed && needed->at_most
               ? Figure(*needed->at_most)
               : Undefined{needed ? "it is past ten times the pooled count" : needed.reason()},
           RedrawnNote(cell));
}

}  // namespace

Table EmptyStatistics() {
  return {{{"statistic"}, {"set"}, {"cell"}, {"other"}, {"value"}, {"note"}}};
}

void StatisticRows::AddRow(std::string_view statistic, Value value, std::string_view note) {
  table_.rows.push_back(
      {std::string(statistic), set_, cell_, other_, std::move(value), std::string(note)});
}

void StatisticRows::Add(std::string_view statistic, const Figure& figure, std::string_view note) {
  AddRow(statistic, ValueOf(figure), figure ? std::string(note) : "undefined: " + figure.reason());
}

void StatisticRows::AddCount(std::string_view statistic, uint64_t count, std::string_view note) {
  AddRow(statistic, count, note);
}

void StatisticRows::AddInterval(std::string_view statistic,
                                const Maybe<analysis::Interval>& interval, std::string_view note) {
  Add(fmt::format("{}_low", statistic), interval.Part(&analysis::Interval::low), note);
  Add(fmt::format("{}_high", statistic), interval.Part(&analysis::Interval::high), note);
}

void AddStatistics(const Consistency& cell, Table& table) {
  StatisticRows rows(table, cell.cell);
  rows.AddCount("repeats", cell.repeats);
  rows.Add("samples_per_repeat", cell.samples_per_repeat);
  rows.Add("class_loading_share", cell.class_loading);
  rows.Add("cpu_seen", cell.bias.cpu_seen);
  rows.Add("top_share_margin", cell.precision.Part(&analysis::Precision::margin));
  rows.Add("more_repeats_needed", cell.precision.Part(&analysis::Precision::more_repeats));

  for (const MethodSet set : analysis::kMethodSets) {
    rows.In(set);
    rows.AddCount("methods", cell.In(set).methods);
    AddOverlap(rows, "wrbo_within", cell.In(set).wrbo, cell.repeats);
    AddOverlap(rows, "rbo_within", cell.In(set).tie_aware, cell.repeats);
  }

  rows.In(MethodSet::kUnion);
  for (size_t k = 1; k <= cell.appearances.size(); ++k) {
    rows.AddCount(fmt::format("appearances_{}", k), cell.appearances[k - 1]);
  }
  AddSampling(rows, cell);
  AddVerdict(rows, cell);
  rows.Add("drift", cell.drift.Part(&analysis::Drift::correlation), SampleNote(cell.pairs()));
  rows.Add("drift_p", cell.drift.Part(&analysis::Drift::p), SampleNote(cell.pairs()));

  rows.In(MethodSet::kMedian);
  rows.AddCount("repeats_to_see_one", cell.repeats_to_see_one);
  rows.Add("repeats_to_see_all", cell.repeats_to_see_all);

  rows.In(MethodSet::kIntersection);
  AddTestPatterns(rows, cell.tests);
  AddTestAppearances(rows, "test_appearances", cell.tests);
}

void AddStatistics(const analysis::Agreement& pair, Table& table) {
  StatisticRows rows(table, pair.cell, pair.other);
  if (!pair.confounders.empty()) {
    rows.AddCount("confounders", pair.confounders.size(), Join(pair.confounders, "; "));
  }
  for (const MethodSet set : analysis::kMethodSets) {
    rows.In(set);
    rows.AddCount("common_methods", pair.In(set).common_methods);
    AddOverlap(rows, "wrbo_between", pair.In(set).wrbo, pair.repeats);
    AddOverlap(rows, "rbo_between", pair.In(set).tie_aware, pair.repeats);
    rows.Add("spearman", pair.In(set).spearman);
    rows.Add("spearman_p", pair.In(set).spearman_p,
             pair.In(set).spearman_exact_p ? "with so few methods, use spearman_exact_p" : "");
    rows.Add("spearman_exact_p", pair.In(set).spearman_exact_p);
  }
  rows.In(MethodSet::kIntersection);
  AddTestAppearances(rows, "cell_test_appearances", pair.tests);
  AddTestAppearances(rows, "other_test_appearances", pair.other_tests);
}

}  // namespace hotgrid
