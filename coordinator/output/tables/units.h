#pragma once

#include <string>

#include "coordinator/output/tables/table.h"

// Weights in the units that people read. `unit` is as in Profile::unit.

namespace hotgrid {

// For a table: "12.3 ms", "1.50 MiB", or a bare count such as "1200".
ShowNumber WeightsIn(const std::string& unit);

// For a sentence, where a count has its unit too: "12.3 ms" or "1,200 samples".
std::string WeightInWords(double amount, const std::string& unit);

// A unit in which `amount` has at most three digits before the point.
struct ScaledUnit {
  std::string name;
  double size = 1;
};
ScaledUnit UnitFor(double amount, const std::string& unit);

}  // namespace hotgrid
