#include "coordinator/results/flame_graphs.h"

#include <numeric>

#include "coordinator/analysis/changes.h"

namespace hotgrid {
namespace {

// The most useful comes first.
std::vector<StackView> ViewsFor(bool has_callers, bool has_project_code) {
  using enum StackView;
  if (!has_callers) return {kByPackage};
  if (!has_project_code) return {kFromRoot, kFromLeaf, kByPackage};
  return {kFromProject, kFromRoot, kFromLeaf, kByPackage};
}

FlameGraph GraphOf(const ListsAndStacks& cell, StackView view, const analysis::Paths& paths,
                   size_t frames, const analysis::Paths& other = {}) {
  const PooledStacks& stacks = cell.stacks;
  FlameGraph graph{.view = view,
                   .cell = cell.lists.name,
                   .metric = cell.lists.metric,
                   .unit = cell.lists.unit,
                   .total_weight = paths.Total(),
                   .is_from_lists = stacks.is_from_lists(),
                   .stackless_samples = stacks.stackless_samples()};
  for (const analysis::FlameFrame& frame : FlameOf(paths, frames, other)) {
    const bool is_root = frame.depth == 0;
    graph.boxes.push_back({frame, is_root ? "" : stacks.NameOf(frame.name),
                           is_root ? CodeKind::kNone : stacks.CodeOf(frame.name)});
  }
  return graph;
}

// A cell's part in each of the frames, of which the first is the root.
std::vector<analysis::PartOfCell> PartsOf(const ListsAndStacks& cell, StackView view,
                                          const std::vector<analysis::FlameFrame>& frames,
                                          bool by_cost) {
  const auto weights = cell.stacks.WeightsOfFrames(view, frames);
  const PooledStacks::GroupWeights& totals = weights.front();
  const auto total = static_cast<double>(std::reduce(totals.begin(), totals.end()));
  std::vector<analysis::PartOfCell> parts;
  for (const PooledStacks::GroupWeights& of_frame : weights) {
    analysis::PartOfCell& part = parts.emplace_back();
    part.scale = 1 / (by_cost ? cell.lists.Runs() : total);
    for (size_t group = 0; group < totals.size(); ++group) {
      const uint64_t divisor =
          by_cost ? cell.stacks.RepeatsIn(group) * cell.lists.Forks() : totals[group];
      if (divisor > 0)
        part.values.push_back(static_cast<double>(of_frame[group]) / static_cast<double>(divisor));
    }
  }
  return parts;
}

// The frames that are drawn at first are tested as one set, and those that only zooming shows as
// another, so that thousands of small frames do not hide the change of a large one.
void TestFrames(const ListsAndStacks& first, const ListsAndStacks& second, bool by_cost,
                FlameGraph& graph) {
  std::vector<analysis::FlameFrame> frames;
  for (const FlameGraph::Box& box : graph.boxes) frames.push_back(box.frame);
  const std::vector<analysis::PartOfCell> before = PartsOf(first, graph.view, frames, by_cost);
  const std::vector<analysis::PartOfCell> after = PartsOf(second, graph.view, frames, by_cost);
  // A frame with the same stacks as its parent needs no test of its own.
  const auto repeats_parent = [&](size_t i) {
    return i > 0 && frames[i].depth > frames[i - 1].depth &&
           frames[i].weight == frames[i - 1].weight &&
           frames[i].other_weight == frames[i - 1].other_weight;
  };
  const double least_drawn = analysis::kMinDrawnShare * static_cast<double>(graph.total_weight);
  for (const bool are_drawn : {true, false}) {
    std::vector<FlameGraph::Box*> boxes;
    std::vector<std::pair<analysis::PartOfCell, analysis::PartOfCell>> parts;
    for (size_t i = 0; i < frames.size(); ++i) {
      if (repeats_parent(i) || (static_cast<double>(frames[i].weight) >= least_drawn) != are_drawn)
        continue;
      boxes.push_back(&graph.boxes[i]);
      parts.emplace_back(before[i], after[i]);
    }
    for (size_t i = 0; const bool changed : ChangesBeyondNoise(first.lists, second.lists, parts)) {
      FlameGraph::Box& box = *boxes[i++];
      box.direction = !changed                 ? Direction::kWithinNoise
                      : box.second > box.first ? Direction::kRose
                                               : Direction::kFell;
    }
  }
  for (size_t i = 0; i < frames.size(); ++i) {
    if (repeats_parent(i)) graph.boxes[i].direction = graph.boxes[i - 1].direction;
  }
}

}  // namespace

std::vector<FlameGraph> FlameGraphsOf(const ListsAndStacks& cell, size_t frames) {
  const PooledStacks& stacks = cell.stacks;
  const std::vector<StackView> views = ViewsFor(stacks.has_callers(), stacks.has_project_code());
  // Differential graphs mostly need the first view again. Keeping the others would waste memory.
  const analysis::Paths& first_paths = stacks.ArrangeOnce(views.front());
  if (first_paths.Total() == 0) return {};
  std::vector<FlameGraph> graphs;
  graphs.push_back(GraphOf(cell, views.front(), first_paths, frames));
  for (size_t i = 1; i < views.size(); ++i) {
    graphs.push_back(GraphOf(cell, views[i], stacks.Arrange(views[i]), frames));
  }
  return graphs;
}

std::optional<DifferentialFlames> DifferentialFlamesOf(const ListsAndStacks& first,
                                                       const ListsAndStacks& second,
                                                       size_t frames) {
  const PooledStacks& a = first.stacks;
  const PooledStacks& b = second.stacks;
  if (first.lists.metric != second.lists.metric) return std::nullopt;
  // A list credits the project's code, but the leaf of a stack is often other code.
  if (a.is_from_lists() != b.is_from_lists()) return std::nullopt;
  const StackView view =
      ViewsFor(a.has_callers() && b.has_callers(), a.has_project_code() && b.has_project_code())
          .front();
  const analysis::Paths& first_paths = a.ArrangeOnce(view);
  const analysis::Paths& second_paths = b.ArrangeOnce(view);
  const bool by_cost = WhyCostsDiffer(first.lists, second.lists).empty();
  const double first_divisor =
      by_cost ? first.lists.Runs() : static_cast<double>(first_paths.Total());
  const double second_divisor =
      by_cost ? second.lists.Runs() : static_cast<double>(second_paths.Total());
  if (first_divisor == 0 || second_divisor == 0) return std::nullopt;

  DifferentialFlames flames{first.lists.name, second.lists.name, by_cost, first.lists.unit,
                            a.groups() > 1 && b.groups() > 1};
  const auto set_values = [&](FlameGraph::Box& box, uint64_t first_weight, uint64_t second_weight) {
    box.first = static_cast<double>(first_weight) / first_divisor;
    box.second = static_cast<double>(second_weight) / second_divisor;
  };
  if (first_paths.Total() > 0) {
    flames.of_first = GraphOf(first, view, first_paths, frames, second_paths);
    for (FlameGraph::Box& box : flames.of_first->boxes) {
      set_values(box, box.frame.weight, box.frame.other_weight);
    }
    TestFrames(first, second, by_cost, *flames.of_first);
  }
  if (second_paths.Total() > 0) {
    flames.of_second = GraphOf(second, view, second_paths, frames, first_paths);
    for (FlameGraph::Box& box : flames.of_second->boxes) {
      set_values(box, box.frame.other_weight, box.frame.weight);
    }
    TestFrames(first, second, by_cost, *flames.of_second);
  }
  if (!flames.of_first && !flames.of_second) return std::nullopt;
  return flames;
}

}  // namespace hotgrid
