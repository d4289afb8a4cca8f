#include "coordinator/schedule/schedule.h"

#include <algorithm>
#include <map>
#include <set>

namespace hotgrid {

Decision Schedule(const std::vector<Need>& needs, const std::vector<PlannedJob>& open,
                  std::optional<uint32_t> batch) {
  std::map<Target, const Need*> need_of;
  for (const Need& need : needs) need_of[need.target] = &need;

  Decision decision;
  std::map<Target, std::set<uint32_t>> queued;
  for (const PlannedJob& job : open) {
    queued[job.target].insert(job.repeats.begin(), job.repeats.end());
    const Need* need = need_of[job.target];
    if (need == nullptr || need->terms != job.terms ||
        std::ranges::max(job.repeats) > need->wanted) {
      decision.withdraw.push_back(job.id);
    }
  }

  for (const Need& need : needs) {
    const std::set<uint32_t>& taken = queued[need.target];
    // A pilot is one job: it measures nothing that a fresh build or boot would be for.
    const size_t size = need.target.is_pilot ? need.wanted : batch.value_or(need.wanted);
    size_t planned = 0;
    for (uint32_t number = 1; number <= need.wanted; ++number) {
      if (taken.contains(number) || std::ranges::binary_search(need.stored, number)) continue;
      if (planned++ % size == 0) decision.add.push_back({need.target, {}, need.terms});
      decision.add.back().repeats.push_back(number);
    }
  }
  return decision;
}

}  // namespace hotgrid
