#include "coordinator/results/pairing.h"

#include <algorithm>
#include <array>

namespace hotgrid {

std::vector<CellPair> AllPairs(size_t cells) {
  std::vector<CellPair> pairs;
  for (size_t a = 0; a < cells; ++a) {
    for (size_t b = a + 1; b < cells; ++b) pairs.emplace_back(a, b);
  }
  return pairs;
}

std::vector<CellPair> PairsToAnalyse(const std::vector<StoredCell>& cells) {
  std::vector<CellPair> pairs = AllPairs(cells.size());
  std::ranges::stable_sort(pairs, {}, [&](const CellPair& pair) {
    const CellName& a = cells[pair.first].name;
    const CellName& b = cells[pair.second].name;
    const std::array differs = {a.profiler != b.profiler, a.jdk != b.jdk, a.metric != b.metric,
                                a.jvm != b.jvm};
    return std::ranges::count(differs, true);
  });
  pairs.resize(std::min(pairs.size(), std::max<size_t>(300, 6 * cells.size())));
  return pairs;
}

size_t MostDetailedPairs(size_t cells) { return std::max<size_t>(66, 3 * cells); }

}  // namespace hotgrid
