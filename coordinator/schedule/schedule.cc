#include "coordinator/schedule/schedule.h"

#include <algorithm>
#include <map>

namespace hotgrid {
namespace {

// The same on every machine, which std::shuffle is not: FNV-1a, then SplitMix64's finaliser.
uint64_t ShuffleKey(uint32_t seed, uint32_t round, const std::string& name) {
  uint64_t hash = 0xCBF29CE484222325;
  for (const unsigned char byte : std::to_string(seed) + '/' + std::to_string(round) + '/' + name) {
    hash = (hash ^ byte) * 0x100000001B3;
  }
  hash = (hash ^ (hash >> 30)) * 0xBF58476D1CE4E5B9;
  hash = (hash ^ (hash >> 27)) * 0x94D049BB133111EB;
  return hash ^ (hash >> 31);
}

// The repeats that the group still needs of that worker.
size_t WorkFor(const Group& group, const std::string& worker) {
  size_t work = 0;
  for (const RequiredRuns& need : group.needs)
    work += need.failed_on.contains(worker) ? 0 : MissingRepeats(need);
  return work;
}

size_t WorkersTried(const Group& group) {
  std::set<std::string> tried;
  for (const RequiredRuns& need : group.needs)
    tried.insert(need.failed_on.begin(), need.failed_on.end());
  return tried.size();
}

class Scheduler {
 public:
  Scheduler(const std::vector<Group>& groups, const std::vector<WorkerState>& workers,
            const Policy& policy)
      : workers_(workers), policy_(policy) {
    for (const Group& group : groups) groups_.push_back({group, group.bound_worker});
    for (const WorkerState& worker : workers) queues_[worker.name].state = worker;
  }

  Decision Decide(const std::vector<PlannedJob>& open) && {
    CheckOpenJobs(open);
    for (const GroupState& entry : groups_) {
      if (!entry.worker.empty()) AddLoad(entry);
    }
    PlaceFreeGroups();
    ReassignFromSetAside();
    ReassignToIdle();
    AddJobs();
    return std::move(decision_);
  }

 private:
  // A group, with its worker and its open jobs.
  struct GroupState {
    const Group& group;
    std::string worker;
    std::vector<const PlannedJob*> jobs = {};
    // Some of its jobs are being withdrawn.
    bool is_changing = false;
  };

  struct Queue {
    WorkerState state = {.is_present = false};
    size_t load = 0;
    const PlannedJob* head = nullptr;
    // It has a job that is being withdrawn. No job is added until that is over, so that the
    // replacement keeps its place in the order.
    bool is_changing = false;
  };

  void CheckOpenJobs(const std::vector<PlannedJob>& open) {
    std::map<Target, std::pair<GroupState*, const RequiredRuns*>> places;
    for (GroupState& entry : groups_) {
      for (const RequiredRuns& need : entry.group.needs) places[need.target] = {&entry, &need};
    }
    for (const PlannedJob& job : open) {
      Queue& queue = queues_[job.worker];
      if (queue.head == nullptr) queue.head = &job;
      const auto [entry, need] = places[job.target];
      if (entry != nullptr) {
        entry->jobs.push_back(&job);
        if (entry->worker.empty()) entry->worker = job.worker;
        if (MissingRepeats(*need) > 0) decision_.required_workers.insert(job.worker);
        if (job.worker == entry->worker && MatchesRequiredRuns(job, *need)) continue;
        entry->is_changing = true;
      }
      decision_.withdraw.push_back(job);
      queue.is_changing = true;
    }
  }

  static bool MatchesRequiredRuns(const PlannedJob& job, const RequiredRuns& need) {
    return job.settings_digest == need.settings_digest &&
           std::ranges::max(job.repeats) <= need.wanted && !need.failed_on.contains(job.worker);
  }

  void AddLoad(const GroupState& entry) {
    const size_t work = WorkFor(entry.group, entry.worker);
    queues_[entry.worker].load += work;
    if (work > 0) decision_.required_workers.insert(entry.worker);
  }

  static bool MayTake(const WorkerState& worker, const Group& group) {
    return worker.is_present && group.eligible_workers.contains(worker.name) &&
           WorkFor(group, worker.name) > 0;
  }

  // The worker with the least work. One that is set aside comes last.
  const WorkerState* BestWorkerFor(const Group& group) const {
    const auto rank = [&](const WorkerState* worker) {
      return std::pair(worker->is_set_aside, queues_.at(worker->name).load);
    };
    const WorkerState* best = nullptr;
    for (const WorkerState& worker : workers_) {
      if (MayTake(worker, group) && (best == nullptr || rank(&worker) < rank(best))) best = &worker;
    }
    return best;
  }

  // Groups with the fewest eligible workers are placed first. Among those, the largest is first.
  void PlaceFreeGroups() {
    std::vector<GroupState*> free;
    for (GroupState& entry : groups_) {
      if (entry.worker.empty() && WorkFor(entry.group, "") > 0 &&
          WorkersTried(entry.group) < kMaxWorkersTried) {
        free.push_back(&entry);
      }
    }
    std::ranges::stable_sort(free, {}, [](const GroupState* entry) {
      return std::pair(entry->group.eligible_workers.size(), SIZE_MAX - WorkFor(entry->group, ""));
    });
    for (GroupState* entry : free) {
      if (const WorkerState* worker = BestWorkerFor(entry->group)) {
        entry->worker = worker->name;
        AddLoad(*entry);
      } else if (WorkersTried(entry->group) == 0) {
        decision_.required_workers.insert(entry->group.eligible_workers.begin(),
                                          entry->group.eligible_workers.end());
        decision_.has_unplaced = true;
      }
    }
  }

  static bool IsMovable(const GroupState& entry) {
    return entry.group.bound_worker.empty() && !entry.jobs.empty() && !entry.is_changing &&
           std::ranges::none_of(entry.jobs, &PlannedJob::has_started);
  }

  void Reassign(GroupState& entry) {
    for (const PlannedJob* job : entry.jobs) decision_.reassign.push_back(*job);
    entry.is_changing = true;
    queues_[entry.worker].load -= WorkFor(entry.group, entry.worker);
  }

  void ReassignFromSetAside() {
    for (GroupState& entry : groups_) {
      if (!IsMovable(entry) || !queues_[entry.worker].state.is_set_aside) continue;
      const WorkerState* other = BestWorkerFor(entry.group);
      if (other != nullptr && !other->is_set_aside) Reassign(entry);
    }
  }

  // For each idle worker, withdraws one group from the longest queue, unless it is next there.
  void ReassignToIdle() {
    std::vector<GroupState*> waiting;
    for (GroupState& entry : groups_) {
      if (IsMovable(entry) && entry.jobs.front() != queues_[entry.worker].head)
        waiting.push_back(&entry);
    }
    for (const WorkerState& idle : workers_) {
      if (idle.is_set_aside || queues_[idle.name].load > 0) continue;
      GroupState* chosen = nullptr;
      for (GroupState* entry : waiting) {
        if (entry->is_changing || !MayTake(idle, entry->group)) continue;
        const size_t load = queues_[entry->worker].load;
        if (load <= WorkFor(entry->group, entry->worker)) continue;
        if (chosen == nullptr || load >= queues_[chosen->worker].load) chosen = entry;
      }
      if (chosen != nullptr) Reassign(*chosen);
    }
  }

  std::vector<PlannedJob> JobsFor(const RequiredRuns& need, const GroupState& entry) const {
    std::set<uint32_t> taken(need.stored.begin(), need.stored.end());
    for (const PlannedJob* job : entry.jobs) {
      if (job->target == need.target) taken.insert(job->repeats.begin(), job->repeats.end());
    }
    // A pilot is one job: it measures nothing that a fresh build or boot would be for.
    const bool is_batched = TraitsOf(need.target.kind).makes_repeats;
    const size_t size = is_batched ? policy_.batch.value_or(need.wanted) : need.wanted;
    std::vector<PlannedJob> jobs;
    for (uint32_t number = 1; number <= need.wanted; ++number) {
      if (taken.contains(number)) continue;
      if (jobs.empty() || jobs.back().repeats.size() == size) {
        jobs.push_back({need.target, {}, entry.worker, need.settings_digest});
      }
      jobs.back().repeats.push_back(number);
    }
    return jobs;
  }

  using SortKey = std::tuple<size_t, uint32_t, bool, uint64_t>;

  // `place` is the position of the need's turns among all.
  SortKey SortKeyOf(const RequiredRuns& need, const PlannedJob& job, size_t place) const {
    // An optional job comes last, so that its cell's tests are pinned by then.
    const uint32_t round = TraitsOf(need.target.kind).is_optional
                               ? UINT32_MAX
                               : (job.repeats.front() - 1) / policy_.batch.value_or(need.wanted);
    if (!policy_.seed) return {place, round, false, 0};
    return {0, round, round == 0 && need.follows_baseline,
            ShuffleKey(*policy_.seed, round, need.name)};
  }

  void AddJobs() {
    std::multimap<SortKey, PlannedJob> ordered;
    std::map<std::string, size_t> places_of_turns;
    for (const GroupState& entry : groups_) {
      if (entry.worker.empty() || entry.is_changing || queues_[entry.worker].is_changing) continue;
      for (const RequiredRuns& need : entry.group.needs) {
        if (MissingRepeats(need) == 0 || need.failed_on.contains(entry.worker)) continue;
        for (PlannedJob& job : JobsFor(need, entry)) {
          if (!queues_[entry.worker].state.is_present) {
            decision_.has_unplaced = true;
            break;
          }
          const size_t place =
              places_of_turns.try_emplace(need.turns, places_of_turns.size()).first->second;
          const SortKey key = SortKeyOf(need, job, place);
          ordered.emplace(key, std::move(job));
        }
      }
    }
    for (auto& [key, job] : ordered) decision_.add.push_back(std::move(job));
  }

  const std::vector<WorkerState>& workers_;
  const Policy& policy_;
  std::vector<GroupState> groups_;
  std::map<std::string, Queue> queues_;
  Decision decision_;
};

}  // namespace

size_t MissingRepeats(const RequiredRuns& need) {
  return need.wanted - (std::ranges::upper_bound(need.stored, need.wanted) - need.stored.begin());
}

Decision Schedule(const std::vector<Group>& groups, const std::vector<PlannedJob>& open,
                  const std::vector<WorkerState>& workers, const Policy& policy) {
  return Scheduler(groups, workers, policy).Decide(open);
}

}  // namespace hotgrid
