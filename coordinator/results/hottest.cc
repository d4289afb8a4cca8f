#include "coordinator/results/hottest.h"

#include <ranges>

namespace hotgrid {

Hottest HottestOf(const analysis::Cell& cell) { return HottestOf(cell, PooledShares(cell)); }

Hottest HottestOf(const analysis::Cell& cell, const std::vector<analysis::MethodShare>& shares) {
  constexpr size_t kMethods = 3;
  Hottest hottest{cell.metric, cell.unit};
  for (const analysis::MethodShare& method : shares | std::views::take(kMethods)) {
    if (method.share) hottest.methods.push_back({cell.methods[method.method], *method.share});
  }
  hottest.is_tied = shares.size() > 1 && shares[0].tally.weight == shares[1].tally.weight;
  return hottest;
}

}  // namespace hotgrid
