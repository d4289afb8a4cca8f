#include "coordinator/analysis/calling_tests.h"
#include "coordinator/analysis/main_tests.h"
#include "tests/support/environment.h"
#include "tests/support/events.h"

namespace hotgrid::analysis {
namespace {

TEST(TestsFound, AreTheSampledPartOfTheTruePairs) {
  Cell cell;
  cell.AddRepeat(
      {{{"a", {2, 2}, {"t1", "stray"}}, {"b", {1, 1}, {"t1"}}, {"jdk", {1, 1}, {"t1"}}}});
  cell.AddRepeat({{{"a", {2, 2}, {"t1", "t2"}}}});
  std::map<std::string, std::set<std::string>> truth = {{"a", {"t1", "t2", "t3", "t4"}},
                                                        {"b", {"t1"}}};
  const TestsFound found =
      *TestsFoundIn(cell, [&](const std::string& label) { return truth[label]; });
  EXPECT_EQ(found.methods, 2U);
  EXPECT_DOUBLE_EQ(found.pooled, 3.0 / 5);
  EXPECT_DOUBLE_EQ(found.per_repeat, 4.0 / 10);
  EXPECT_DOUBLE_EQ(found.median, 0.75);
}

TEST(MainTests, NeedMoreThanHalfOfEnoughSamples) {
  const Profile profile = testing::SmallProfile();
  MainTests main;
  main.Add(profile, {});
  EXPECT_FALSE(main.OfList());
  Profile other = profile;
  other.tests = {"T.other"};
  for (const Profile& more : {profile, other, other}) main.Add(more, {});
  EXPECT_FALSE(main.OfList());
  main.Add(other, {});
  EXPECT_EQ(main.OfList().value().test, "T.other");
  EXPECT_DOUBLE_EQ(main.OfList().value().share, 0.6);
}

}  // namespace
}  // namespace hotgrid::analysis
