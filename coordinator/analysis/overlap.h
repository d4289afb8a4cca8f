#pragma once

#include <cstdint>
#include <vector>

#include "coordinator/analysis/pairs.h"
#include "coordinator/analysis/random.h"

// Rank-biased overlap: how alike two ranked lists are, from 0 to 1, with most weight on the top.

namespace hotgrid::analysis {

// A list of method ids. Keep the ids small: the memory used grows with the largest.
struct RankedList {
  // Hottest first, each once.
  std::vector<uint32_t> methods;
  // One for each method. Neighbours of equal weight are tied. Only Measure::kTieAware needs them.
  std::vector<uint64_t> weights = {};
};
using RankedLists = std::vector<RankedList>;

// Ranks the methods, where method i has weights[i]. Methods with no weight are left out, and ties
// are broken at random.
RankedList RankWithRandomTies(const std::vector<uint64_t>& weights, Random& random);

enum class Measure {
  kWrbo,      // The study's, which takes tied methods in the order of their list.
  kTieAware,  // Corsi and Urbano's extrapolated variant b.
};

// The overlap of two repeats, which are given by their positions.
struct PairOverlap {
  uint32_t first = 0;
  uint32_t second = 0;
  double value = 0;
};

// Leaves out pairs of two empty lists, whose overlap is undefined. 0 < persistence < 1.
std::vector<PairOverlap> OverlapsOf(const Pairs& pairs, const RankedLists& first,
                                    const RankedLists& second, Measure measure, double persistence);

// The same for PairsWithin.
std::vector<PairOverlap> OverlapsWithin(const RankedLists& lists, Measure measure,
                                        double persistence);

std::vector<double> ValuesOf(const std::vector<PairOverlap>& pairs);

}  // namespace hotgrid::analysis
