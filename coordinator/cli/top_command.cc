#include <spdlog/spdlog.h>

#include <algorithm>
#include <iostream>
#include <ranges>
#include <span>

#include "common/error.h"
#include "common/text.h"
#include "coordinator/cli/cell_or_file.h"
#include "coordinator/cli/commands.h"
#include "coordinator/output/tables/units.h"
#include "coordinator/output/tables/values.h"
#include "coordinator/output/text/answers.h"
#include "coordinator/output/text/calls_text.h"
#include "coordinator/output/text/cell_warnings.h"
#include "coordinator/results/breakdown.h"
#include "coordinator/results/hot_methods.h"

namespace hotgrid {
namespace {

using analysis::InclusiveShares;

size_t RowLimit(const TopOptions& options) {
  return options.limit.value_or(IsForPeople(options.format) ? kRowsForPeople : SIZE_MAX);
}

std::string Times(double factor) { return fmt::format("{:.2f}x", factor); }

std::string InWords(uint64_t weight, const analysis::Cell& cell) {
  return WeightInWords(static_cast<double>(weight), cell.unit);
}

// Says what each kind of share is a fraction of.
std::vector<std::string> Legend(const analysis::Cell& cell, const HotMethodList& list) {
  const uint64_t listed = list.total.weight;
  std::vector<std::string> notes = {
      fmt::format("share: of the {} that went to a method.", InWords(listed, cell))};
  if (cell.repeats.size() > 1) {
    notes.back() +=
        " mean_share: the mean of each repeat's, with its 95% interval in low and high.";
  }
  if (list.inclusive_weight) {
    const uint64_t all = *list.inclusive_weight;
    notes.push_back(fmt::format(
        "inclusive: of all {} of the program's threads, the part with the method anywhere on "
        "the stack.{}",
        InWords(all, cell),
        all > listed ? " That is a larger whole, so it can be below share." : ""));
  }
  return notes;
}

// Also says why a column is missing.
std::string LegendOfCalls(const RankedProfile& source, const HotMethodList& list) {
  const auto has_calls = [](const HotMethodList::Row& row) {
    return static_cast<bool>(row.calls.calls);
  };
  const auto row = std::ranges::find_if(list.rows, has_calls);
  if (row == list.rows.end())
    return fmt::format("No row has calls: {}.", list.rows[0].calls.calls.reason());
  const analysis::Figure& per_call = row->calls.weight_per_call;
  return fmt::format(
      "calls: exact, in one run of {}. weight_per_call: {}.",
      source.slice.tests.empty() ? "the workload" : "these tests",
      per_call ? "its weight in one run, over its calls" : "undefined where " + per_call.reason());
}

void NoteMainTests(const HotMethodList& list, Table& table) {
  constexpr size_t kMostNamed = 5;
  const size_t others = table.notes.size();
  if (list.main_test) table.notes.push_back(DescribeMainTest(*list.main_test, "the whole list"));
  for (const HotMethodList::Row& row : list.rows | std::views::take(kRowsForPeople)) {
    if (!row.main_test || table.notes.size() - others == kMostNamed) continue;
    table.notes.push_back(DescribeMainTest(*row.main_test, ForReading(row.label)));
  }
  if (table.notes.size() > others) table.notes.emplace_back(kAdviceOnMainTest);
}

// CSV and JSON have no place for the notes, so those go to the log.
void PrintWithNotes(Table& table, Format format) {
  if (IsForPeople(format)) DropEmptyColumns(table);
  Print(table, format, std::cout);
  if (IsForPeople(format)) return;
  for (const std::string& text : table.lead) spdlog::info("{}", Printable(text));
  for (const std::string& note : table.notes) spdlog::info("{}", Printable(note));
}

void ExplainDropped(const RankedProfile& source) {
  for (const auto& [reason, tally] : source.dropped) {
    spdlog::info("not in the list: {} ({})", Count(tally.samples, "sample"), reason);
  }
}

void ExplainList(const RankedProfile& source, const HotMethodList& list, Format format) {
  const size_t rows = list.rows.size();
  const analysis::Cell& cell = source.lists;
  const std::string methods = Count(cell.methods.size(), "method");
  const std::string repeats = Count(cell.repeats.size(), "repeat");
  if (list.may_count_bytes) {
    spdlog::info("{} of {}, from {}; the counts may be of bytes, objects or events", rows, methods,
                 repeats);
  } else {
    spdlog::info("{} of {}, from {} in {}{}", rows, methods, Count(list.total.samples, "sample"),
                 repeats, IsForPeople(format) ? "" : "; weights are in " + cell.unit);
  }
  ExplainDropped(source);
  for (const auto& [origin, tally] : list.origins) {
    spdlog::info("without a project frame: {} in {}", Count(tally.samples, "sample"), origin);
  }
  if (cell.bias.cpu_seen) {
    spdlog::info("the samples stand for {} of the CPU time of the program's threads",
                 Percent(*cell.bias.cpu_seen));
  }
  if (const analysis::TestOutcomes& tests = cell.outcomes; !tests.run.empty()) {
    spdlog::info(
        "{} ran, {} failed, and {} left out", Count(tests.run.size(), "test"), tests.failed.size(),
        fmt::format("{} {}", tests.left_out.size(), tests.left_out.size() == 1 ? "is" : "are"));
  }
  if (cell.class_loading && source.slice.is_whole()) {
    spdlog::info("{} of the list's weight is class loading", Percent(*cell.class_loading));
  }
  if (!source.calls && !cell.outcomes.run.empty()) {
    spdlog::info("there are no calls to show: {}", Printable(source.calls.reason()));
  }
}

std::string AnswerOn(const analysis::Cell& cell) {
  std::string hottest = DescribeHottest(HottestOf(cell));
  if (cell.Total().weight == 0) return hottest;
  if (cell.repeats.size() > 1 || cell.bias.is_biased()) {
    return hottest + " " + DescribeTrust(ConsistencyOf(cell, {}));
  }
  return hottest + " This is a single repeat, so it does not show how stable the ranking is.";
}

void PrintList(const RankedProfile& source, const StackSums& sums, const TopOptions& options) {
  const analysis::Cell& cell = source.lists;
  Table table{{{"rank"},
               CodeColumn("method"),
               {"samples"},
               {"weight", WeightsIn(cell.unit)},
               {"share", Percent},
               {"repeats"},
               {"mean_share", Percent},
               {"low", Percent},
               {"high", Percent},
               {"samples_error", Whole},
               {"inclusive", Percent},
               {"max_speedup", Times},
               {"calls"},
               {"weight_per_call", WeightsIn(cell.unit)},
               {"main_test"},
               {"main_test_share"}}};
  const HotMethodList list = HotMethodsOf(source, sums, RowLimit(options));
  for (const HotMethodList::Row& row : list.rows) {
    const analysis::MethodShare& method = row.share;
    // People get a sentence in place of the last two columns.
    const bool has_main_test = row.main_test && !IsForPeople(options.format);
    table.rows.push_back(
        {table.rows.size() + 1, row.label, method.tally.samples, method.tally.weight,
         ValueOf(method.share), method.appearances, ValueOf(method.mean),
         ValueOf(method.interval.Part(&analysis::Interval::low)),
         ValueOf(method.interval.Part(&analysis::Interval::high)), ValueOf(row.samples_error),
         ValueOf(row.inclusive_share), ValueOf(row.max_speedup), CountOf(row.calls.calls),
         ValueOf(row.calls.weight_per_call), has_main_test ? Value(row.main_test->test) : Value(),
         has_main_test ? Value(row.main_test->share) : Value()});
  }
  if (IsForPeople(options.format)) table.lead = {AnswerOn(cell)};
  table.notes = Legend(cell, list);
  if (source.calls && !list.rows.empty()) table.notes.push_back(LegendOfCalls(source, list));
  NoteMainTests(list, table);
  PrintWithNotes(table, options.format);
  ExplainList(source, list, options.format);
}

void PrintBreakdown(const RankedProfile& source, RowKind kind, const TopOptions& options) {
  const Breakdown breakdown = BreakdownBy(kind, source);
  const char* noun = kind == RowKind::kLine ? "line" : kind == RowKind::kTest ? "test" : "thread";
  Table table{{{"rank"},
               kind == RowKind::kTest ? CodeColumn(noun) : Column{noun},
               {"samples"},
               {"weight", WeightsIn(source.lists.unit)},
               {"share", Percent}}};
  if (kind == RowKind::kLine) table.columns.push_back(CodeColumn("method"));
  for (const auto& [name, method, tally, share] : breakdown.rows) {
    if (table.rows.size() == RowLimit(options)) break;
    table.rows.push_back(
        {table.rows.size() + 1, name, tally.samples, tally.weight, ValueOf(share)});
    if (kind == RowKind::kLine) table.rows.back().emplace_back(method);
  }
  if (!breakdown.rows.empty() && breakdown.rows.front().share) {
    table.lead = {fmt::format("The hottest {} is `{}`, with {} of the {} in the list.", noun,
                              breakdown.rows.front().name, Percent(*breakdown.rows.front().share),
                              WhatIsMeasured(source.lists.metric, source.lists.unit))};
  }
  table.notes = {fmt::format("share: of the {} that went to a method.",
                             InWords(breakdown.total.weight, source.lists))};
  PrintWithNotes(table, options.format);
  spdlog::info("{} of {}", table.rows.size(), Count(breakdown.rows.size(), noun));
  ExplainDropped(source);
}

// Throws InputError unless exactly one method matches.
std::string FindMethod(const RankedProfile& source, const InclusiveShares& inclusive,
                       const std::string& wanted) {
  constexpr size_t kMostListed = 10;
  std::vector<std::string> found = MatchingMethods(source, inclusive, wanted);
  if (found.empty()) throw InputError("no stack has a method that matches \"{}\"", wanted);
  const size_t count = found.size();
  if (count == 1) return found.front();
  found.resize(std::min(count, kMostListed));
  for (std::string& label : found) label = Printable(ForReading(label));
  throw InputError("{} methods match \"{}\"; give more of the name, as in\n  {}", count, wanted,
                   Join(found, "\n  "));
}

std::string AnswerOn(const MethodBreakdown& method, const analysis::Cell& cell) {
  if (method.weight == 0) return "No sample has this method on its stack.";
  std::string text =
      fmt::format("With all that it calls, `{}` takes {}", ForReading(WithoutPackage(method.label)),
                  InWords(method.weight, cell));
  if (method.inclusive_share) {
    text += fmt::format(", which is {} of all {}", Percent(*method.inclusive_share),
                        InWords(method.total_weight, cell));
  }
  if (method.max_speedup) {
    text += fmt::format(". Removing it would gain at most {}", Times(*method.max_speedup));
  }
  return text + ".";
}

void PrintMethod(const RankedProfile& source, const StackSums& sums, const TopOptions& options) {
  const MethodBreakdown method =
      BreakdownOf(source, sums.inclusive, FindMethod(source, sums.inclusive, *options.method));
  Table table{.columns = {{"relation"},
                          CodeColumn("name"),
                          {"samples"},
                          {"weight", WeightsIn(source.lists.unit)},
                          {"share", Percent},
                          {"calls"},
                          {"test_seconds", ShowTestTime},
                          {"assumed"}},
              .title = ForReading(method.label),
              .lead = {AnswerOn(method, source.lists)}};
  const auto shown = [&](const auto& rows, const char* relation) {
    if (rows.size() > RowLimit(options)) {
      table.notes.push_back(fmt::format("{} not shown; --limit sets that.",
                                        Count(rows.size() - RowLimit(options), relation)));
    }
    return std::span(rows).first(std::min(rows.size(), RowLimit(options)));
  };
  for (const auto& [relation, parts] : {std::pair{"caller", &method.callers},
                                        {"callee", &method.callees},
                                        {"line", &method.lines}}) {
    for (const auto& [name, tally, share] : shown(*parts, relation)) {
      table.rows.push_back({std::string(relation), name, tally.samples, tally.weight,
                            ValueOf(share), Value(), Value(), Value()});
    }
  }
  std::set<TestLink> links;
  for (const auto& [test, part] : shown(method.tests, "test")) {
    links.insert(test.link);
    table.rows.push_back(
        {std::string("test"), test.name, part.tally.samples, part.tally.weight, ValueOf(part.share),
         test.calls, test.seconds ? Value(*test.seconds) : Value(),
         test.link == TestLink::kCalls ? Value() : Value(std::string(AssumptionOf(test.link)))});
  }

  if (method.weight > 0) {
    table.notes.push_back(
        fmt::format("Shares are of the {} with this method on the stack. A line's share includes "
                    "what it calls.",
                    InWords(method.weight, source.lists)));
  }
  if (method.calls.calls) {
    table.notes.push_back(
        fmt::format("In one run, {} {}. Its tests come cheapest first, by their whole time in the "
                    "counting run.",
                    source.slice.tests.empty() ? "the workload makes" : "these tests make",
                    Count(*method.calls.calls, "call")));
  }
  std::ranges::copy(ExplainAssumptions(links), std::back_inserter(table.notes));
  if (const auto main = sums.main_tests.OfMethod(method.label)) {
    table.notes.push_back(DescribeMainTest(*main, "its weight in the list") + " " +
                          kAdviceOnMainTest);
  }
  PrintWithNotes(table, options.format);
}

}  // namespace

int TopCommand(const TopOptions& options) {
  if (options.method && (!options.attribute.empty() || !options.packages.empty())) {
    throw InputError("--method reads whole stacks, so --attribute and --package do not apply");
  }
  if (options.method && options.by) {
    throw InputError("--method shows the lines and tests of its method, so --by does not apply");
  }
  const RankedProfile source = OpenCellOrFile(options);
  if (options.by) {
    PrintBreakdown(source, *options.by, options);
    LogWarnings(source.lists.name, source.warnings);
    return kExitDone;
  }
  const StackSums sums = SumStacks(source);
  options.method ? PrintMethod(source, sums, options) : PrintList(source, sums, options);

  LogWarnings(source.lists.name, source.warnings);
  if (const std::optional<double> truncated = NotableTruncation(sums.inclusive)) {
    spdlog::warn(
        "{} of the profile is in stacks that were cut off, so an inclusive share may be "
        "too low by as much",
        Percent(*truncated));
  }
  return kExitDone;
}

}  // namespace hotgrid
