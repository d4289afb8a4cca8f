#include <spdlog/spdlog.h>

#include "common/error.h"
#include "common/text.h"
#include "coordinator/cli/cell_or_file.h"
#include "coordinator/cli/report_commands.h"
#include "coordinator/output/report/flame_charts.h"
#include "coordinator/output/report/html.h"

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
  const bool is_alone = options.against.empty();
  std::optional<FlameInput> other;
  if (!is_alone) other.emplace(options.against, options, names);
  const std::string& name = input.source.lists.name;
  std::optional<report::Choice> flames =
      other ? Differential(input, *other)
            : report::FlameCharts(FlameGraphsOf(input.Data(), kFramesOfOneGraph));
  if (!flames) {
    throw Error("there is nothing to draw: {}{} has no sample with a stack", name,
                other ? " or " + other->source.lists.name : "");
  }

  report::Html html;
  html.Add(
      {.id = report::kFrontChapter,
       .title = other ? fmt::format("{} against {}", name, other->source.lists.name) : name,
       .subtitle = (is_alone ? "Flame graph" : "Differential flame graph") + DescribeSlice(options),
       .views = {{"flame", "Flame graph", {std::move(*flames)}}}});
  WriteHtml(options.output, html.Finish());
  spdlog::info("the flame graph is {}", options.output);
  return kExitDone;
}

}  // namespace hotgrid
