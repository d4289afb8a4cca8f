#include <iostream>

#include "common/profile/ranking.h"
#include "tests/support/environment.h"
#include "tests/worker/profilers/profiled.h"

// Real profilers on programs whose true profile is known. Each test prints what it measured.

namespace hotgrid {
namespace {

constexpr char kPlanted[] = "tests/fixtures/planted";
constexpr double kMebibyte = 1 << 20;

Tally TallyOf(const Ranking& ranking, std::string_view label) {
  const auto found = std::ranges::find(ranking.methods, label, &HotMethod::label);
  return found == ranking.methods.end() ? Tally{} : found->tally;
}

// A profiler and a JDK.
using Pairing = std::pair<std::string, int>;

class Planted : public ::testing::TestWithParam<Pairing> {
 protected:
  void SetUp() override {
    jdk_ = testing::FindJdk(GetParam().second);
    REQUIRE_AVAILABLE(jdk_, "the JDK");
  }

  static bool IsHprof() { return GetParam().first == "hprof"; }

  static proto::Profiler Settings(Metric metric) {
    return testing::ProfilerSettings(GetParam().first, metric);
  }

  Profile Measure(const proto::Profiler& settings, const std::string& script) const {
    const testing::Profiled profiled(*jdk_, settings, kPlanted);
    profiled.Run(script);
    return profiled.Read();
  }

 private:
  std::optional<proto::Jdk> jdk_;
};

TEST_P(Planted, CpuTimeComesOutAsSixtyThirtyTen) {
  const Ranking ranking = Rank(Measure(Settings(Metric::kCpu), "java planted.Cpu 60"), {});
  // HPROF samples only at safepoints. These methods have their own, so it still finds them.
  const double tolerance = IsHprof() ? 0.15 : 0.10;
  size_t rank = 0;
  for (const auto& [name, truth] : {std::pair("heavy", 0.6), {"medium", 0.3}, {"light", 0.1}}) {
    const HotMethod& method = ranking.methods.at(rank++);
    const double share = static_cast<double>(method.tally.weight) / ranking.attributed.weight;
    std::cout << method.label << ": " << share << " of " << ranking.attributed.samples << "\n";
    EXPECT_EQ(method.label, std::string("planted.Cpu.") + name + "(long)");
    EXPECT_NEAR(share, truth, tolerance);
  }
}

TEST_P(Planted, BytesComeOutForSmallAndLargeArrays) {
  const Profile profile = Measure(Settings(Metric::kMemory), "java planted.Memory");
  EXPECT_EQ(profile.unit, "bytes");
  for (const auto& [label, truth] :
       {std::pair("planted.Memory.small()", 32.0), {"planted.Memory.large()", 64.0}}) {
    const double measured = TallyOf(Rank(profile, {}), label).weight / kMebibyte;
    std::cout << label << ": " << measured << " MiB\n";
    EXPECT_NEAR(measured, truth, 0.15 * truth) << label;
  }
}

TEST_P(Planted, ConcurrentJvmsArePooled) {
  const Profile profile =
      Measure(Settings(Metric::kMemory), "java planted.Memory & java planted.Memory; wait");
  EXPECT_NEAR(TallyOf(Rank(profile, {}), "planted.Memory.large()").weight / kMebibyte, 128, 8);
}

TEST_P(Planted, MemoryCanBeCountedAsGinDoes) {
  proto::Profiler settings = Settings(Metric::kMemory);
  settings.set_as_gin(true);
  settings.set_depth(IsHprof() ? 1 : 64);
  const Profile profile = Measure(settings, "java planted.Memory");
  const Ranking ranking = Rank(profile, {});
  if (IsHprof()) {
    EXPECT_GT(ranking.dropped.at("below HPROF's cutoff").weight, 0U);
    EXPECT_NEAR(profile.Total().weight / kMebibyte, 96, 2);
  } else {
    EXPECT_EQ(profile.unit, "events");
    EXPECT_GT(TallyOf(ranking, "planted.Memory.small()").weight, 0U);
    EXPECT_EQ(profile.Total().weight, profile.Total().samples);
  }
}

INSTANTIATE_TEST_SUITE_P(With, Planted,
                         ::testing::Values(Pairing("hprof", 8), Pairing("jfr", 8),
                                           Pairing("jfr", 17), Pairing("jfr", 21)),
                         [](const auto& test) {
                           return test.param.first + std::to_string(test.param.second);
                         });

}  // namespace
}  // namespace hotgrid
