#include "coordinator/analysis/changes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "coordinator/analysis/shares.h"
#include "coordinator/analysis/turns.h"

namespace hotgrid::analysis {
namespace {

// One figure of one cell.
struct Observed {
  // Over the repeats.
  Moments values;
  // What one sample adds to their mean by chance.
  double step = 0;
};

// The part of one sample's weight that is random. A large object or a long wait is always sampled.
double WeightByChance(const Cell& cell, Tally tally) {
  constexpr double kMaxBytes = 32 << 10;
  constexpr double kLongestWait = 1e6;
  const double mean =
      static_cast<double>(tally.weight) / static_cast<double>(std::max<uint64_t>(tally.samples, 1));
  if (cell.metric == Metric::kMemory) return std::min(mean, kMaxBytes);
  return cell.metric == Metric::kLock ? std::min(mean, kLongestWait) : mean;
}

// A cell's figures for any method, also for one that it lacks.
class Lookup {
 public:
  explicit Lookup(const Cell& cell)
      : cell_(cell),
        total_(cell.Total()),
        shares_(SharesByRepeat(cell)),
        weights_(cell.methods.size() + 1),
        tallies_(cell.methods.size() + 1) {
    shares_.push_back({.count = shares_.front().count});
    for (size_t i = 0; i < cell.repeats.size(); ++i) {
      for (const Entry& entry : cell.repeats[i].entries) {
        weights_[entry.method].emplace_back(i,
                                            static_cast<double>(entry.tally.weight) / cell.Forks());
        tallies_[entry.method] += entry.tally;
      }
    }
  }

  Observed Share(const std::string& method) const {
    return {shares_[IdOf(method)], ByChance(method) / static_cast<double>(total_.weight)};
  }
  Observed Weight(const std::string& method) const {
    return {MomentsOf(weights_[IdOf(method)], cell_.repeats.size()),
            ByChance(method) / cell_.Runs()};
  }

 private:
  // The last place has zeros.
  uint32_t IdOf(const std::string& method) const {
    return cell_.methods.Find(method).value_or(cell_.methods.size());
  }

  double ByChance(const std::string& method) const {
    const Tally own = tallies_[IdOf(method)];
    return WeightByChance(cell_, own.samples > 0 ? own : total_);
  }

  const Cell& cell_;
  Tally total_;
  std::vector<Moments> shares_;
  std::vector<SparseValues> weights_;
  std::vector<Tally> tallies_;
};

Observed TotalOf(const Cell& cell) {
  std::vector<double> totals;
  for (const Repeat& repeat : cell.repeats) {
    totals.push_back(static_cast<double>(repeat.total.weight) / cell.Forks());
  }
  return {MomentsOf(totals), WeightByChance(cell, cell.Total()) / cell.Runs()};
}

// The p-value that the difference would have if only sampling noise were present. A few repeats can
// vary less than that by luck, and Welch's test would then call one sample significant.
double SamplingP(const Observed& x, const Observed& y) {
  if (x.step == 0 || y.step == 0) return 0;
  const double before = x.values.mean;
  const double after = y.values.mean;
  // A sum of chance steps has the variance mean * step, here at the mean of both sides together.
  const double pooled = (before / x.step + after / y.step) / (1 / x.step + 1 / y.step);
  const double variance = pooled * (x.step + y.step);
  return variance > 0 ? std::erfc(std::abs(after - before) / std::sqrt(2 * variance)) : 1;
}

// Its p is not yet corrected.
Shift ShiftOf(const Observed& x, const Observed& y, const std::string& why_untested = "",
              double drift = 1) {
  const double allowance = (drift - 1) * std::min(x.values.mean, y.values.mean);
  Shift shift{
      x.values.mean, y.values.mean,
      why_untested.empty() ? Welch(x.values, y.values, allowance) : Undefined{why_untested}};
  shift.corrected_p = shift.test ? Figure(std::max(shift.test->p, SamplingP(x, y)))
                                 : Undefined{shift.test.reason()};
  return shift;
}

double DriftOfWeights(const Cell& a, const Cell& b) {
  return a.metric == Metric::kMemory ? 1 : DriftBetween(a, b);
}

void ApplyHolmCorrection(std::vector<MethodChange>& changes, Shift MethodChange::* shift) {
  std::vector<Figure> p_values;
  for (const MethodChange& change : changes) p_values.push_back((change.*shift).corrected_p);
  p_values = Holm(std::move(p_values));
  for (size_t i = 0; i < changes.size(); ++i) (changes[i].*shift).corrected_p = p_values[i];
}

// A cell's pooled shares, and the least that makes a method hot in it.
struct HotShares {
  explicit HotShares(const Cell& cell) {
    constexpr double kNotable = 0.02;
    const std::vector<MethodShare> pooled = PooledShares(cell);
    for (const MethodShare& method : pooled) shares[cell.methods[method.method]] = *method.share;
    least = std::min(kNotable, *pooled.front().share / 10);
    if (pooled.size() > kTopMethods) least = std::max(least, *pooled[kTopMethods - 1].share);
  }

  std::map<std::string, double> shares;
  double least = 0;
};

}  // namespace

std::string WhyCostsDiffer(const Cell& a, const Cell& b) {
  if (a.metric != b.metric || a.unit != b.unit) return "the cells' weights are in different units";
  if (!DifferenceOf(a.outcomes, b.outcomes).empty()) {
    return kTestsDiffer;
  }
  if (a.weighed_by != b.weighed_by || a.inclusive != b.inclusive) {
    return "the cells' profilers or their settings differ";
  }
  if (a.metric != Metric::kMemory && a.provenance && b.provenance &&
      a.provenance->machine_id != b.provenance->machine_id) {
    return "the cells were timed on different machines";
  }
  return "";
}

Maybe<std::vector<MethodChange>> MethodChanges(const Cell& before, const Cell& after) {
  Names methods;
  for (const Cell* cell : {&before, &after}) {
    if (cell->Total().weight == 0) return Undefined{fmt::format("{} has no samples", cell->name)};
    for (uint32_t id = 0; id < cell->methods.size(); ++id) methods.Add(cell->methods[id]);
  }

  const Lookup first(before);
  const Lookup second(after);
  const std::string why_no_costs = WhyCostsDiffer(before, after);
  const double drift = DriftOfWeights(before, after);
  std::vector<MethodChange> changes;
  for (uint32_t id = 0; id < methods.size(); ++id) {
    const std::string& method = methods[id];
    changes.push_back({method, ShiftOf(first.Share(method), second.Share(method)),
                       ShiftOf(first.Weight(method), second.Weight(method), why_no_costs, drift)});
  }
  ApplyHolmCorrection(changes, &MethodChange::share);
  ApplyHolmCorrection(changes, &MethodChange::weight);

  std::ranges::sort(changes, [](const MethodChange& a, const MethodChange& b) {
    const double x = std::abs(a.share.change());
    const double y = std::abs(b.share.change());
    return x != y ? x > y : a.method < b.method;
  });
  return changes;
}

Shift ChangeOfTotal(const Cell& before, const Cell& after) {
  return ShiftOf(TotalOf(before), TotalOf(after), WhyCostsDiffer(before, after),
                 DriftOfWeights(before, after));
}

std::vector<bool> ChangesBeyondNoise(const Cell& before, const Cell& after,
                                     const std::vector<std::pair<PartOfCell, PartOfCell>>& parts) {
  const double drift = WhyCostsDiffer(before, after).empty() ? DriftOfWeights(before, after) : 1;
  const double first_step = WeightByChance(before, before.Total());
  const double second_step = WeightByChance(after, after.Total());
  std::vector<Figure> p_values;
  for (const auto& [first, second] : parts) {
    const Observed x{MomentsOf(first.values), first_step * first.scale};
    const Observed y{MomentsOf(second.values), second_step * second.scale};
    const Figure p = ShiftOf(x, y, "", drift).corrected_p;
    p_values.emplace_back(p ? *p : x.values.mean == y.values.mean ? 1 : SamplingP(x, y));
  }
  std::vector<bool> beyond_noise;
  for (const Figure& p : Holm(std::move(p_values))) beyond_noise.push_back(*p <= kSignificance);
  return beyond_noise;
}

bool HotMethodsAgree(const Cell& a, const Cell& b) {
  // Two methods may change places if the ratio of their shares changes by less.
  constexpr double kClose = 1.5;
  for (const Cell* cell : {&a, &b}) {
    if (cell->Total().weight == 0 || cell->SamplesPerRepeat() < kFewestSamplesToRank) return false;
  }
  HotShares first(a);
  HotShares second(b);
  std::vector<std::pair<double, double>> hot;
  for (const auto& [method, share] : second.shares) first.shares.try_emplace(method, 0);
  for (const auto& [method, x] : first.shares) {
    const double y = second.shares[method];
    if (x < first.least && y < second.least) continue;
    if (x < first.least / 2 || y < second.least / 2) return false;
    hot.emplace_back(x, y);
  }
  for (const auto& [x, y] : hot) {
    for (const auto& [other_x, other_y] : hot) {
      if (x > other_x && y < other_y && x / other_x > kClose * y / other_y) return false;
    }
  }
  return true;
}

}  // namespace hotgrid::analysis
