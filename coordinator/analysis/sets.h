#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "coordinator/analysis/cell.h"
#include "coordinator/analysis/overlap.h"

// Which of a cell's methods turn up how often.

namespace hotgrid::analysis {

enum class MethodSet {
  kUnion,         // In at least one repeat.
  kMedian,        // In at least half.
  kIntersection,  // In all.
};
inline constexpr std::array kMethodSets = {MethodSet::kUnion, MethodSet::kMedian,
                                           MethodSet::kIntersection};

std::string_view NameOf(MethodSet set);

// For each method, the number of repeats that list it.
std::vector<size_t> Appearances(const Cell& cell);

// For each method, whether it is in the set.
std::vector<bool> Members(const Cell& cell, MethodSet set);

// Each repeat's list, in its own order, without the methods that are outside the set.
RankedLists ListsOf(const Cell& cell, MethodSet set);

// For each of `methods` ids, its mean rank from 1 over the lists that have it; 0 if none does.
std::vector<double> MeanRanks(const RankedLists& lists, size_t methods);

// The repeats it takes to see, at 95% confidence, every one of `methods` methods that each show up
// in half of all repeats.
int RepeatsToSee(size_t methods);

}  // namespace hotgrid::analysis
