#include "coordinator/output/report/method_listing.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "common/text.h"
#include "coordinator/output/tables/units.h"
#include "coordinator/output/tables/values.h"
#include "coordinator/output/text/answers.h"
#include "coordinator/output/text/calls_text.h"

namespace hotgrid::report {
namespace {

using Lines = std::vector<Listing::Line>;

Lines SampledTestLines(const CellDetails& details, uint32_t method) {
  const analysis::Cell& cell = details.lists;
  Lines lines;
  for (const auto& [test, repeats] : details.calling_tests[method]) {
    lines.push_back({cell.tests[test], fmt::format("{} of {}", repeats, cell.repeats.size())});
  }
  return lines;
}

// All tests of all methods would make the file too large to open.
Lines ExactTestLines(const std::vector<MethodTest>& tests, size_t rank) {
  constexpr size_t kHottest = 50;
  const size_t shown = std::min<size_t>(tests.size(), rank <= kHottest ? 200 : 10);
  Lines lines;
  for (const MethodTest& test : std::span(tests).first(shown)) {
    std::string note = test.link == TestLink::kCalls
                           ? Count(test.calls, "call")
                           : fmt::format("assumed: {}", AssumptionOf(test.link));
    if (test.seconds) note += ", " + ShowTestTime(*test.seconds);
    lines.push_back({test.name, std::move(note)});
  }
  if (shown < tests.size()) {
    lines.push_back(
        {fmt::format("and {} more", tests.size() - shown), "hotgrid top --method lists all"});
  }
  return lines;
}

}  // namespace

Listing MethodListing(const CellDetails& details) {
  const analysis::Cell& cell = details.lists;
  Listing listing{{.columns = {{"rank"},
                               CodeColumn("method"),
                               {"share", Percent},
                               {"mean share", Percent},
                               {"95% interval"},
                               {"samples"},
                               {"repeats"},
                               {"tests"},
                               {"calls"},
                               {"weight per call", WeightsIn(cell.unit)},
                               {"mostly from one test"}},
                   .title = "Hot methods"}};
  Table& table = listing.table;
  std::set<TestLink> links;
  for (const analysis::MethodShare& method : details.shares) {
    const size_t rank = table.rows.size() + 1;
    const std::string& label = cell.methods[method.method];
    size_t tests = details.calling_tests[method.method].size();
    if (details.calls && details.calls->totals().contains(label)) {
      std::vector<std::string> sampled;
      for (const auto& seen : details.calling_tests[method.method])
        sampled.push_back(cell.tests[seen.test]);
      const std::vector<MethodTest> exact = details.calls->TestsOf(label, sampled);
      for (const MethodTest& test : exact) links.insert(test.link);
      tests = exact.size();
      listing.details.push_back(ExactTestLines(exact, rank));
    } else {
      listing.details.push_back(SampledTestLines(details, method.method));
    }
    const CallFigures calls = CallFiguresOf(details.calls, label, method.tally.weight, cell);
    const std::optional<analysis::MainTest> main = details.main_tests.OfMethod(label);
    table.rows.push_back(
        {rank, label, ValueOf(method.share), ValueOf(method.mean),
         RangeOf(method.interval, Percent), method.tally.samples, method.appearances, tests,
         details.calls ? CountOf(calls.calls) : Value(),
         details.calls ? ValueOf(calls.weight_per_call) : Value(),
         main ? Value(NumericText{fmt::format("{} from {}", Percent(main->share), main->test),
                                  main->share})
              : Value()});
  }
  DropColumnsWhereAll(table,
                      [](const Value& value) { return holds_alternative<std::monostate>(value); });

  table.notes = {fmt::format(
      "share: of the {} that went to a method{}. mean share: of each repeat's own, with its "
      "interval. repeats: those that list it. tests: {}.",
      WeightInWords(static_cast<double>(details.total_weight), cell.unit),
      cell.inclusive ? ", which is each one on a stack" : "",
      details.calls ? "those that call it or may depend on it, the cheapest first; for a method "
                      "without calls, those that were sampled in it"
                    : "those that were seen calling it, in any repeat")};
  if (details.calls) {
    table.notes.push_back(
        fmt::format("calls: in one run of the workload. weight per call: the {} of one call.",
                    WhatIsMeasured(cell.metric)));
  }
  std::ranges::copy(ExplainAssumptions(links), std::back_inserter(table.notes));
  return listing;
}

}  // namespace hotgrid::report
