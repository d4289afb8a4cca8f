#pragma once

#include <string_view>

#include "coordinator/analysis/consistency.h"

namespace hotgrid::analysis {

// As in "short of samples".
std::string_view NameOf(Verdict verdict);

// Whether its ranking can be used: it is stable on enough samples, known not to be biased, and
// has no failing test.
bool IsRecommended(const Consistency& cell);

}  // namespace hotgrid::analysis
