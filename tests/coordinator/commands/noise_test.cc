#include "tests/coordinator/commands/workspace.h"
#include "tests/support/events.h"
#include "tests/support/query.h"

namespace hotgrid {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class NoisyCell : public Workspace {
 protected:
  // Of ten seconds each. The last was measured where nothing could be read.
  NoisyCell() {
    std::vector<proto::Repeat> details;
    for (const auto& [steal, others, throttles] :
         std::vector<std::tuple<double, double, int>>{{0.4, 0.9, 0}, {0.6, 0, 0}, {0, 1.1, 2}}) {
      proto::Repeat& repeat = details.emplace_back();
      repeat.set_seconds(10);
      repeat.mutable_disturbance()->set_steal_seconds(steal);
      repeat.mutable_disturbance()->set_other_cpu_seconds(others);
      repeat.mutable_disturbance()->set_throttles(throttles);
      repeat.mutable_conditions()->set_turbo(throttles > 0);
    }
    AddMeasuredCell("shop/jfr/17/cpu", std::vector(4, testing::SmallProfile()),
                    {.details = details});
  }
};

TEST_F(NoisyCell, TheStoreSaysWhatDisturbedEachRepeatAndKeepsUnknownApartFromZero) {
  EXPECT_THAT(
      testing::Query(StorePath(),
                     "SELECT quote(disturbed_by), quote(throttles), quote(turbo) FROM noise "
                     "ORDER BY repeat"),
      ElementsAre("NULL|0|0", "'steal time'|0|0", "'other processes and throttling'|2|1",
                  "NULL|NULL|NULL"));
}

TEST_F(NoisyCell, StatusAndStatsFlagItsDisturbedRepeats) {
  EXPECT_EQ(Csv({"status"}).at(0).at("disturbed"), "2");
  EXPECT_THAT(Hotgrid({"status"}).errors, HasSubstr("steal time disturbed repeat 2"));
  EXPECT_THAT(Hotgrid({"status"}).errors, HasSubstr("turbo changed between its repeats"));
  EXPECT_EQ(ValueWhere(Csv({"stats"}), {{"statistic", "disturbed_repeats"}}), "2");
  EXPECT_THAT(Output({"stats", "--all"}),
              HasSubstr("other processes and throttling disturbed repeat 3"));
}

}  // namespace
}  // namespace hotgrid
