#pragma once

#include <optional>
#include <string>
#include <vector>

#include "coordinator/results/direction.h"
#include "coordinator/results/pooled_stacks.h"

// The data of flame graphs. A graph keeps up to `frames` frames, so that zoom and search reach the
// small ones. It keeps more if more are wide enough to be drawn.

namespace hotgrid {

// A cell or a recording.
struct ListsAndStacks {
  const analysis::Cell& lists;
  const PooledStacks& stacks;
};

struct FlameGraph {
  struct Box {
    analysis::FlameFrame frame;
    // Empty for the root.
    std::string name;
    CodeKind code = CodeKind::kNone;
    // In a differential graph: the frame's weight in one run, or its share, in each cell.
    double first = 0;
    double second = 0;
    Direction direction = Direction::kUntested;
  };

  StackView view = StackView::kFromRoot;
  // Of the cell whose weights are the widths.
  std::string cell;
  Metric metric = Metric::kCpu;
  std::string unit;
  uint64_t total_weight = 0;
  bool is_from_lists = false;
  uint64_t stackless_samples = 0;
  // Each comes before its children.
  std::vector<Box> boxes = {};
};

// A graph for each view that the stacks allow, the most useful first. Empty if they have no weight.
std::vector<FlameGraph> FlameGraphsOf(const ListsAndStacks& cell, size_t frames);

// There is a graph with the widths of each cell, because each hides the frames that only the other
// cell has.
struct DifferentialFlames {
  std::string first;
  std::string second;
  // Whether frames are compared by their weight in one run, in `unit`. Otherwise by their share.
  bool by_cost = false;
  std::string unit;
  // Both cells have several repeats. Otherwise the only noise that is known is that of sampling.
  bool has_repeats = false;
  // None for a cell without weight. At least one is set.
  std::optional<FlameGraph> of_first = {};
  std::optional<FlameGraph> of_second = {};
};

// None if the metrics differ, only one cell has stacks, or there is no weight to compare.
std::optional<DifferentialFlames> DifferentialFlamesOf(const ListsAndStacks& first,
                                                       const ListsAndStacks& second, size_t frames);

}  // namespace hotgrid
