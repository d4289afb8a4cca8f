#include "coordinator/analysis/turns.h"

#include <algorithm>

namespace hotgrid::analysis {

bool TookTurns(const Cell& a, const Cell& b) {
  if (!a.provenance || !b.provenance || a.provenance->machine_id != b.provenance->machine_id) {
    return false;
  }
  std::vector<std::pair<std::string_view, const Cell*>> starts;
  for (const Cell* cell : {&a, &b}) {
    for (const std::string& start : cell->provenance->starts) starts.emplace_back(start, cell);
  }
  std::ranges::sort(starts);
  // Shuffled rounds may put a cell twice in a row, but neither cell ever gets far ahead.
  int lead = 0;
  for (const auto& [start, cell] : starts) {
    lead += cell == &a ? 1 : -1;
    if (std::abs(lead) > 1) return false;
  }
  return true;
}

// docs/versions.md has the measurements behind both factors.
double DriftBetween(const Cell& a, const Cell& b) {
  constexpr double kOnAQuietMachine = 1.25;
  constexpr double kBesideOtherWork = 2.5;
  if (TookTurns(a, b)) return 1;
  const auto was_disturbed = [](const Cell& cell) {
    return cell.provenance && cell.provenance->was_disturbed;
  };
  return was_disturbed(a) || was_disturbed(b) ? kBesideOtherWork : kOnAQuietMachine;
}

}  // namespace hotgrid::analysis
