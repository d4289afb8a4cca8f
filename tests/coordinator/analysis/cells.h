#pragma once

#include <string>
#include <vector>

#include "coordinator/analysis/cell.h"
#include "coordinator/analysis/random.h"

// Cells whose truth is known.

namespace hotgrid::analysis {

// Method i is called "m000", "m001"... and has counts[i] samples. Ties go by name, as in a measured
// list.
Ranking RankingOfCounts(const std::vector<uint64_t>& counts);

Cell CellOfCounts(std::string name, const std::vector<std::vector<uint64_t>>& repeats);

// Each letter is a method, and no two are tied: {"abc", "bac"}.
Cell CellOfLetters(std::string name, const std::vector<std::string>& repeats);

// Repeats that differ by sampling alone. Method i is as hot as truth[i].
Cell SampledCell(std::string name, const std::vector<uint64_t>& truth, int repeats,
                 uint64_t samples, Random& random);

// Method i is 1 / (i + 1) as hot as the first, as in most real profiles.
std::vector<uint64_t> Zipf(size_t methods);

}  // namespace hotgrid::analysis
