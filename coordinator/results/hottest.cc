#include "coordinator/results/hottest.h"

#include <ranges>

#include "coordinator/analysis/shares.h"

namespace hotgrid {

Hottest HottestOf(const analysis::Cell& cell) {
  constexpr size_t kMethods = 3;
  const std::vector<analysis::MethodShare> shares = PooledShares(cell);
  Hottest hottest{cell.metric, cell.unit};
  for (const analysis::MethodShare& method : shares | std::views::take(kMethods)) {
    if (method.share) hottest.methods.push_back({cell.methods[method.method], *method.share});
  }
  hottest.is_tied = shares.size() > 1 && shares[0].tally.weight == shares[1].tally.weight;
  return hottest;
}

}  // namespace hotgrid
