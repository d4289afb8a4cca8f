#include "coordinator/analysis/overlap.h"

#include <algorithm>
#include <array>
#include <cmath>

// Both measures are sums over depths of what two lists share down to that depth. A common method
// counts from the deeper of its two ranks on, so one pass over a list does for all depths.
// Positions and depths count from 0 here.

namespace hotgrid::analysis {
namespace {

constexpr uint32_t kAbsent = UINT32_MAX;

// Where each method is in one list.
using Positions = std::vector<uint32_t>;

size_t Longest(const RankedLists& lists) {
  size_t longest = 0;
  for (const RankedList& list : lists) longest = std::max(longest, list.methods.size());
  return longest;
}

size_t IdsIn(const RankedLists& lists) {
  size_t ids = 0;
  for (const RankedList& list : lists) {
    if (!list.methods.empty()) ids = std::max<size_t>(ids, std::ranges::max(list.methods) + 1);
  }
  return ids;
}

// p^depth, which is cut to 0 before it becomes subnormal and slow.
std::vector<double> Powers(double persistence, size_t depths) {
  std::vector<double> powers = {1};
  while (powers.size() <= depths) {
    powers.push_back(powers.back() < 1e-100 ? 0 : powers.back() * persistence);
  }
  return powers;
}

class Wrbo {
 public:
  Wrbo(const RankedLists& first, const RankedLists& second, double persistence)
      : first_(first), second_(second) {
    const size_t depths = std::max(Longest(first), Longest(second));
    powers_ = Powers(persistence, depths);
    tail_.resize(depths + 1);
    for (size_t depth = depths; depth-- > 0;) {
      tail_[depth] =
          tail_[depth + 1] + (1 - persistence) * powers_[depth] / static_cast<double>(depth + 1);
    }
  }

  double operator()(size_t first, size_t second, const Positions& in_first) const {
    const std::vector<uint32_t>& a = first_[first].methods;
    const std::vector<uint32_t>& b = second_[second].methods;
    if (a == b) return 1;
    const size_t length = std::max(a.size(), b.size());
    double sum = 0;
    size_t common = 0;
    for (size_t position = 0; position < b.size(); ++position) {
      const size_t other = in_first[b[position]];
      common += other != kAbsent ? 1 : 0;
      sum += tail_[std::min(std::max(position, other), tail_.size() - 1)];
    }
    const double beyond = powers_[length] / static_cast<double>(length) - tail_[length];
    return sum + static_cast<double>(common) * beyond;
  }

 private:
  const RankedLists& first_;
  const RankedLists& second_;
  std::vector<double> powers_;
  // What one common method adds at this depth and all below it. The last is 0.
  std::vector<double> tail_;
};

// A list as seen down to one depth, where it cuts through a group of tied methods.
struct Cut {
  // The first and last position of the group.
  uint32_t top = 0;
  uint32_t bottom = 0;
  // What each of the group's methods contributes. Those above contribute 1.
  double part = 1;
  // 1 / sqrt(sum of the squared contributions).
  double scale = 1;
};

// Past the list's end, every depth is taken to add one whole method.
std::vector<Cut> CutsOf(const RankedList& list, size_t depths) {
  std::vector<Cut> cuts;
  cuts.reserve(depths);
  const std::vector<uint64_t>& weights = list.weights;
  for (uint32_t top = 0, bottom = 0; top < depths; top = ++bottom) {
    while (bottom + 1 < weights.size() && weights[bottom + 1] == weights[top]) ++bottom;
    const double size = bottom - top + 1;
    for (uint32_t depth = top; depth <= bottom; ++depth) {
      const double part = (depth - top + 1) / size;
      cuts.push_back({top, bottom, part, 1 / std::sqrt(top + size * part * part)});
    }
  }
  return cuts;
}

// A method contributes `part` once its group's top is reached, and the rest once its bottom is.
// So the overlap at a depth follows from how many common methods have reached their top or
// bottom in one list and their top or bottom in the other: four running counts.
class TieAware {
 public:
  TieAware(const RankedLists& first, const RankedLists& second, double persistence)
      : first_(first), second_(second), persistence_(persistence) {
    const size_t depths = std::max(Longest(first), Longest(second));
    powers_ = Powers(persistence, depths);
    for (const RankedList& list : first) first_cuts_.push_back(CutsOf(list, depths));
    for (const RankedList& list : second) second_cuts_.push_back(CutsOf(list, depths));
  }

  double operator()(size_t first, size_t second, const Positions& in_first) {
    const RankedList& a = first_[first];
    const RankedList& b = second_[second];
    if (a.methods == b.methods && a.weights == b.weights) return 1;
    const std::vector<Cut>& cuts_a = first_cuts_[first];
    const std::vector<Cut>& cuts_b = second_cuts_[second];
    const size_t shorter = std::min(a.methods.size(), b.methods.size());
    const size_t longer = std::max(a.methods.size(), b.methods.size());

    arrivals_.assign(longer, {});
    for (size_t position = 0; position < b.methods.size(); ++position) {
      const uint32_t other = in_first[b.methods[position]];
      if (other == kAbsent) continue;
      const Cut& x = cuts_a[other];
      const Cut& y = cuts_b[position];
      ++arrivals_[std::max(x.top, y.top)][kTopTop];
      ++arrivals_[std::max(x.top, y.bottom)][kTopBottom];
      ++arrivals_[std::max(x.bottom, y.top)][kBottomTop];
      ++arrivals_[std::max(x.bottom, y.bottom)][kBottomBottom];
    }

    Counts reached = {};
    double sum = 0;
    double agreement_of_shorter = 0;
    for (size_t depth = 0; depth < longer; ++depth) {
      for (size_t i = 0; i < reached.size(); ++i) reached[i] += arrivals_[depth][i];
      const Cut& x = cuts_a[depth];
      const Cut& y = cuts_b[depth];
      double overlap = Blend(x.part, Blend(y.part, reached[kTopTop], reached[kTopBottom]),
                             Blend(y.part, reached[kBottomTop], reached[kBottomBottom]));
      const auto rank = static_cast<double>(depth + 1);
      if (depth >= shorter) {
        // The longer list's contributions add up to `rank`, and `overlap` of that is common.
        const double absent = std::max(x.bottom, y.bottom) + 1.0 - reached[kTopTop];
        overlap += (rank - static_cast<double>(shorter)) * agreement_of_shorter * (rank - overlap) /
                   absent;
      }
      const double agreement = overlap * x.scale * y.scale;
      if (depth + 1 == shorter) agreement_of_shorter = agreement;
      sum += agreement * powers_[depth];
    }
    const double at_end =
        reached[kBottomBottom] + static_cast<double>(longer - shorter) * agreement_of_shorter;
    return (1 - persistence_) * sum + powers_[longer] * at_end / static_cast<double>(longer);
  }

 private:
  enum : uint8_t { kTopTop, kTopBottom, kBottomTop, kBottomBottom };
  using Counts = std::array<int32_t, 4>;

  static double Blend(double part, double at_top, double at_bottom) {
    return at_bottom + part * (at_top - at_bottom);
  }

  const RankedLists& first_;
  const RankedLists& second_;
  double persistence_;
  std::vector<double> powers_;
  std::vector<std::vector<Cut>> first_cuts_;
  std::vector<std::vector<Cut>> second_cuts_;
  std::vector<Counts> arrivals_;
};

template <typename Overlap>
std::vector<PairOverlap> MeasurePairs(const Pairs& chosen, const RankedLists& first,
                                      const RankedLists& second, double persistence) {
  Overlap overlap(first, second, persistence);
  Positions in_first(std::max(IdsIn(first), IdsIn(second)), kAbsent);
  std::vector<PairOverlap> pairs;
  for (uint32_t i = 0; i < first.size(); ++i) {
    const std::vector<uint32_t>& methods = first[i].methods;
    for (uint32_t position = 0; position < methods.size(); ++position) {
      in_first[methods[position]] = position;
    }
    for (const uint32_t j : chosen.partners[i]) {
      if (methods.empty() && second[j].methods.empty()) continue;
      pairs.push_back({i, j, std::clamp(overlap(i, j, in_first), 0.0, 1.0)});
    }
    for (const uint32_t method : methods) in_first[method] = kAbsent;
  }
  return pairs;
}

}  // namespace

RankedList RankWithRandomTies(const std::vector<uint64_t>& weights, Random& random) {
  RankedList list;
  for (uint32_t method = 0; method < weights.size(); ++method) {
    if (weights[method] > 0) list.methods.push_back(method);
  }
  random.Shuffle(list.methods);
  std::ranges::stable_sort(list.methods,
                           [&](uint32_t a, uint32_t b) { return weights[a] > weights[b]; });
  return list;
}

std::vector<PairOverlap> OverlapsOf(const Pairs& pairs, const RankedLists& first,
                                    const RankedLists& second, Measure measure,
                                    double persistence) {
  return measure == Measure::kWrbo ? MeasurePairs<Wrbo>(pairs, first, second, persistence)
                                   : MeasurePairs<TieAware>(pairs, first, second, persistence);
}

std::vector<PairOverlap> OverlapsWithin(const RankedLists& lists, Measure measure,
                                        double persistence) {
  return OverlapsOf(PairsWithin(lists.size()), lists, lists, measure, persistence);
}

std::vector<double> ValuesOf(const std::vector<PairOverlap>& pairs) {
  std::vector<double> values;
  values.reserve(pairs.size());
  for (const PairOverlap& pair : pairs) values.push_back(pair.value);
  return values;
}

}  // namespace hotgrid::analysis
