#include <gmock/gmock.h>

#include "coordinator/results/flame_graphs.h"
#include "tests/coordinator/analysis/cells.h"

namespace hotgrid::analysis {
namespace {

std::set<std::string> FramesThatChanged(const Cell& a, const Cell& b) {
  Names names;
  PooledStacks first(names, {});
  PooledStacks second(names, {});
  first.AddLists(a);
  second.AddLists(b);
  const DifferentialFlames flames = DifferentialFlamesOf({a, first}, {b, second}, 1000).value();
  std::set<std::string> changed;
  for (const FlameGraph::Box& box : flames.of_first.value().boxes) {
    if (box.direction != Direction::kWithinNoise) changed.insert(box.name);
  }
  return changed;
}

TEST(FrameNoise, CellsOfOneProgramSeldomHaveAFrameThatChanged) {
  Random random(1);
  for (const int repeats : {1, 5, 30}) {
    int alarms = 0;
    for (int i = 0; i < 200; ++i) {
      const Cell a = SampledCell("a", Zipf(30), repeats, 2000, random);
      const Cell b = SampledCell("b", Zipf(30), repeats, 2000, random);
      alarms += FramesThatChanged(a, b).empty() ? 0 : 1;
    }
    EXPECT_LE(alarms, 15) << repeats;
  }
}

TEST(FrameNoise, AChangeCountsOnlyIfItIsLargerThanTheRepeatsVary) {
  const Cell a = CellOfCounts("a", {{9000, 1000, 500}, {9100, 4000, 510}, {8900, 2500, 490}});
  const Cell b = CellOfCounts("b", {{9000, 500, 50}, {9100, 3500, 55}, {8900, 1000, 45}});
  EXPECT_THAT(FramesThatChanged(a, b), ::testing::ElementsAre("m002"));
}

}  // namespace
}  // namespace hotgrid::analysis
