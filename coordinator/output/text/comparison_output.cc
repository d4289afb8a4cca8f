#include "coordinator/output/text/comparison_output.h"

#include <fmt/core.h>

#include <algorithm>

#include "coordinator/output/tables/cell_tables.h"
#include "coordinator/output/tables/pair_tables.h"
#include "coordinator/output/tables/score_tables.h"
#include "coordinator/output/tables/values.h"
#include "coordinator/output/text/comparison_text.h"
#include "coordinator/output/text/judgement_text.h"

namespace hotgrid {
namespace {

using analysis::MethodChange;
using analysis::RankingDifference;
using analysis::WelchTest;

void AddShiftTest(const std::string& name, const analysis::Shift& shift, StatisticRows& rows) {
  rows.AddInterval(name, shift.test.Part(&WelchTest::interval));
  rows.Add(name + "_p", shift.test.Part(&WelchTest::p));
}

void AddChange(const MethodChange& method, StatisticRows& rows) {
  rows.Add("share_cell", method.share.before);
  rows.Add("share_other", method.share.after);
  rows.Add("share_change", method.share.change());
  AddShiftTest("share_change", method.share, rows);
  rows.Add("share_change_p_holm", method.share.corrected_p);
  rows.Add("weight_cell", method.weight.before);
  rows.Add("weight_other", method.weight.after);
  AddShiftTest("weight_change", method.weight, rows);
  rows.Add("weight_change_p_holm", method.weight.corrected_p);
}

// Fills the last column, which names the method or the benchmark, of the rows that lack it.
void NameNewRows(const std::string& name, Table& table) {
  for (auto row = table.rows.rbegin();
       row != table.rows.rend() && row->size() < table.columns.size(); ++row) {
    row->emplace_back(name);
  }
}

void AddComparison(const Comparison::Lists& lists, size_t limit, Table& table) {
  const ListChanges& changes = lists.changes;
  for (const analysis::Consistency& cell : lists.cells) AddStatistics(cell, table);
  AddStatistics(lists.agreement, table);

  StatisticRows rows(table, lists.agreement.cell, lists.agreement.other);
  rows.In(analysis::MethodSet::kUnion);
  const std::string sample = changes.rankings ? SampleNote(changes.rankings->pairs) : "";
  rows.Add("permutation_p", changes.rankings.Part(&RankingDifference::p), sample);
  rows.Add("permutation_least_p", changes.rankings.Part(&RankingDifference::least_p));
  rows.Add("thinned_samples", changes.rankings.Part(&RankingDifference::samples));
  rows.Add("thinned_wrbo_within_mean", changes.rankings.Part(&RankingDifference::within), sample);
  rows.Add("thinned_wrbo_between_mean", changes.rankings.Part(&RankingDifference::between), sample);
  rows.Add("total_weight_cell", changes.total.before);
  rows.Add("total_weight_other", changes.total.after);
  AddShiftTest("total_weight_change", changes.total, rows);

  NameNewRows("", table);
  if (!changes.methods) return;
  for (size_t i = 0; i < std::min(limit, changes.methods->size()); ++i) {
    AddChange((*changes.methods)[i], rows);
    NameNewRows((*changes.methods)[i].method, table);
  }
}

}  // namespace

std::vector<Table> ComparisonTables(const Comparison& comparison, const JudgedVersion* judged,
                                    double persistence, size_t limit) {
  const std::vector<std::string> caveats = DescribeCaveats(comparison.caveats);
  std::vector<std::string> lead;
  std::vector<Table> tables;
  if (judged != nullptr && comparison.lists) {
    // The cells' own times are under a profiler, and would give a second, worse answer.
    lead.push_back(DescribeVerdict(*judged) + " That is the verdict of `judge`.");
  } else if (const auto time = DescribeTimeChange(comparison.scores)) {
    lead.push_back(*time);
    tables.push_back(ScoreChangeTable(comparison.scores));
  }
  if (const auto& lists = comparison.lists) {
    lead.push_back(DescribeRankings(lists->changes));
    if (lists->changes.methods) {
      Table& changes = tables.emplace_back(ChangeTable(lists->changes, limit));
      changes.notes[0] += fmt::format(" The table has {}; --limit sets that.", changes.rows.size());
    }
    if (!comparison.calls.empty()) tables.push_back(CallChangeTable(comparison.calls, limit));
    Table& cells = tables.emplace_back(VerdictTable(lists->cells));
    cells.notes.insert(cells.notes.begin(), DescribeTotalChange(lists->changes));
    Table& agreement = tables.emplace_back(AgreementTable(lists->agreement, persistence));
    agreement.notes.insert(agreement.notes.begin(), DescribeRankingTest(lists->changes));
  }
  lead.front().insert(
      0, fmt::format("From {} to {}: ", comparison.caveats.first, comparison.caveats.second));
  lead.insert(lead.end(), caveats.begin(), caveats.end());
  tables.front().lead = std::move(lead);
  return tables;
}

Table ComparisonAsRows(const Comparison& comparison, size_t limit) {
  Table table = EmptyStatistics();
  table.columns.push_back({"method"});
  if (comparison.lists) AddComparison(*comparison.lists, limit, table);
  StatisticRows rows(table, comparison.caveats.first, comparison.caveats.second);
  for (const ScoreComparison::Change& change : comparison.scores.common) {
    AddScoreChange(change, rows);
    NameNewRows(FullNameOf(change.before.benchmark), table);
  }
  return table;
}

}  // namespace hotgrid
