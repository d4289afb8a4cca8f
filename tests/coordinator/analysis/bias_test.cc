#include "coordinator/analysis/verdict.h"
#include "coordinator/output/tables/advice.h"
#include "tests/coordinator/analysis/cells.h"
#include "tests/support/environment.h"

namespace hotgrid::analysis {
namespace {

using std::chrono::milliseconds;
using ::testing::HasSubstr;

constexpr uint64_t kSecond = 1'000'000'000;

// Ten seconds of a program on one thread, of which the samples stand for a part.
BiasEvidence Seeing(const std::string& profiler, double part) {
  return {profiler,
          Metric::kCpu,
          17,
          0,
          milliseconds(1),
          ThreadTime{.program_ns = 10 * kSecond,
                     .sampled_ns = static_cast<uint64_t>(part * 10 * kSecond)}};
}

TEST(Bias, SamplesMustAddUpToTheKernelsTime) {
  EXPECT_DOUBLE_EQ(*BiasOf(Seeing("jfr", 0.17)).cpu_seen, 0.17);
  EXPECT_THAT(BiasOf(Seeing("jfr", 0.17)).Explanation(),
              ::testing::AllOf(HasSubstr("only 17%"), HasSubstr("use the profiler async")));
  EXPECT_THAT(BiasOf(Seeing("jfr", 1.5)).cause, HasSubstr("not running"));
  EXPECT_TRUE(BiasOf(Seeing("async", 0.8)).is_biased());
  EXPECT_FALSE(*BiasOf(Seeing("jfr", 0.95)).verdict);
  EXPECT_FALSE(*BiasOf(Seeing("async", 0.97)).verdict);
}

TEST(Bias, ThreadsTooShortToSampleAreNotTakenForTheProfilersOwnTime) {
  BiasEvidence evidence = Seeing("async", 0.85);
  evidence.period = std::chrono::microseconds(200);
  EXPECT_FALSE(*BiasOf(evidence).verdict);
  evidence.thread_time->remnants_ns = kSecond;
  EXPECT_THAT(BiasOf(evidence).Explanation(),
              HasSubstr("too short to be sampled; use async with a shorter"));
  evidence = Seeing("async", 0.75);
  evidence.period = std::chrono::microseconds(50);
  EXPECT_TRUE(BiasOf(evidence).is_biased());
}

TEST(Bias, AFewSamplesMayBeOffByChance) {
  BiasEvidence evidence = Seeing("async", 0.7);
  evidence.period = std::chrono::seconds(1);
  EXPECT_FALSE(*BiasOf(evidence).verdict);
}

TEST(Bias, SamplesThatWereLostAreNoChance) {
  BiasEvidence evidence = Seeing("jfr-cputime", 0.7);
  evidence.jdk_major = 25;
  evidence.period = std::chrono::seconds(1);
  evidence.lost_fraction = 0.05;
  EXPECT_FALSE(*BiasOf(evidence).verdict);
  evidence.lost_fraction = 0.3;
  EXPECT_EQ(BiasOf(evidence).Explanation(),
            "the profiler lost 30% of its samples; use the profiler async");
}

TEST(Bias, KnownFaultsCountWhateverTheSamplesAddUpTo) {
  BiasEvidence crowd = Seeing("jfr", 1);
  crowd.thread_time->beyond_five_ns = 3 * kSecond;
  EXPECT_THAT(BiasOf(crowd).cause, HasSubstr("five threads"));
  crowd.profiler = "async";
  EXPECT_FALSE(*BiasOf(crowd).verdict);

  EXPECT_THAT(BiasOf(Seeing("hprof", 1)).cause, HasSubstr("safepoints"));
  EXPECT_THAT(BiasOf({"async", Metric::kCpu, 11}).remedy, HasSubstr("on JDK 17 or later"));
  EXPECT_THAT(BiasOf({"jfr", Metric::kMemory, 25}).cause, HasSubstr("in a loop"));
  EXPECT_TRUE(BiasOf({"async", Metric::kMemory, 17, 0}).is_biased());
  EXPECT_FALSE(*BiasOf({"async", Metric::kMemory, 17, 1}).verdict);
  EXPECT_THAT(
      BiasOf({"async", Metric::kLock, 21, 0, {}, ThreadTime{.has_virtual_threads = true}}).cause,
      HasSubstr("virtual threads"));
}

TEST(Bias, IsUndefinedWithoutTheKernelsTime) {
  EXPECT_FALSE(BiasOf({"jfr", Metric::kCpu, 17}).verdict);
  EXPECT_FALSE(BiasOf({"jfr", Metric::kLock, 21}).verdict);
}

TEST(Bias, OnlyAStableCellThatIsKnownToBeTrueIsRecommended) {
  const auto advice = [](const Bias& bias, uint64_t scale) {
    Cell cell = CellOfCounts("a", std::vector(3, std::vector{4 * scale, 2 * scale, scale}));
    cell.bias = bias;
    const Consistency consistency = ConsistencyOf(cell, {});
    EXPECT_EQ(*consistency.verdict, Verdict::kStable);
    EXPECT_EQ(IsRecommended(consistency), AdviceOn(consistency) == "use the ranking");
    return AdviceOn(consistency);
  };
  EXPECT_EQ(advice(BiasOf(Seeing("async", 1)), 100), "use the ranking");
  EXPECT_THAT(advice(BiasOf(Seeing("async", 1)), 1), HasSubstr("take more samples"));
  EXPECT_THAT(advice(BiasOf(Seeing("jfr", 0.2)), 100),
              HasSubstr("biased, so use the profiler async"));
  EXPECT_THAT(advice({}, 100), HasSubstr("may all be biased"));
}

TEST(Bias, TiesAndFailingTestsQualifyTheAdvice) {
  Cell cell = CellOfCounts("a", {{90, 20, 20, 10}, {80, 30, 30, 10}});
  cell.bias = BiasOf(Seeing("async", 1));
  EXPECT_THAT(AdviceOn(ConsistencyOf(cell, {})), HasSubstr("but for its ties (2 of the top ten)"));
  cell.outcomes.failed = {"T.t"};
  EXPECT_THAT(AdviceOn(ConsistencyOf(cell, {})), HasSubstr("mend or exclude 1 failing test"));
}

}  // namespace
}  // namespace hotgrid::analysis
