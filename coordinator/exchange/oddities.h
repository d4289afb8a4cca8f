#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/profile/ranking.h"

// Signs that imported results are not what they seem.

namespace hotgrid {

// Equal for lists of the same methods in the same order with the same counts and tests.
std::string DigestOfList(const Ranking& ranking);

// The digest of each repeat's list, by the repeat's number.
using RepeatDigests = std::map<int, std::string>;

// These give warnings. The first two are about one cell, and leave out its name.
std::vector<std::string> IdenticalRepeats(const RepeatDigests& repeats);
std::optional<std::string> GapsInNumbering(const RepeatDigests& repeats);

// One for each cell that has more or fewer repeats than most. The key is the cell's name.
std::vector<std::string> UnequalRepeatCounts(const std::map<std::string, size_t>& counts);

}  // namespace hotgrid
