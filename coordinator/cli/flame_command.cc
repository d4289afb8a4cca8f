#include <spdlog/spdlog.h>

#include "common/error.h"
#include "common/text.h"
#include "coordinator/cli/cell_or_file.h"
#include "coordinator/cli/report_commands.h"
#include "coordinator/output/report/flame_charts.h"
#include "coordinator/output/report/html.h"
#include "coordinator/output/text/answers.h"
#include "coordinator/output/text/cell_warnings.h"
#include "coordinator/output/text/comparison_text.h"
#include "coordinator/results/comparison.h"

namespace hotgrid {
namespace {

// Far more than a report keeps of a cell, and still quick to zoom.
constexpr size_t kFramesOfOneGraph = 50'000;

struct FlameInput {
  FlameInput(const std::string& name, const FlameOptions& options, analysis::Names& names)
      : source(OpenCellOrFile({.cell_or_file = name,
                               .store = options.store,
                               .metric = options.metric,
                               .packages = options.packages,
                               .event = options.event,
                               .slice = options.slice,
                               .times = options.times})),
        stacks(PoolStacks(source, names)) {
    LogOutsideSlice(source);
    LogWarnings(source.lists.name, source.warnings);
  }

  ListsAndStacks Data() const { return {source.lists, stacks}; }

  RankedProfile source;
  PooledStacks stacks;
};

std::optional<report::Choice> Differential(const FlameInput& first, const FlameInput& second) {
  const analysis::Cell& a = first.source.lists;
  const analysis::Cell& b = second.source.lists;
  if (a.metric != b.metric) {
    throw InputError("{} measures {} and {} measures {}; a differential graph needs one metric",
                     a.name, NameOf(a.metric), b.name, NameOf(b.metric));
  }
  if (first.stacks.is_from_lists() != second.stacks.is_from_lists()) {
    throw InputError("only one of {} and {} has stacks; `hotgrid compare` compares their lists",
                     a.name, b.name);
  }
  return report::DifferentialFlameCharts(
      DifferentialFlamesOf(first.Data(), second.Data(), kFramesOfOneGraph));
}

// The page is made to be shared, and a cell's other warnings may quote its build or its machine.
void AddWarnings(const RankedProfile& source, std::vector<report::Block>& blocks) {
  const analysis::Cell& cell = source.lists;
  std::vector<std::string> warnings =
      source.is_file ? source.warnings
                     : DescribeProblems({.bias = cell.bias, .tests = cell.outcomes});
  if (source.warnings.size() > warnings.size()) {
    warnings.push_back(fmt::format("`hotgrid status` has {} that this page does not show",
                                   Count(source.warnings.size() - warnings.size(), "warning")));
  }
  for (const std::string& warning : warnings) {
    blocks.emplace_back(report::Finding{report::Tone::kDoubtful,
                                        fmt::format("Warning on {}: {}.", cell.name, warning)});
  }
}

std::string DescribeSlice(const FlameOptions& options) {
  const auto& [tests, threads] = options.slice;
  std::string text;
  if (!tests.empty()) text += ", of the tests " + Join(tests, " and ");
  if (!threads.empty()) text += ", of the threads " + Join(threads, " and ");
  if (!options.times.from.empty()) text += ", from " + options.times.from;
  if (!options.times.to.empty()) text += ", up to " + options.times.to;
  return text;
}

}  // namespace

int FlameCommand(const FlameOptions& options) {
  CheckHtmlOutput(options.output);
  analysis::Names names;
  const FlameInput input(options.cell_or_file, options, names);
  std::optional<FlameInput> other;
  if (!options.against.empty()) other.emplace(options.against, options, names);
  const std::string& name = input.source.lists.name;
  std::optional<report::Choice> flames =
      other ? Differential(input, *other)
            : report::FlameCharts(FlameGraphsOf(input.Data(), kFramesOfOneGraph));
  if (!flames) {
    throw Error("there is nothing to draw: {}{} has no sample with a stack", name,
                other ? " or " + other->source.lists.name : "");
  }

  std::vector<report::Block> blocks = {report::Finding{
      .text = other ? DescribeTotalChange(ListChangesOf(input.source.lists, other->source.lists,
                                                        analysis::kStudyPersistence))
                    : DescribeHottest(HottestOf(input.source.lists))}};
  AddWarnings(input.source, blocks);
  if (other) AddWarnings(other->source, blocks);
  blocks.emplace_back(std::move(*flames));

  report::Html html;
  html.Add(
      {.id = report::kFrontChapter,
       .title = other ? fmt::format("{} against {}", name, other->source.lists.name) : name,
       .subtitle = (other ? "Differential flame graph" : "Flame graph") + DescribeSlice(options),
       .views = {{"flame", "Flame graph", std::move(blocks)}}});
  WriteHtml(options.output, html.Finish());
  spdlog::info("the flame graph is {}", options.output);
  return kExitDone;
}

}  // namespace hotgrid
