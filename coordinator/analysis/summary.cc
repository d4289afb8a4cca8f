#include "coordinator/analysis/summary.h"

#include <algorithm>
#include <span>

#include "coordinator/analysis/descriptive.h"

namespace hotgrid::analysis {
namespace {

// A number of pairs for each resample.
using PairCounts = std::array<uint32_t, kResamples>;

// A resample has each pair of repeats as often as the product of their copies. So a repeat is never
// paired with its own copy, and no overlap is computed again.
class ResampledPairs {
 public:
  ResampledPairs(std::vector<PairOverlap> pairs, const Resamples& first, const Resamples& second)
      : sorted_(std::move(pairs)), first_(first), second_(second) {
    std::ranges::sort(sorted_, {}, &PairOverlap::value);
    if (sorted_.size() == first.repeats() * second.repeats()) {
      totals_.fill(static_cast<uint32_t>(sorted_.size()));
    } else {
      totals_ = Plus({}, sorted_);
    }
  }

  // Counts up the sorted pairs for all resamples at once, which the compiler vectorises, and goes
  // pair by pair only through the stretch in which a resample passes its half.
  Interval IntervalOfMedian() const {
    constexpr size_t kStretch = 24;
    const size_t with_pairs = kResamples - std::ranges::count(totals_, 0U);
    std::vector<double> medians;
    PairCounts before = {};
    for (size_t start = 0; medians.size() < with_pairs; start += kStretch) {
      const size_t length = std::min(kStretch, sorted_.size() - start);
      const PairCounts after = Plus(before, std::span(sorted_).subspan(start, length));
      for (size_t resample = 0; resample < kResamples; ++resample) {
        const uint32_t total = totals_[resample];
        if (2 * before[resample] < total && total <= 2 * after[resample]) {
          medians.push_back(MedianFrom(start, before[resample], resample));
        }
      }
      before = after;
    }
    constexpr double kTail = (1 - kConfidence) / 2;
    return {Quantile(medians, kTail), Quantile(medians, 1 - kTail)};
  }

 private:
  PairCounts Plus(PairCounts counts, std::span<const PairOverlap> pairs) const {
    for (const PairOverlap& pair : pairs) {
      const Resamples::Copies& a = first_.Of(pair.first);
      const Resamples::Copies& b = second_.Of(pair.second);
      for (size_t i = 0; i < kResamples; ++i) counts[i] += static_cast<uint16_t>(a[i] * b[i]);
    }
    return counts;
  }

  // The resample has `passed` pairs, fewer than half of its own, before sorted_[next].
  double MedianFrom(size_t next, uint32_t passed, size_t resample) const {
    const auto pass_one = [&] {
      const PairOverlap& pair = sorted_[next++];
      passed += first_.Of(pair.first)[resample] * second_.Of(pair.second)[resample];
    };
    while (2 * passed < totals_[resample]) pass_one();
    const double lower = sorted_[next - 1].value;
    while (2 * passed == totals_[resample]) pass_one();
    return (lower + sorted_[next - 1].value) / 2;
  }

  std::vector<PairOverlap> sorted_;
  const Resamples& first_;
  const Resamples& second_;
  PairCounts totals_ = {};
};

OverlapSummary NoSummary(const Undefined& why, size_t undefined_pairs) {
  return {why, why, why, undefined_pairs};
}

}  // namespace

Resamples::Resamples(size_t repeats, uint64_t seed) : copies_(repeats) {
  Random random(seed);
  for (size_t resample = 0; resample < kResamples; ++resample) {
    for (size_t draw = 0; draw < repeats; ++draw) ++copies_[random.Below(repeats)][resample];
  }
}

OverlapSummary SummariseWithin(std::vector<PairOverlap> pairs, const Resamples& resamples) {
  const size_t repeats = resamples.repeats();
  if (repeats < 2) return NoSummary(TooFewRepeats(), 0);
  const size_t undefined = repeats * (repeats - 1) / 2 - pairs.size();
  if (pairs.empty()) return NoSummary({"the set is empty"}, undefined);

  std::vector<double> ordered;
  for (const PairOverlap& pair : pairs) ordered.insert(ordered.end(), 2, pair.value);
  OverlapSummary summary{Median(ordered), Iqr(ordered), {}, undefined};
  if (repeats < 3) {
    summary.interval = Undefined{"it needs at least 3 repeats"};
    return summary;
  }
  summary.interval = ResampledPairs(std::move(pairs), resamples, resamples).IntervalOfMedian();
  return summary;
}

OverlapSummary SummariseBetween(std::vector<PairOverlap> pairs, const Resamples& first,
                                const Resamples& second) {
  const size_t undefined = first.repeats() * second.repeats() - pairs.size();
  if (pairs.empty()) return NoSummary({"both sets are empty"}, undefined);

  const std::vector<double> values = ValuesOf(pairs);
  OverlapSummary summary{Median(values), Iqr(values), TooFewRepeats(), undefined};
  if (first.repeats() >= 2 && second.repeats() >= 2) {
    summary.interval = ResampledPairs(std::move(pairs), first, second).IntervalOfMedian();
  }
  return summary;
}

}  // namespace hotgrid::analysis
