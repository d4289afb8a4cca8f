#include "coordinator/output/tables/cell_tables.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "coordinator/analysis/verdict.h"
#include "coordinator/output/tables/advice.h"
#include "coordinator/output/tables/values.h"

namespace hotgrid {

using analysis::Consistency;
using analysis::MethodSet;

namespace {

Value VerdictOn(const Consistency& cell) {
  if (!cell.verdict) return NotDefined{cell.verdict.reason()};
  return std::string(NameOf(*cell.verdict));
}

}  // namespace

Table VerdictTable(const Consistencies& cells) {
  Table table{.columns = {{"cell"},
                          {"repeats"},
                          {"samples", Whole},
                          {"WRBO", ThreeDecimals},
                          {"verdict"},
                          {"CPU seen", TwoDecimals},
                          {"biased"},
                          {"what to do"}},
              .title = "Verdicts"};
  std::set<analysis::Verdict> verdicts;
  for (const Consistency& cell : cells) {
    if (cell.verdict) verdicts.insert(*cell.verdict);
    table.rows.push_back({cell.cell, cell.repeats, cell.samples_per_repeat,
                          ValueOf(cell.In(MethodSet::kUnion).wrbo.median), VerdictOn(cell),
                          ValueOf(cell.bias.cpu_seen), YesOrNo(cell.bias.verdict), AdviceOn(cell)});
  }
  table.notes = {
      "samples: in a repeat, on average. WRBO: the median overlap of two repeats' rankings, from 0 "
      "to 1. The verdict says only whether repeats agree.",
      "CPU seen: the time that the samples stand for, over that of the program's threads; 1 is "
      "right. biased: whether the profiler misplaces shares, however well its repeats agree."};
  for (const Consistency& cell : cells) {
    if (cell.bias.is_biased())
      table.notes.push_back(fmt::format("{} is biased: {}.", cell.cell, cell.bias.cause));
    NoteSample("WRBO of " + cell.cell, cell.pairs(), table);
  }
  for (const analysis::Verdict verdict : verdicts) {
    table.notes.push_back(fmt::format("{}: {}", NameOf(verdict), MeaningOf(verdict)));
  }
  return table;
}

Table BriefVerdictTable(const Consistencies& cells) {
  Table table{.columns = {{"cell"}, {"WRBO", ThreeDecimals}, {"verdict"}, {"what to do"}},
              .notes = {"WRBO: the median overlap of two repeats' rankings, from 0 to 1."}};
  for (const Consistency& cell : cells) {
    table.rows.push_back({cell.cell, ValueOf(cell.In(MethodSet::kUnion).wrbo.median),
                          cell.bias.is_biased() ? "biased" : VerdictOn(cell), AdviceOn(cell)});
    NoteSample("WRBO of " + cell.cell, cell.pairs(), table);
  }
  return table;
}

Table PrecisionTable(const Consistencies& cells, double precision) {
  Table table{.columns = {{"cell"},
                          {"margin", Percent},
                          {"more repeats", Whole},
                          {"dispersion", TwoDecimals},
                          {"drift", TwoDecimals},
                          {"drift p", PValue}},
              .title = "Precision and noise"};
  table.notes = {
      fmt::format("margin: half the widest 95% interval among the top ten shares. more repeats: by "
                  "how many to raise \"repeats\" for a margin of {:g}%, which --precision sets.",
                  100 * precision),
      "dispersion: the variance of the top ten's counts; sampling alone gives 1. drift: the "
      "correlation of two repeats' overlap with how many turns apart they ran. A small p says that "
      "the profile changed as the repeats went on."};
  const bool measured = std::ranges::any_of(cells, &Consistency::measured);
  if (measured) {
    table.columns.push_back({"class loading", Percent});
    table.notes.emplace_back("class loading: the share of the profile that was spent on it.");
  }
  for (const Consistency& cell : cells) {
    table.rows.push_back({cell.cell, ValueOf(cell.precision.Part(&analysis::Precision::margin)),
                          ValueOf(cell.precision.Part(&analysis::Precision::more_repeats)),
                          ValueOf(cell.dispersion),
                          ValueOf(cell.drift.Part(&analysis::Drift::correlation)),
                          ValueOf(cell.drift.Part(&analysis::Drift::p))});
    if (measured) table.rows.back().push_back(ValueOf(cell.class_loading));
    NoteSample("drift of " + cell.cell, cell.pairs(), table);
  }
  for (const Consistency& cell : cells) {
    if (!cell.may_count_bytes) continue;
    table.notes.emplace_back(CaveatOnDispersion(cell));
    break;
  }
  return table;
}

Table AppearanceTable(const Consistencies& cells) {
  Table table{.columns = {{"cell"},
                          {"union"},
                          {"median"},
                          {"intersection"},
                          {"see one"},
                          {"see all", Whole},
                          {"methods in exactly 1, 2, ... repeats"}},
              .title = "Consistency within a cell: which methods appear"};
  for (const Consistency& cell : cells) {
    table.rows.push_back({cell.cell, cell.sets[0].methods, cell.sets[1].methods,
                          cell.sets[2].methods, static_cast<uint64_t>(cell.repeats_to_see_one),
                          ValueOf(cell.repeats_to_see_all),
                          fmt::format("{}", fmt::join(cell.appearances, " "))});
  }
  table.notes = {
      "union, median, intersection: the sets of methods in at least one repeat, at least half, and "
      "all.",
      "see one, see all: the repeats needed to see, at 95% confidence, one method that shows up "
      "every other time, and as many such methods as the median set has."};
  return table;
}

Table WithinTable(const Consistencies& cells, double persistence) {
  Table table{.columns = WithOverlapColumns({{"cell"}}),
              .title = "Consistency within a cell: overlap of rankings"};
  table.notes = {fmt::format(
      "The median WRBO (p = {}) of the pairs of repeats, with the lists cut down to each set. The "
      "interval is approximate below 20 repeats. tie-aware: the union's median with tied methods "
      "taken as tied.",
      persistence)};
  for (const Consistency& cell : cells) {
    table.rows.push_back(WithOverlaps({cell.cell}, cell.sets, cell.repeats));
    NoteSample(cell.cell, cell.pairs(), table);
  }
  return table;
}

Table SamplingTable(const Consistencies& cells) {
  Table table{.columns = {{"cell"},
                          {"observed", TwoDecimals},
                          {"baseline", TwoDecimals},
                          {"x10", TwoDecimals}},
              .title = "Consistency within a cell: what sampling alone would give"};
  table.notes = {
      "baseline: the median WRBO of repeats redrawn from the cell's pooled samples. Where the "
      "observed one is as high, the noise comes from having few samples. The other columns redraw "
      "ten times as many samples, or a fraction, down to one a repeat."};
  std::map<std::string, std::vector<std::string>> left_out;
  for (const Consistency& cell : cells) {
    if (!cell.subsampling) {
      left_out[cell.subsampling.reason()].push_back(cell.cell);
      continue;
    }
    table.rows.push_back({cell.cell, ValueOf(cell.In(MethodSet::kUnion).wrbo.median),
                          ValueOf(cell.baseline), ValueOf(cell.baseline_at_ten_times)});
    NoteSample("observed for " + cell.cell, cell.pairs(), table);
    if (const std::string note = RedrawnNote(cell); !note.empty()) {
      table.notes.push_back(fmt::format("The other columns for {}: {}.", cell.cell, note));
    }
    for (const analysis::SamplingPoint& point : *cell.subsampling) {
      table.rows.back().push_back(ValueOf(point.overlap));
      if (table.rows.size() == 1) {
        table.columns.push_back({fmt::format("1/{:.0f}", 1 / point.factor), TwoDecimals});
      }
    }
  }
  for (const auto& [reason, names] : left_out) {
    table.notes.push_back(fmt::format("Undefined for {}: {}.", fmt::join(names, ", "), reason));
  }
  return table;
}

Table CallingTestsTable(const Consistencies& cells) {
  using analysis::TestStability;
  Table table{.columns = {{"cell"},
                          {"methods"},
                          {"all in 90%", Whole},
                          {"some in all", Whole},
                          {"some in half", Whole},
                          {"none in half", Whole},
                          {"median", TwoDecimals},
                          {"IQR", TwoDecimals},
                          {"mean", TwoDecimals}},
              .title = "Stability of the tests behind each method"};
  table.notes = {
      "The methods of the intersection, by the first that holds of the tests seen calling them: "
      "all are seen in 90% of the repeats, some in all repeats, some in half, or none in half. "
      "Only the first kind has a list of tests to rely on.",
      "median, IQR, mean: of the number of repeats in which a test is seen calling a method."};
  for (const Consistency& cell : cells) {
    std::vector<Value> row = {cell.cell, cell.In(MethodSet::kIntersection).methods};
    for (size_t i = 0; i < analysis::kTestPatterns; ++i) {
      row.push_back(cell.tests ? Value(cell.tests->patterns[i]) : NotDefined{cell.tests.reason()});
    }
    for (const auto figure : {&TestStability::median, &TestStability::iqr, &TestStability::mean}) {
      row.push_back(ValueOf(cell.tests.Part(figure)));
    }
    table.rows.push_back(std::move(row));
  }
  return table;
}

}  // namespace hotgrid
