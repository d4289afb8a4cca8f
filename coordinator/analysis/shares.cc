#include "coordinator/analysis/shares.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>

#include "coordinator/analysis/student.h"

namespace hotgrid::analysis {
namespace {

double Ratio(uint64_t part, uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

double RepeatsWithWeight(const Cell& cell) {
  return static_cast<double>(std::ranges::count_if(
      cell.repeats, [](const Repeat& repeat) { return repeat.total.weight > 0; }));
}

Undefined TooFewShares(const Cell& cell) {
  return cell.repeats.size() < 2 ? TooFewRepeats() : Undefined{"fewer than 2 repeats have samples"};
}

std::span<const MethodShare> TopOf(const std::vector<MethodShare>& shares) {
  return std::span(shares).first(std::min(kTopMethods, shares.size()));
}

uint64_t SamplesOf(uint32_t method, const Repeat& repeat) {
  const auto entry = std::ranges::find(repeat.entries, method, &Entry::method);
  return entry == repeat.entries.end() ? 0 : entry->tally.samples;
}

}  // namespace

bool MayCountBytes(const Cell& cell) {
  const Tally total = cell.Total();
  return cell.unit == kUnknownUnit && total.samples == total.weight;
}

std::vector<Moments> SharesByRepeat(const Cell& cell) {
  std::vector<SparseValues> shares(cell.methods.size());
  size_t repeats = 0;
  for (const Repeat& repeat : cell.repeats) {
    if (repeat.total.weight == 0) continue;
    for (const Entry& entry : repeat.entries) {
      shares[entry.method].emplace_back(repeats, Ratio(entry.tally.weight, repeat.total.weight));
    }
    ++repeats;
  }
  std::vector<Moments> moments;
  for (const SparseValues& values : shares) moments.push_back(MomentsOf(values, repeats));
  return moments;
}

std::vector<MethodShare> PooledShares(const Cell& cell) {
  std::vector<MethodShare> shares(cell.methods.size());
  for (const Repeat& repeat : cell.repeats) {
    for (const Entry& entry : repeat.entries) {
      shares[entry.method].method = entry.method;
      shares[entry.method].tally += entry.tally;
      ++shares[entry.method].appearances;
    }
  }

  const uint64_t total = cell.Total().weight;
  const double repeats = RepeatsWithWeight(cell);
  const double unit_margin = repeats < 2 ? 0 : UnitMargin(repeats);
  const std::vector<Moments> by_repeat =
      repeats < 2 ? std::vector<Moments>() : SharesByRepeat(cell);
  for (MethodShare& share : shares) {
    share.share =
        total > 0 ? Figure(Ratio(share.tally.weight, total)) : Undefined{"the cell has no weight"};
    if (repeats < 2) {
      share.interval = TooFewShares(cell);
      share.mean = share.deviation = TooFewShares(cell);
      continue;
    }
    const double mean = by_repeat[share.method].mean;
    share.mean = mean;
    share.deviation = std::sqrt(by_repeat[share.method].variance);
    const double margin = unit_margin * *share.deviation;
    share.interval = Interval{std::max(mean - margin, 0.0), std::min(mean + margin, 1.0)};
  }

  if (cell.repeats.size() == 1) return shares;
  std::ranges::sort(shares, [&](const MethodShare& a, const MethodShare& b) {
    return std::tie(b.tally.weight, cell.methods[a.method]) <
           std::tie(a.tally.weight, cell.methods[b.method]);
  });
  return shares;
}

Figure Dispersion(const Cell& cell, const std::vector<MethodShare>& shares) {
  if (RepeatsWithWeight(cell) < 2) return TooFewShares(cell);
  const uint64_t total = cell.Total().samples;
  double chi_square = 0;
  double freedom = 0;
  for (const MethodShare& top : TopOf(shares)) {
    if (top.tally.samples == 0 || top.tally.samples == total) continue;
    const double chance = Ratio(top.tally.samples, total);
    for (const Repeat& repeat : cell.repeats) {
      if (repeat.total.samples == 0) continue;
      const double expected = chance * static_cast<double>(repeat.total.samples);
      const double excess = static_cast<double>(SamplesOf(top.method, repeat)) - expected;
      chi_square += excess * excess / (expected * (1 - chance));
      ++freedom;
    }
    // The chance was estimated from these counts.
    --freedom;
  }
  if (freedom == 0) return Undefined{"one method has every sample"};
  return chi_square / freedom;
}

Maybe<Precision> PrecisionOf(const Cell& cell, const std::vector<MethodShare>& shares,
                             double target_margin) {
  const double repeats = RepeatsWithWeight(cell);
  if (repeats < 2) return TooFewShares(cell);
  double deviation = 0;
  for (const MethodShare& top : TopOf(shares)) deviation = std::max(deviation, *top.deviation);

  // Student's t is above the normal quantile, so the answer is at or a few steps past this.
  constexpr double kBelowNormalQuantile = 1.9599639;
  double needed =
      std::max(repeats, std::floor(std::pow(kBelowNormalQuantile * deviation / target_margin, 2)));
  // In a very large number, a step of one would be lost in rounding.
  while (UnitMargin(needed) * deviation > target_margin) needed += std::ceil(needed * 1e-9);
  return Precision{UnitMargin(repeats) * deviation, needed - repeats};
}

Figure SpeedUpBound(double inclusive_share) {
  if (inclusive_share >= 1) return Undefined{"the method is on every stack"};
  return 1 / (1 - inclusive_share);
}

}  // namespace hotgrid::analysis
