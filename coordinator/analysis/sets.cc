#include "coordinator/analysis/sets.h"

#include <cmath>

#include "coordinator/analysis/figure.h"

namespace hotgrid::analysis {

std::string_view NameOf(MethodSet set) {
  constexpr std::array<std::string_view, 3> kNames = {"union", "median", "intersection"};
  return kNames.at(static_cast<size_t>(set));
}

std::vector<size_t> Appearances(const Cell& cell) {
  std::vector<size_t> appearances(cell.methods.size());
  for (const Repeat& repeat : cell.repeats) {
    for (const Entry& entry : repeat.entries) ++appearances[entry.method];
  }
  return appearances;
}

std::vector<bool> Members(const Cell& cell, MethodSet set) {
  const size_t repeats = cell.repeats.size();
  const size_t least = set == MethodSet::kUnion    ? 1
                       : set == MethodSet::kMedian ? (repeats + 1) / 2
                                                   : repeats;
  std::vector<bool> members;
  for (const size_t appearances : Appearances(cell)) members.push_back(appearances >= least);
  return members;
}

RankedLists ListsOf(const Cell& cell, MethodSet set) {
  const std::vector<bool> members = Members(cell, set);
  RankedLists lists;
  for (const Repeat& repeat : cell.repeats) {
    RankedList& list = lists.emplace_back();
    for (const Entry& entry : repeat.entries) {
      if (!members[entry.method]) continue;
      list.methods.push_back(entry.method);
      list.weights.push_back(entry.tally.weight);
    }
  }
  return lists;
}

std::vector<double> MeanRanks(const RankedLists& lists, size_t methods) {
  std::vector<double> ranks(methods);
  std::vector<double> counts(methods);
  for (const RankedList& list : lists) {
    double rank = 0;
    for (const uint32_t method : list.methods) {
      ranks[method] += ++rank;
      ++counts[method];
    }
  }
  // One division of whole numbers, so that equal means are equal to the last bit and tie.
  for (size_t method = 0; method < methods; ++method) {
    if (counts[method] > 0) ranks[method] /= counts[method];
  }
  return ranks;
}

int RepeatsToSee(size_t methods) {
  constexpr double kChance = 0.5;
  const double each = std::pow(kConfidence, 1 / static_cast<double>(methods));
  return static_cast<int>(std::ceil(std::log(1 - each) / std::log(1 - kChance)));
}

}  // namespace hotgrid::analysis
