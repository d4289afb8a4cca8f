#include "coordinator/results/breakdown.h"

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>

namespace hotgrid {
namespace {

// A Breakdown::Row's name and method.
using RowName = std::pair<std::string, std::string>;

std::set<RowName> RowsOf(RowKind kind, const Profile& profile, const Stack& stack,
                         const std::vector<uint32_t>& credited) {
  switch (kind) {
    case RowKind::kTest:
      return {{stack.test ? profile.tests[*stack.test] : "(outside any test)", ""}};
    case RowKind::kThread:
      return {{stack.thread ? profile.threads[*stack.thread] : "(unknown)", ""}};
    case RowKind::kLine: {
      std::set<RowName> lines;
      for (const uint32_t frame : credited) {
        lines.emplace(profile.PlaceOf(frame), profile.MethodAt(frame).label);
      }
      return lines;
    }
  }
  throw std::logic_error("invalid RowKind");
}

}  // namespace

Breakdown BreakdownBy(RowKind kind, const RankedProfile& profile) {
  if (kind == RowKind::kTest) RequireTests(profile);
  std::map<RowName, Tally> tallies;
  profile.for_each_profile([&](const Profile& repeat) {
    if (kind == RowKind::kThread) RequireThreads(repeat, profile.lists.name);
    ForEachCredit(repeat, profile.attribution, [&](const Stack& stack, const auto& frames) {
      for (const RowName& row : RowsOf(kind, repeat, stack, frames)) tallies[row] += stack.tally;
    });
  });

  Breakdown breakdown{profile.lists.Total()};
  const auto whole = static_cast<double>(breakdown.total.weight);
  for (const auto& [name, tally] : tallies) {
    breakdown.rows.push_back({name.first, name.second, tally,
                              whole > 0
                                  ? analysis::Figure(static_cast<double>(tally.weight) / whole)
                                  : analysis::Undefined{"the list has no weight"}});
  }
  std::ranges::stable_sort(breakdown.rows, std::greater(),
                           [](const Breakdown::Row& row) { return row.tally.weight; });
  return breakdown;
}

}  // namespace hotgrid
