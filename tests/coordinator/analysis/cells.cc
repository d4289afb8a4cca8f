#include "tests/coordinator/analysis/cells.h"

#include <fmt/core.h>

#include <algorithm>

namespace hotgrid::analysis {

Ranking RankingOfCounts(const std::vector<uint64_t>& counts) {
  std::vector<size_t> order;
  for (size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] > 0) order.push_back(i);
  }
  std::ranges::stable_sort(order, [&](size_t a, size_t b) { return counts[a] > counts[b]; });
  Ranking ranking;
  for (const size_t i : order) {
    ranking.methods.push_back({fmt::format("m{:03}", i), {counts[i], counts[i]}});
    ranking.attributed += ranking.methods.back().tally;
  }
  return ranking;
}

Cell CellOfCounts(std::string name, const std::vector<std::vector<uint64_t>>& repeats) {
  Cell cell{.name = std::move(name)};
  for (const std::vector<uint64_t>& counts : repeats) {
    cell.AddRepeat(RankingOfCounts(counts));
  }
  return cell;
}

Cell CellOfLetters(std::string name, const std::vector<std::string>& repeats) {
  Cell cell{.name = std::move(name)};
  for (const std::string& letters : repeats) {
    Ranking ranking;
    for (uint64_t count = letters.size(); const char letter : letters) {
      ranking.methods.push_back({std::string(1, letter), {count, count}});
      ranking.attributed += {count, count};
      --count;
    }
    cell.AddRepeat(ranking);
  }
  return cell;
}

Cell SampledCell(std::string name, const std::vector<uint64_t>& truth, int repeats,
                 uint64_t samples, Random& random) {
  std::vector<std::vector<uint64_t>> counts;
  for (int i = 0; i < repeats; ++i) counts.push_back(random.DrawWithReplacement(truth, samples));
  return CellOfCounts(std::move(name), counts);
}

std::vector<uint64_t> Zipf(size_t methods) {
  std::vector<uint64_t> truth;
  for (size_t i = 0; i < methods; ++i) truth.push_back(1'000'000 / (i + 1));
  return truth;
}

}  // namespace hotgrid::analysis
