#pragma once

#include <array>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "coordinator/analysis/figure.h"
#include "proto/trial.pb.h"

// The verdict on a version.

namespace hotgrid::analysis {

// In the order of kVersionVerdicts.
enum class VersionVerdict { kFaster, kSlower, kSame, kUndecided, kIdentical, kBroken };
inline constexpr auto kVersionVerdicts =
    std::to_array<const char*>({"faster", "slower", "same", "undecided", "identical", "broken"});

inline const char* NameOf(VersionVerdict verdict) {
  return kVersionVerdicts.at(static_cast<size_t>(verdict));
}

// What a trial has found out about a version so far.
struct Evidence {
  std::optional<proto::Screening> screening = {};
  // Why it broke while it was timed.
  std::optional<std::string> failure = {};
  std::vector<proto::Timing> timings = {};
  // The version that was timed in its place, since it builds the same. Empty if there is none.
  std::string twin = {};
  // The tests that fail on the baseline, at least at times.
  std::set<std::string> excused_tests = {};
};

// The version's cost over the baseline's.
struct CostRatio {
  double value = 1;
  // None while the rounds are too few.
  std::optional<Interval> interval = {};
};

struct Judgement {
  // None until the trial has got to it.
  std::optional<VersionVerdict> verdict = {};
  std::optional<CostRatio> whole = {};
  // Of the tests that run the changed code, where they take under half of a run.
  std::optional<CostRatio> covering = {};
  size_t rounds = 0;
  std::string reason = {};
};

Judgement Judge(const Evidence& evidence, const proto::Rule& rule);

// As in "12% faster (10 to 14%)", or "not measurably changed (from 1.5% faster to 0.9% slower)".
std::string DescribeRatio(const CostRatio& ratio);
// As in "passes all 1,231 tests".
std::string DescribePassing(const Evidence& evidence);

}  // namespace hotgrid::analysis
