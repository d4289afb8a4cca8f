#pragma once

#include <array>
#include <optional>
#include <vector>

#include "proto/trial.pb.h"

namespace hotgrid {

// The chance that any version of a trial gets an interval that misses its true ratio.
inline constexpr double kTrialErrorRate = 0.05;

enum class Speed { kUndecided, kFaster, kSlower, kSame };

// Compares a version's cost with its baseline's, round by round. Its interval is valid however
// often one looks, so a worker stops by it, and the coordinator gets the same verdict.
//
// The two runs of a round are in random order, so the logarithm of their ratio is symmetric about
// the true one, whatever the noise and the drift. A gambler who bets an odd function of its
// distance from a supposed ratio then has a fair game if that ratio is true, and by Ville's
// inequality multiplies the stake by 1/p with a chance of at most p. The interval has the ratios
// against which that has not happened. See Ramdas, Ruf, Larsson and Koolen, "Admissible
// anytime-valid sequential inference must rely on nonnegative martingales" (2020), on symmetry, and
// Waudby-Smith and Ramdas, "Estimating means of bounded random variables by betting" (JRSS B,
// 2024).
class SequentialTest {
 public:
  explicit SequentialTest(const proto::Rule& rule);

  // Both costs must be above zero.
  void Add(double baseline_cost, double version_cost);

  size_t rounds() const { return rounds_.size(); }
  Speed speed() const;
  bool IsOver() const { return speed() != Speed::kUndecided || rounds() >= max_rounds_; }

  // The version's cost over the baseline's in a typical round. There must be a round.
  double Ratio() const;
  // None while the rounds are too few for any interval.
  std::optional<std::pair<double, double>> Interval() const;
  // About how many more rounds would decide it, if Ratio() is true.
  size_t MoreRoundsNeeded() const;

 private:
  // The stake is split among gamblers who expect changes of these many standard deviations.
  static constexpr std::array kBoldness = {0.25, 0.5, 1.0, 2.0, 5.0};

  struct Round {
    double log_ratio = 0;
    // The noise, as the earlier rounds showed it.
    double deviation = 0;
  };

  // The winnings of the bets against one supposed ratio.
  class Bets {
   public:
    explicit Bets(double log_ratio) : log_ratio_(log_ratio) {}
    void Settle(const Round& round);
    // The logarithms of the factors by which the stakes have grown: of the bets that the true
    // ratio is higher, and that it is lower.
    double OnHigher() const { return LogOfMean(on_higher_); }
    double OnLower() const { return LogOfMean(on_lower_); }

   private:
    using Logarithms = std::array<double, kBoldness.size()>;
    static double LogOfMean(const Logarithms& logarithms);

    double log_ratio_;
    Logarithms on_higher_ = {};
    Logarithms on_lower_ = {};
  };

  double Deviation() const;
  // The logarithm of the ratio up to which `is_too_low` holds of the bets against it.
  template <typename Predicate>
  double Bisect(const Predicate& is_too_low) const;

  double margin_;
  size_t max_rounds_;
  // The logarithm of the factor that refutes a ratio.
  double threshold_;
  std::vector<Round> rounds_;
  // These three decide the verdict, so they are kept up to date.
  Bets against_one_{0};
  Bets against_low_margin_;
  Bets against_high_margin_;
};

}  // namespace hotgrid
