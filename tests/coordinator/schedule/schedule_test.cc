#include "coordinator/schedule/schedule.h"

#include "coordinator/schedule/estimate.h"
#include "tests/support/environment.h"

namespace hotgrid {
namespace {

using std::chrono::seconds;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr Target kA{1};
constexpr Target kB{2};
constexpr Target kPilot{1, true};

TEST(Schedule, GivesEachCellOneJobByDefault) {
  EXPECT_THAT(Schedule({{kA, 3}, {kB, 2}}, {}, {}).add,
              ElementsAre(PlannedJob{kA, {1, 2, 3}}, PlannedJob{kB, {1, 2}}));
}

TEST(Schedule, BatchesOnlyWhatIsNeitherStoredNorQueued) {
  const Decision decision = Schedule({{kA, 7, {1, 4}}}, {{kA, {1, 2}, "", "j"}}, 3);
  EXPECT_THAT(decision.add, ElementsAre(PlannedJob{kA, {3, 5, 6}}, PlannedJob{kA, {7}}));
  EXPECT_THAT(decision.withdraw, IsEmpty());
}

TEST(Schedule, WithdrawsJobsThatAnEditOutdated) {
  const Decision decision = Schedule({{kA, 3, {}, "new"}},
                                     {{kA, {1}, "old", "other terms"},
                                      {kA, {2}, "new", "fits"},
                                      {kA, {3, 4}, "new", "too many"},
                                      {kB, {1}, "new", "other cell"}},
                                     {});
  EXPECT_THAT(decision.withdraw, ElementsAre("other terms", "too many", "other cell"));
  EXPECT_THAT(decision.add, IsEmpty()) << "a withdrawn job may yet deliver its repeats";
}

TEST(Schedule, APilotIsOneJobWhateverTheBatch) {
  EXPECT_THAT(Schedule({{kPilot, 3}}, {}, 1).add, ElementsAre(PlannedJob{kPilot, {1, 2, 3}}));
}

TEST(Estimate, UsesACellsOwnTimesThenItsProjectsThenAll) {
  EXPECT_THAT(EstimateTimesLeft({{"a", 2, 1, seconds(10), seconds(4)},
                                 {"a", 1, 1},
                                 {"b", 0, 0, seconds(30), seconds(8)},
                                 {"c", 1, 1}}),
              ElementsAre(seconds(24), seconds(14), seconds(0), seconds(26)));
}

TEST(Estimate, IsUnknownBeforeAnyRepeat) {
  EXPECT_EQ(Total(EstimateTimesLeft({{"a", 2, 1, std::nullopt, seconds(4)}})), std::nullopt);
}

}  // namespace
}  // namespace hotgrid
