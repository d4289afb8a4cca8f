#include "coordinator/analysis/summary.h"

#include <algorithm>

#include "coordinator/analysis/descriptive.h"

namespace hotgrid::analysis {
namespace {

// How often one resample has each pair of repeats.
struct PairCopies {
  const uint32_t* first;
  const uint32_t* second;

  uint64_t operator()(const PairOverlap& pair) const {
    return uint64_t{first[pair.first]} * second[pair.second];
  }
};

// The median of `sorted` with each pair as often as `copies` says, which is `total` in all.
double MedianOfCopies(const std::vector<PairOverlap>& sorted, PairCopies copies, uint64_t total) {
  auto pair = sorted.begin();
  uint64_t passed = copies(*pair);
  while (2 * passed < total) passed += copies(*++pair);
  const double lower = pair->value;
  while (2 * passed == total) passed += copies(*++pair);
  return (lower + pair->value) / 2;
}

// `all_copies` gives the number of pairs in a resample without a pass over them, which holds if
// none is undefined.
template <typename AllCopies>
Interval IntervalOfMedian(std::vector<PairOverlap> pairs, bool complete, const Resamples& first,
                          const Resamples& second, AllCopies all_copies) {
  std::ranges::sort(pairs, {}, &PairOverlap::value);
  std::vector<double> medians;
  medians.reserve(kResamples);
  for (size_t resample = 0; resample < kResamples; ++resample) {
    const PairCopies copies{first.Copies(resample), second.Copies(resample)};
    uint64_t total = 0;
    if (complete) {
      total = all_copies(copies);
    } else {
      for (const PairOverlap& pair : pairs) total += copies(pair);
    }
    if (total > 0) medians.push_back(MedianOfCopies(pairs, copies, total));
  }
  constexpr double kTail = (1 - kConfidence) / 2;
  return {Quantile(medians, kTail), Quantile(medians, 1 - kTail)};
}

OverlapSummary NoSummary(const Undefined& why, size_t undefined_pairs) {
  return {why, why, why, undefined_pairs};
}

}  // namespace

Resamples::Resamples(size_t repeats, uint64_t seed)
    : repeats_(repeats), copies_(repeats * kResamples) {
  Random random(seed);
  for (size_t start = 0; start < copies_.size(); start += repeats) {
    for (size_t draw = 0; draw < repeats; ++draw) ++copies_[start + random.Below(repeats)];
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
  // A repeat is never paired with its own copy.
  const auto different_pairs = [repeats](PairCopies copies) {
    uint64_t ordered_pairs = repeats * repeats;
    for (size_t i = 0; i < repeats; ++i)
      ordered_pairs -= uint64_t{copies.first[i]} * copies.first[i];
    return ordered_pairs / 2;
  };
  summary.interval =
      IntervalOfMedian(std::move(pairs), undefined == 0, resamples, resamples, different_pairs);
  return summary;
}

OverlapSummary SummariseBetween(std::vector<PairOverlap> pairs, const Resamples& first,
                                const Resamples& second) {
  const size_t all = first.repeats() * second.repeats();
  const size_t undefined = all - pairs.size();
  if (pairs.empty()) return NoSummary({"both sets are empty"}, undefined);

  const std::vector<double> values = ValuesOf(pairs);
  OverlapSummary summary{Median(values), Iqr(values), TooFewRepeats(), undefined};
  if (first.repeats() >= 2 && second.repeats() >= 2) {
    summary.interval = IntervalOfMedian(std::move(pairs), undefined == 0, first, second,
                                        [all](PairCopies) { return all; });
  }
  return summary;
}

}  // namespace hotgrid::analysis
