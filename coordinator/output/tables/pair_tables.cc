#include "coordinator/output/tables/pair_tables.h"

#include <fmt/core.h>

#include "common/text.h"
#include "coordinator/output/tables/units.h"
#include "coordinator/output/tables/values.h"

namespace hotgrid {
namespace {

using analysis::Agreement;
using analysis::MethodSet;
using analysis::SetAgreement;

// The project, and each cell's name without it.
std::vector<Value> NamesOf(const PairStatistics& pair) {
  return {pair.first.project, pair.first.WithoutProject(), pair.second.WithoutProject()};
}

std::string TestsNote(const std::string& cell,
                      const analysis::Maybe<analysis::TestStability>& tests) {
  if (!tests) return fmt::format("undefined for {} ({})", cell, tests.reason());
  return fmt::format("median {:g}, IQR {:g} and mean {:.2f} for {}", tests->median, tests->iqr,
                     tests->mean, cell);
}

std::string Points(double change) { return fmt::format("{:+.1f}", 100 * change); }

NumericText BeforeAndAfter(const analysis::Shift& shift, const ShowNumber& first,
                           const ShowNumber& second) {
  return {fmt::format("{} to {}", first(shift.before), second(shift.after)), shift.before};
}

struct ChangeWording {
  const char* title;
  const char* up;
  const char* down;
  ShowNumber show;
  ShowNumber show_change;
  const char* legend;
};

ChangeWording WordingOf(const ListChanges& changes) {
  if (!changes.by_cost()) {
    return {"Methods whose shares differ",
            "larger share",
            "smaller share",
            Percent,
            Points,
            "first, second: the mean share in each cell, since their costs cannot be compared. "
            "change: in points, so when one share shrinks, the others grow. weight: in one run of "
            "the workload."};
  }
  const ShowNumber show = WeightsIn(changes.first_unit);
  return {"Methods that rose or fell",
          "rose",
          "fell",
          show,
          [show](double change) { return (change < 0 ? "" : "+") + show(change); },
          "first, second: the method's own weight in one run of the workload, on average."};
}

}  // namespace

Table BetweenTable(std::string_view topic, const std::vector<PairStatistics>& pairs,
                   double persistence) {
  Table table{.columns = WithOverlapColumns({{"project"}, {"cell"}, {"other"}}),
              .title = fmt::format("{}: overlap of rankings", topic)};
  table.notes = {fmt::format(
      "The median WRBO (p = {}) of each repeat of one cell with each of the other, with the lists "
      "cut down to their own cell's set. The interval is approximate below 20 repeats. "
      "tie-aware: the union's median with tied methods taken as tied.",
      persistence)};
  for (const PairStatistics& pair : pairs) {
    const Agreement& agreement = pair.agreement;
    table.rows.push_back(WithOverlaps(NamesOf(pair), agreement.sets, agreement.repeats));
    NoteSample(fmt::format("{} against {}", agreement.cell, agreement.other), agreement.pairs(),
               table);
    if (const auto notice =
            ConfounderNotice(agreement.cell, agreement.other, agreement.confounders)) {
      table.notes.push_back(*notice);
    }
  }
  return table;
}

Table SpearmanTable(std::string_view topic, const std::vector<PairStatistics>& pairs) {
  Table table{.columns = {{"project"}, {"cell"}, {"other"}},
              .title = fmt::format("{}: correlation of mean ranks", topic)};
  for (const MethodSet set : analysis::kMethodSets) {
    table.columns.insert(table.columns.end(), {{std::string(NameOf(set))}, {"rho"}, {"p", PValue}});
  }
  table.notes = {
      "For each set: the number of methods that both cells have in it, and Spearman's rho of their "
      "mean ranks with its two-sided p."};
  for (const PairStatistics& pair : pairs) {
    std::vector<Value>& row = table.rows.emplace_back(NamesOf(pair));
    for (const SetAgreement& set : pair.agreement.sets) {
      row.insert(row.end(),
                 {set.common_methods, ValueOf(set.spearman), ValueOf(set.BestSpearmanP())});
    }
  }
  return table;
}

Table AgreementTable(const Agreement& pair, double persistence) {
  Table table{.columns = {{"set"},
                          {"common methods"},
                          {"WRBO"},
                          {"IQR"},
                          {"95% interval"},
                          {"tie-aware"},
                          {"Spearman"},
                          {"p", PValue}},
              .title = "Agreement of the rankings"};
  for (const MethodSet name : analysis::kMethodSets) {
    const SetAgreement& set = pair.In(name);
    table.rows.push_back({std::string(NameOf(name)), set.common_methods, ValueOf(set.wrbo.median),
                          ValueOf(set.wrbo.iqr), OverlapRange(set.wrbo, pair.repeats),
                          ValueOf(set.tie_aware.median), ValueOf(set.spearman),
                          ValueOf(set.BestSpearmanP())});
  }
  table.notes = {
      fmt::format("WRBO (p = {}): the median over each repeat of one cell with each of the other.",
                  persistence),
      fmt::format("Repeats in which a test is seen calling a method of both intersections: {}; {}.",
                  TestsNote(pair.cell, pair.tests), TestsNote(pair.other, pair.other_tests))};
  NoteSample("WRBO, IQR, interval, tie-aware", pair.pairs(), table);
  return table;
}

Table ChangeTable(const ListChanges& changes, size_t limit) {
  const bool by_cost = changes.by_cost();
  const ChangeWording words = WordingOf(changes);
  Table table{.columns = {CodeColumn("method"),
                          {"finding"},
                          {"first", words.show},
                          {"second", words.show},
                          {"change", words.show_change},
                          {"95% interval"},
                          {"p", PValue},
                          {by_cost ? "share" : "weight"}},
              .title = words.title};
  for (const auto& [method, direction] : changes.by_significance) {
    if (table.rows.size() == limit) break;
    const analysis::Shift& shift = changes.JudgedShift(method);
    const std::string finding = WordFor(direction, words.up, words.down);
    table.rows.push_back(
        {method.method, finding, shift.before, shift.after, shift.change(),
         RangeOf(shift.test.Part(&analysis::WelchTest::interval), words.show_change),
         ValueOf(shift.corrected_p),
         by_cost ? BeforeAndAfter(method.share, Percent, Percent)
                 : BeforeAndAfter(method.weight, WeightsIn(changes.first_unit),
                                  WeightsIn(changes.second_unit))});
  }
  const size_t untested = changes.untested_methods;
  table.notes = {
      fmt::format("{} of {} changed by more than noise{}.", changes.changed_methods,
                  Count(changes.by_significance.size(), "method"),
                  untested > 0 ? fmt::format(", and {} could not be tested", untested) : ""),
      fmt::format(
          "{} p: Welch's t-test, but no lower than the number of samples allows, with Holm's "
          "correction for the number of methods; the intervals are not corrected.",
          words.legend)};
  return table;
}

Table CallChangeTable(const std::vector<CallChange>& changes, size_t limit) {
  Table table{.columns = {CodeColumn("method"), {"first"}, {"second"}},
              .title = "Methods whose calls changed",
              .notes = {fmt::format("The calls of {} changed by 1% or more. They are exact, for "
                                    "one run of the workload.",
                                    Count(changes.size(), "method"))}};
  for (const auto& [method, before, after] : changes) {
    if (table.rows.size() < limit) table.rows.push_back({method, before, after});
  }
  return table;
}

std::optional<std::string> ConfounderNotice(const std::string& cell, const std::string& other,
                                            const std::vector<std::string>& confounders) {
  if (confounders.empty()) return std::nullopt;
  return fmt::format("Not like for like, {} against {}: {}.", cell, other, Join(confounders, "; "));
}

}  // namespace hotgrid
