#include <fmt/core.h>

#include <cmath>
#include <functional>
#include <numeric>

#include "common/text.h"
#include "common/trial/sequential.h"
#include "coordinator/analysis/random.h"
#include "coordinator/analysis/scores.h"
#include "coordinator/analysis/turns.h"
#include "tests/support/environment.h"

// The error rates of `judge` and `compare`, on simulated and on recorded timings.

namespace hotgrid::analysis {
namespace {

// Gives the time of the baseline's next run.
using Stopwatch = std::function<double()>;

// As a worker times versions whose true ratio is `ratio`: up to four share a run of the baseline.
std::vector<SequentialTest> RunTrial(const Stopwatch& time, size_t versions, double ratio,
                                     Random& random, uint32_t rounds = 100) {
  proto::Rule rule;
  rule.set_margin(0.02);
  rule.set_max_rounds(rounds);
  rule.set_contenders(versions);
  std::vector<SequentialTest> tests(versions, SequentialTest(rule));
  std::vector<size_t> active(versions);
  std::iota(active.begin(), active.end(), 0);
  std::vector<double> turn;
  for (; !active.empty(); std::erase_if(active, [&](size_t i) { return tests[i].IsOver(); })) {
    random.Shuffle(active);
    for (size_t first = 0; first < active.size(); first += 4) {
      turn.resize(std::min<size_t>(4, active.size() - first) + 1);
      for (double& run : turn) run = time();
      random.Shuffle(turn);
      for (size_t i = 1; i < turn.size(); ++i)
        tests[active[first + i - 1]].Add(turn[0], ratio * turn[i]);
    }
  }
  return tests;
}

bool ClaimsAChange(const std::vector<SequentialTest>& tests) {
  return std::ranges::any_of(tests, [](const SequentialTest& test) {
    return test.speed() == Speed::kFaster || test.speed() == Speed::kSlower;
  });
}

double RateOf(int trials, const std::function<bool()>& happens) {
  int count = 0;
  for (int trial = 0; trial < trials; ++trial) count += happens() ? 1 : 0;
  return static_cast<double>(count) / trials;
}

std::map<std::string, Stopwatch> SimulatedMachines(Random& random) {
  return {{"normal", [&] { return 1 + 0.03 * random.Normal(); }},
          {"skewed", [&] { return 1 + 0.03 * std::exp(random.Normal()); }},
          {"outliers", [&] { return (random.Below(10) == 0 ? 3 : 1) + 0.02 * random.Normal(); }},
          {"drift", [&, level = 0.0]() mutable {
             level += 0.01 + 0.02 * random.Normal();
             if (level > 5) level = 0;
             return std::exp(level);
           }}};
}

TEST(Trials, AnIntervalHoldsTheTrueRatioWhenTheTrialStops) {
  Random random(1);
  for (const auto& [name, time] : SimulatedMachines(random)) {
    for (const double ratio : {1.0, 0.96, 1.5}) {
      EXPECT_LE(RateOf(200,
                       [&] {
                         const auto [low, high] =
                             RunTrial(time, 1, ratio, random)[0].Interval().value();
                         return ratio < low || ratio > high;
                       }),
                kTrialErrorRate)
          << name << " " << ratio;
    }
  }
}

TEST(Trials, TheBestOfManyDoesNotWinByLuck) {
  Random random(2);
  for (const auto& [name, time] : SimulatedMachines(random)) {
    EXPECT_LE(RateOf(60, [&] { return ClaimsAChange(RunTrial(time, 20, 1, random)); }),
              kTrialErrorRate)
        << name;
  }
}

TEST(Trials, AChangeIsFoundAndSoIsItsAbsence) {
  Random random(3);
  for (const auto& [name, time] : SimulatedMachines(random)) {
    EXPECT_GE(
        RateOf(100,
               [&] { return RunTrial(time, 1, 0.9, random, 60)[0].speed() == Speed::kFaster; }),
        0.95)
        << name;
  }
  const Stopwatch steady = [&] { return 1 + 0.01 * random.Normal(); };
  EXPECT_GE(RateOf(100, [&] { return RunTrial(steady, 1, 1, random)[0].speed() == Speed::kSame; }),
            0.95);
}

Cell CellThatStartedAt(std::vector<std::string> starts, const std::string& machine = "a") {
  return {.provenance = Provenance{.machine_id = machine, .starts = std::move(starts)}};
}

TEST(Turns, OnlyRepeatsThatAlternateOnOneMachineNeedNoAllowanceForDrift) {
  const Cell first = CellThatStartedAt({"1", "4", "5"});
  EXPECT_EQ(DriftBetween(first, CellThatStartedAt({"2", "3", "6"})), 1);
  EXPECT_GT(DriftBetween(first, CellThatStartedAt({"2", "3", "6"}, "b")), 1);
  EXPECT_GT(DriftBetween(first, CellThatStartedAt({"6", "7", "8"})), 1);
  EXPECT_GT(DriftBetween(first, Cell{}), 1);
}

// On the timings that tests/bench/trials.py has recorded. docs/versions.md has the rates that it
// prints.
class Resampled : public ::testing::TestWithParam<std::string> {
 protected:
  static constexpr int kTrials = 2000;

  Resampled() {
    const std::string text =
        ReadFile(testing::SourcePath("tests/fixtures/timings/" + GetParam() + ".txt"));
    for (const std::string_view line : Lines(text))
      times_.push_back(ParseNumber<double>(line).value());
  }

  // Consecutive runs from a random one on, which keeps the drift.
  Stopwatch Stretch() {
    return
        [this, at = random.Below(times_.size())]() mutable { return times_[at++ % times_.size()]; };
  }

  static void ExpectRare(const std::string& what, const std::function<bool()>& happens) {
    const double rate = RateOf(kTrials, happens);
    fmt::print("{}, {}: {:.2f}%\n", GetParam(), what, 100 * rate);
    EXPECT_LE(rate, kTrialErrorRate) << what;
  }

  Random random{4};

 private:
  std::vector<double> times_;
};

TEST_P(Resampled, JudgeSeldomTellsIdenticalVersionsApart) {
  for (const size_t versions : {1, 20}) {
    ExpectRare(Count(versions, "version"),
               [&] { return ClaimsAChange(RunTrial(Stretch(), versions, 1, random)); });
  }
}

TEST_P(Resampled, CompareSeldomTellsIdenticalCellsApart) {
  Cell cell = CellThatStartedAt({"1", "2"});
  cell.provenance->was_disturbed = GetParam() != "quiet";
  const double drift = DriftBetween(cell, CellThatStartedAt({"3", "4"}));
  for (const size_t repeats : {5, 20}) {
    for (const bool takes_turns : {true, false}) {
      ExpectRare(fmt::format("{} repeats {}", repeats, takes_turns ? "in turns" : "in a row"), [&] {
        const Stopwatch time = Stretch();
        std::array<std::vector<double>, 2> sides;
        for (size_t run = 0; run < 2 * repeats; ++run)
          sides[takes_turns ? run % 2 : run / repeats].push_back(time());
        const Figure p = FactorBetween(sides[0], sides[1], takes_turns ? 1 : drift).p;
        return p && *p <= kSignificance;
      });
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Timings, Resampled, ::testing::Values("quiet", "loaded"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace hotgrid::analysis
