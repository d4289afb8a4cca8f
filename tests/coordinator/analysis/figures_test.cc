// Figures that can be worked out by hand.

#include <gmock/gmock.h>

#include "coordinator/analysis/agreement.h"
#include "coordinator/analysis/call_graph.h"
#include "coordinator/analysis/changes.h"
#include "coordinator/analysis/consistency.h"
#include "coordinator/analysis/descriptive.h"
#include "tests/coordinator/analysis/cells.h"

namespace hotgrid::analysis {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Pair;

SetAgreement Between(const std::string& a, const std::string& b) {
  return AgreementOf(Side(CellOfLetters("a", {a})), Side(CellOfLetters("b", {b})), 0.9).sets[0];
}

TEST(Figures, WrboOfTwoLists) {
  EXPECT_NEAR(*Between("abcde", "bacef").wrbo.median, 0.750555, 1e-6);
  EXPECT_EQ(*Between("abc", "").wrbo.median, 0);
  EXPECT_EQ(Between("", "").wrbo.median.reason(), "both sets are empty");
}

TEST(Figures, OnlyWrboScoresAPrefixBelowOne) {
  const SetAgreement prefix = Between("abc", "abcdefghij");
  EXPECT_NEAR(*prefix.wrbo.median, 0.566, 0.0005);
  EXPECT_NEAR(*prefix.tie_aware.median, 1, 1e-12);
}

TEST(Figures, SpearmanSaysWhyItIsUndefined) {
  EXPECT_DOUBLE_EQ(*Between("abcde", "bacde").spearman, 0.9);
  EXPECT_NEAR(*Between("abcde", "bacde").spearman_p, 0.037386, 1e-6);
  EXPECT_EQ(*Between("abc", "cba").spearman_p, 0);
  EXPECT_EQ(*Between("ab", "ba").spearman, -1);
  EXPECT_EQ(Between("ab", "ba").spearman_p.reason(), "only 2 methods are in both sets");
  EXPECT_EQ(Between("ab", "bc").spearman.reason(), "fewer than 2 methods are in both sets");
}

TEST(Figures, SpearmansPIsExactForFewMethods) {
  EXPECT_DOUBLE_EQ(*Between("abc", "cba").BestSpearmanP(), 2.0 / 6);
  // The same order, its four swaps of neighbours, and the reverse of each.
  EXPECT_DOUBLE_EQ(*Between("abcde", "bacde").BestSpearmanP(), 10.0 / 120);
  const SetAgreement many = Between("abcdefghi", "badcfehgi");
  EXPECT_EQ(*many.BestSpearmanP(), *many.spearman_p);
}

TEST(Figures, QuartilesInterpolate) {
  EXPECT_EQ(Median({4, 1, 2, 3}), 2.5);
  EXPECT_EQ(Iqr({4, 1, 2, 3}), 1.5);
  EXPECT_THAT(AverageRanks({5, 1, 5, 9}), ElementsAre(2.5, 1, 2.5, 4));
}

TEST(Figures, SetsAndAppearances) {
  const Consistency result = ConsistencyOf(CellOfLetters("a", {"abc", "abd", "aeb", "ac"}), {});
  EXPECT_EQ(result.In(MethodSet::kUnion).methods, 5U);
  EXPECT_EQ(result.In(MethodSet::kMedian).methods, 3U);
  EXPECT_EQ(result.In(MethodSet::kIntersection).methods, 1U);
  EXPECT_THAT(result.appearances, ElementsAre(2, 1, 1, 1));
  EXPECT_EQ(RepeatsToSee(1), 5);
  EXPECT_EQ(RepeatsToSee(50), 10);
}

TEST(Figures, PairsOfEmptyListsAreCountedAndLeftOut) {
  const Consistency result = ConsistencyOf(CellOfLetters("a", {"a", "a", "a", "b", "c"}), {});
  EXPECT_EQ(result.In(MethodSet::kMedian).wrbo.undefined_pairs, 1U);
  EXPECT_EQ(*result.In(MethodSet::kMedian).wrbo.median, 0);
  EXPECT_EQ(result.In(MethodSet::kIntersection).wrbo.median.reason(), "the set is empty");
}

TEST(Figures, OneRepeatOrNoSamplesGiveReasonsAndNoNumbers) {
  const Consistency one = ConsistencyOf(CellOfLetters("a", {"abc"}), {});
  EXPECT_EQ(one.verdict.reason(), "it needs at least 2 repeats");
  EXPECT_EQ(one.baseline.reason(), "it needs at least 2 repeats");
  const Cell empty = CellOfLetters("b", {"", "", "", ""});
  EXPECT_EQ(ConsistencyOf(empty, {}).baseline.reason(), "the cell has no samples");
  EXPECT_EQ(MethodChanges(empty, empty).reason(), "b has no samples");
  EXPECT_EQ(TestRankings(empty, empty, 0.9).reason(), "repeat 1 of b has no samples");
}

TEST(Figures, MemoryHasNoSamplingBaseline) {
  Cell cell = CellOfLetters("a", {"abc", "bac"});
  cell.metric = Metric::kMemory;
  EXPECT_EQ(ConsistencyOf(cell, {}).baseline.reason(), "memory events are not independent draws");
}

TEST(Figures, IntervalOfAShareAndTheRepeatsToNarrowIt) {
  const Cell cell = CellOfCounts("a", {{50, 50}, {60, 40}, {70, 30}});
  const std::vector<MethodShare> shares = PooledShares(cell);
  // 0.6 +- t(2) * 0.1 / sqrt(3), with t(2) = 4.302653.
  EXPECT_NEAR(shares[0].interval->low, 0.351586, 1e-6);
  EXPECT_NEAR(shares[0].interval->high, 0.848414, 1e-6);
  // t(16) / sqrt(17) is 0.514, and t(17) / sqrt(18) is 0.497.
  EXPECT_EQ(PrecisionOf(cell, shares, 0.05)->more_repeats, 15);
  EXPECT_EQ(PrecisionOf(cell, shares, 0.3)->more_repeats, 0);
  // A variance of 100, where sampling gives 100 * 0.6 * 0.4.
  EXPECT_NEAR(*Dispersion(cell, shares), 100.0 / 24, 1e-12);
}

TEST(Figures, WelchAndHolm) {
  // t = 3 / sqrt(2 / 3) at 4 degrees of freedom.
  EXPECT_NEAR(Welch(MomentsOf({1, 2, 3}), MomentsOf({4, 5, 6}))->p, 0.021312, 1e-6);
  EXPECT_NEAR(Welch(MomentsOf({1, 2, 3}), MomentsOf({4, 5, 6}))->interval.low, 0.733042, 1e-6);
  EXPECT_EQ(Welch(MomentsOf({0.1, 0.1, 0.1}), MomentsOf({0.7, 0.7, 0.7})).reason(),
            "neither side varies between its repeats");
  const std::vector<Figure> p = Holm({0.04, Undefined{"none"}, 0.01, 0.03});
  EXPECT_DOUBLE_EQ(*p[0], 0.06);
  EXPECT_FALSE(p[1]);
  EXPECT_DOUBLE_EQ(*p[2], 0.03);
  EXPECT_DOUBLE_EQ(*p[3], 0.06);
}

TEST(Figures, ThreeRepeatsASideCannotReachSignificance) {
  const Maybe<RankingDifference> test = TestRankings(
      CellOfLetters("a", {"abc", "abc", "abc"}), CellOfLetters("b", {"xyz", "xyz", "xyz"}), 0.9);
  EXPECT_DOUBLE_EQ(test->least_p, 0.1);
  EXPECT_NEAR(test->p, 0.1, 0.01);
}

TEST(Figures, EachMethodGetsTheFirstTestPatternThatFits) {
  Cell cell;
  for (int repeat = 0; repeat < 10; ++repeat) {
    const auto seen = [&](int first, int second) {
      std::vector<std::string> tests;
      if (repeat < first) tests.emplace_back("first");
      if (repeat < second) tests.emplace_back("second");
      return tests;
    };
    cell.AddRepeat({{{"a", {}, seen(10, 9)},
                     {"b", {}, seen(10, 8)},
                     {"c", {}, seen(5, 1)},
                     {"d", {}, seen(4, 4)}}});
  }
  std::vector<TestPattern> patterns;
  for (const CallingTests& tests : CallingTestsOf(cell)) patterns.push_back(tests.pattern);
  EXPECT_THAT(patterns, ElementsAre(TestPattern::kAllNearlyAlways, TestPattern::kSomeAlways,
                                    TestPattern::kSomeInHalf, TestPattern::kNoneInHalf));
}

TEST(Figures, AComparisonNamesWhatElseDiffers) {
  Cell a = CellOfLetters("a", {"ab"});
  a.kind = CellKind::kProfiled;
  Cell b = a;
  a.provenance = b.provenance = {"id1", "lab1", "abc", "suite", 1};
  EXPECT_THAT(AgreementOf(Side(a), Side(b), 0.9).confounders, IsEmpty());
  b.provenance = {"id2", "lab2", "def", "method", 4};
  EXPECT_THAT(AgreementOf(Side(a), Side(b), 0.9).confounders,
              ElementsAre("different machines (lab1 and lab2)", "different commits (abc and def)",
                          "different isolation (suite and method)", "different forks (1 and 4)"));
}

TEST(Figures, ARecursiveMethodCountsOnceForEachSample) {
  const Profile profile{
      .unit = "samples",
      .methods = {{.label = "main"}, {.class_name = "a.Tree", .label = "walk"}, {.label = "visit"}},
      .frames = {{0, 1}, {1, 10}, {1, 11}, {2, 20}},
      .stacks = {{.frames = {3, 2, 1, 1, 0}, .tally = {5, 5}},
                 {.frames = {1, 1}, .truncated = true, .tally = {1, 1}},
                 {.frames = {0}, .tally = {2, 2}}}};
  Neighbours walk{.label = "walk"};
  walk.Add(profile);
  EXPECT_EQ(walk.inclusive.weight, 6U);
  InclusiveShares shares;
  shares.Add(profile);
  EXPECT_EQ(*shares.ShareOf("walk"), 0.75);
  EXPECT_EQ(shares.TruncatedShare(), 0.125);
  EXPECT_EQ(*SpeedUpBound(0.75), 4);
  EXPECT_THAT(walk.callers,
              ElementsAre(Pair("(stack cut off)", Tally{1, 1}), Pair("main", Tally{5, 5})));
  EXPECT_THAT(walk.callees, ElementsAre(Pair("(self)", Tally{1, 1}), Pair("visit", Tally{5, 5})));
  EXPECT_THAT(walk.lines,
              ElementsAre(Pair("Tree.java:10", Tally{1, 1}), Pair("Tree.java:11", Tally{5, 5})));
  EXPECT_FALSE(SpeedUpBound(1));
}

}  // namespace
}  // namespace hotgrid::analysis
