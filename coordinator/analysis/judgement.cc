#include "coordinator/analysis/judgement.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/text.h"
#include "common/trial/sequential.h"

namespace hotgrid::analysis {
namespace {

CostRatio RatioOf(const SequentialTest& test) {
  CostRatio ratio{test.Ratio()};
  if (const auto interval = test.Interval()) ratio.interval = {interval->first, interval->second};
  return ratio;
}

std::optional<CostRatio> RatioOfCoveringTests(const Evidence& evidence, const proto::Rule& rule) {
  SequentialTest test(rule);
  double covering = 0;
  double whole = 0;
  for (const proto::Timing& timing : evidence.timings) {
    if (timing.baseline_covering() <= 0 || timing.version_covering() <= 0) return std::nullopt;
    test.Add(timing.baseline_covering(), timing.version_covering());
    covering += timing.baseline_covering();
    whole += timing.baseline_cost();
  }
  return 2 * covering < whole ? std::optional(RatioOf(test)) : std::nullopt;
}

std::optional<VersionVerdict> VerdictOf(const SequentialTest& test) {
  switch (test.speed()) {
    case Speed::kFaster:
      return VersionVerdict::kFaster;
    case Speed::kSlower:
      return VersionVerdict::kSlower;
    case Speed::kSame:
      return VersionVerdict::kSame;
    case Speed::kUndecided:
      break;
  }
  return test.IsOver() ? std::optional(VersionVerdict::kUndecided) : std::nullopt;
}

std::string JoinClauses(std::vector<std::string> clauses) {
  std::erase(clauses, "");
  return Join(clauses, "; ");
}

std::string ReasonOfTimed(const Evidence& evidence, const Judgement& judgement,
                          const SequentialTest& test) {
  const proto::Screening& screening = evidence.screening.value();
  std::vector<std::string> clauses;
  if (!judgement.verdict) clauses.emplace_back("its timing has not ended");
  if (judgement.verdict == VersionVerdict::kUndecided) {
    clauses.push_back(
        fmt::format("about {} would decide it", Count(test.MoreRoundsNeeded(), "more round")));
  }
  clauses.push_back("it " + DescribePassing(evidence));
  if (judgement.covering) {
    const int tests = screening.covering_tests_size();
    clauses.push_back(
        fmt::format("the {} the changed code {} {}",
                    tests == 1 ? "test that runs" : Count(tests, "test") + " that run",
                    tests == 1 ? "is" : "are", DescribeRatio(*judgement.covering)));
  }
  if (const auto& methods = screening.changed_methods(); !methods.empty()) {
    clauses.push_back("it changes " + AbbreviatedList({methods.begin(), methods.end()}));
  }
  if (!evidence.twin.empty()) clauses.push_back("it builds the same as " + evidence.twin);
  clauses.push_back(screening.detail());
  return JoinClauses(std::move(clauses));
}

// In percent, with a decimal where a whole number would say little.
std::string Points(double fraction) {
  return fmt::format("{:.{}f}", 100 * fraction, std::abs(fraction) < 0.095 ? 1 : 0);
}

}  // namespace

Judgement Judge(const Evidence& evidence, const proto::Rule& rule) {
  if (!evidence.screening) return {.reason = "it has not been built yet"};
  const proto::Screening& screening = *evidence.screening;
  if (screening.outcome() == proto::Screening::OUTCOME_BROKEN || evidence.failure) {
    return {.verdict = VersionVerdict::kBroken,
            .reason = evidence.failure.value_or(screening.detail())};
  }
  if (screening.outcome() == proto::Screening::OUTCOME_IDENTICAL) {
    return {.verdict = VersionVerdict::kIdentical,
            .reason = JoinClauses({"it builds the same code as the baseline", screening.detail()})};
  }

  SequentialTest test(rule);
  for (const proto::Timing& timing : evidence.timings) {
    test.Add(timing.baseline_cost(), timing.version_cost());
  }
  Judgement judgement{.verdict = VerdictOf(test), .rounds = test.rounds()};
  if (test.rounds() > 0) {
    judgement.whole = RatioOf(test);
    judgement.covering = RatioOfCoveringTests(evidence, rule);
  }
  judgement.reason = ReasonOfTimed(evidence, judgement, test);
  return judgement;
}

std::string DescribeRatio(const CostRatio& ratio) {
  if (!ratio.interval) return "not known to have changed";
  const auto [low, high] = *ratio.interval;
  if (high < 1) {
    return fmt::format("{}% faster ({} to {}%)", Points(1 - ratio.value), Points(1 - high),
                       Points(1 - low));
  }
  if (low > 1) {
    return fmt::format("{}% slower ({} to {}%)", Points(ratio.value - 1), Points(low - 1),
                       Points(high - 1));
  }
  return fmt::format("not measurably changed (from {}% faster to {}% slower)", Points(1 - low),
                     Points(high - 1));
}

std::string DescribePassing(const Evidence& evidence) {
  const uint32_t tests = evidence.screening.value().tests();
  if (tests == 0) return "runs without an error, though no test checks it";
  const std::string all =
      tests == 1 ? "its one test" : fmt::format("all {} tests", WithCommas(tests));
  if (evidence.excused_tests.empty()) return "passes " + all;
  return fmt::format("passes its {} except {}, which the baseline fails too, at least at times",
                     Count(tests, "test"), AbbreviatedList(evidence.excused_tests));
}

}  // namespace hotgrid::analysis
