#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/profile/ranking.h"

// Gin's list of hot methods: "Project","MethodIndex","Method","Count","Tests". Where a count is
// no number of samples, as with bytes, we write that number in a sixth column, "HotgridSamples".

namespace hotgrid {

struct GinList {
  // In the file's order. A method's count is its weight, and by default its samples too.
  Ranking ranking;
  std::vector<std::string> warnings = {};
};

// Takes the file as people have it, whatever program saved it last. Throws InputError, which names
// `file` and the line, for what is ambiguous or cut off.
GinList ReadGinCsv(std::string bytes, std::string_view file);

// The weights are the counts.
std::string WriteGinCsv(std::string_view project, const std::vector<HotMethod>& methods);

// A test as Gin spells it, with " []" where we name no module.
std::string GinTestName(const std::string& test);

}  // namespace hotgrid
