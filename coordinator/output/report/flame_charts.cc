#include "coordinator/output/report/flame_charts.h"

#include <fmt/core.h>

#include "common/text.h"
#include "coordinator/output/tables/units.h"
#include "coordinator/output/tables/values.h"
#include "coordinator/output/text/answers.h"

namespace hotgrid::report {
namespace {

struct ViewWording {
  const char* id;
  const char* label;
  const char* meaning;
};

ViewWording WordingOf(StackView view) {
  switch (view) {
    case StackView::kFromProject:
      return {"project", "From the project's code",
              "Each stack starts at its outermost frame of the project's own "
              "code, and a frame is above those that it calls."};
    case StackView::kFromRoot:
      return {"stacks", "Whole stacks", "A frame is above those that it calls."};
    case StackView::kFromLeaf:
      return {"reversed", "Reversed",
              "Each stack starts at its leaf, so a frame is above its callers."};
    case StackView::kByPackage:
      break;
  }
  return {"packages", "By package",
          "Self weight only, stacked by package, class and method. A "
          "package does not include its subpackages."};
}

std::string DescribeCode(CodeKind code) {
  switch (code) {
    case CodeKind::kProject:
      return "the project";
    case CodeKind::kOtherJava:
      return "other Java code";
    case CodeKind::kNative:
      return "native code";
    case CodeKind::kNone:
      break;
  }
  return "";
}

Table FrameTable(const FlameGraph& graph, bool is_differential) {
  Table table{{{"depth"}, {"frame"}, {"code"}, {"start"}, {"weight"}, {"self"}}};
  if (is_differential)
    table.columns.insert(table.columns.end(), {{"first"}, {"second"}, {"finding"}});
  table.columns.push_back({"label"});
  for (const FlameGraph::Box& box : graph.boxes) {
    const analysis::FlameFrame& frame = box.frame;
    const std::string name = frame.depth == 0 ? "all" : box.name;
    std::vector<Value>& row = table.rows.emplace_back(
        std::vector<Value>{uint64_t{frame.depth}, name, DescribeCode(box.code), frame.start,
                           frame.weight, frame.self});
    if (is_differential)
      row.insert(row.end(), {box.first, box.second, WordFor(box.direction, "rose", "fell")});
    row.emplace_back(ForReading(WithoutPackage(name)));
  }
  return table;
}

std::string DescribeWidths(const FlameGraph& graph) {
  std::string text = fmt::format(
      "Widths are shares of all {} {}. Branches under 0.5% are folded into their parent.",
      WeightInWords(static_cast<double>(graph.total_weight), graph.unit),
      graph.is_from_lists ? "in the lists, which may credit a method with what it calls"
      : graph.view == StackView::kFromProject ? "that have a frame of the project"
                                              : "that have a stack, on any thread");
  if (graph.stackless_samples == 0) return text;
  return fmt::format("{} Not shown: {} without a stack or left out.", text,
                     Count(graph.stackless_samples, "sample"));
}

Chart DifferentialChart(std::string id, const DifferentialFlames& flames, const FlameGraph& graph) {
  const std::string measure = flames.by_cost ? "weight in a run" : "share";
  return {
      .id = std::move(id),
      .kind = "differential",
      .title = fmt::format("From {} to {}: what rose and fell", flames.first, flames.second),
      .caption = fmt::format(
          "{} A label has the change of a frame's {}, with all below it{}. A frame has a colour "
          "and an arrow only if it changed by more than {}. The frames are those of {}. {}",
          WordingOf(graph.view).meaning, measure,
          flames.by_cost ? "" : "; the profilers differ, so their weights cannot be compared",
          flames.has_repeats
              ? "noise"
              : "sampling alone explains; a single repeat cannot show how much runs vary",
          graph.cell, DescribeWidths(graph)),
      .data = FrameTable(graph, /*is_differential=*/true),
      .x_title = graph.unit,
      .y_title = measure,
      .label = "Widths of " + graph.cell};
}

}  // namespace

std::optional<Choice> FlameCharts(const std::vector<FlameGraph>& graphs) {
  if (graphs.empty()) return std::nullopt;
  Choice choice;
  for (const FlameGraph& graph : graphs) {
    const ViewWording view = WordingOf(graph.view);
    choice.charts.push_back(
        {.id = fmt::format("flame-{}", view.id),
         .kind = "flame",
         .title = fmt::format("Flame graph of {}: {}", WhatIsMeasured(graph.metric),
                              Lowercase(view.label)),
         .caption = fmt::format("{} {}", view.meaning, DescribeWidths(graph)),
         .data = FrameTable(graph, /*is_differential=*/false),
         .x_title = graph.unit,
         .label = view.label});
  }
  return choice;
}

std::optional<Choice> DifferentialFlameCharts(const std::optional<DifferentialFlames>& flames) {
  if (!flames) return std::nullopt;
  Choice choice;
  if (flames->of_first) {
    choice.charts.push_back(
        DifferentialChart("differential-flame-of-first", *flames, *flames->of_first));
  }
  if (flames->of_second) {
    choice.charts.push_back(
        DifferentialChart("differential-flame-of-second", *flames, *flames->of_second));
  }
  return choice;
}

}  // namespace hotgrid::report
