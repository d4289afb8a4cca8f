// A coordinator and its workers in one thread, on the real scheduler, dispatcher, store, queue and
// spool. A seed decides the matrix, who acts next, what goes wrong, and what the user does to
// the store.

#include <spdlog/spdlog.h>

#include <deque>

#include "common/any_store.h"
#include "common/digest.h"
#include "common/text.h"
#include "coordinator/run/apply_matrix.h"
#include "coordinator/run/cancel.h"
#include "coordinator/run/dispatcher.h"
#include "coordinator/run/planner.h"
#include "tests/simulation/store_disk.h"
#include "tests/simulation/unreliable_client.h"
#include "tests/support/environment.h"
#include "tests/support/query.h"

namespace hotgrid::simulation {
namespace {

using ::testing::IsEmpty;

Matrix RandomMatrix(FaultInjector& faults) {
  std::string text = "certs: certs\nworkers:\n";
  for (uint32_t i = 1 + faults.Below(3); i > 0; --i)
    text += fmt::format("  w{0}: {{address: w{0}}}\n", i);
  text += "projects:\n";
  for (uint32_t i = 1 + faults.Below(3); i > 0; --i)
    text += fmt::format("  p{}: {{source: 'example.org:p'}}\n", i);
  text += fmt::format("repeats: {}\n", 1 + faults.Below(3));
  text += fmt::format("retries: {}\n", faults.Below(2));
  for (const char* key : {"batch: 1", "metrics: [cpu, memory]", "placement: cell",
                          "order: shuffled", "reboot: true"}) {
    if (faults.OneIn(3)) text += fmt::format("{}\n", key);
  }
  return ParseMatrix(text, "simulated.yaml");
}

// One `hotgrid run`.
struct Coordinator {
  explicit Coordinator(const fs::path& path) : store(Store::OpenToWrite(path)) {}

  Store store;
  std::deque<UnreliableClient> clients;
  std::vector<bool> is_connected;
  std::optional<Planner> planner;
  std::optional<Dispatcher> dispatcher;
};

// A store that the user wants complete: the original, or its copy.
struct Study {
  explicit Study(fs::path file) : path(std::move(file)) {}

  fs::path path;
  std::optional<Coordinator> run;
  // The ids that it has had, with the latest last.
  std::vector<std::string> ids;
  // It has been opened since the user last replaced or moved it.
  bool is_opened = false;
  // A run has said that a worker has repeats of a newer version of it.
  bool must_cancel = false;
  bool is_complete = false;
};

bool Says(const std::exception& error, std::string_view text) {
  return std::string_view(error.what()).find(text) != std::string_view::npos;
}

// The journal that a crash or a full disk has left beside the store, if any.
std::optional<fs::path> JournalOf(const fs::path& store) {
  for (const char* suffix : {"-wal", "-journal"}) {
    fs::path journal = store.native() + suffix;
    if (fs::exists(journal) && !fs::is_empty(journal)) return journal;
  }
  return std::nullopt;
}

class World {
 public:
  explicit World(FaultInjector& faults) : faults_(faults), matrix_(RandomMatrix(faults)) {
    const size_t workers = matrix_.fleet.workers.size();
    for (const NamedWorker& worker : matrix_.fleet.workers) {
      const bool is_broken = workers > 1 && workers_.empty() && faults.Inject("broken worker", 6);
      workers_.emplace_back(worker.name, is_broken, faults, finished_);
    }
    sources_.resize(matrix_.projects.size(), {.git_url = "example.org:p"});
    studies_.emplace_back(folder_ / "simulated.db");
  }

  ~World() {
    studies_.clear();
    RemoveTree(folder_);
  }

  // The user runs the matrix again until a run ends with all repeats and nothing is left anywhere.
  void Run() {
    constexpr int kMaxSteps = 20'000;
    for (int step = 0; step < kMaxSteps; ++step) {
      const uint32_t actor = faults_.Below(8);
      if (actor == 0 && !in_flight_.empty() && faults_.OneIn(4)) {
        const auto message = in_flight_.begin() + faults_.Below(in_flight_.size());
        (*message)();
        in_flight_.erase(message);
      } else if (actor < 3) {
        workers_[faults_.Below(workers_.size())].Step();
      } else {
        ChangeStore();
        if (StepCoordinator(studies_[faults_.Below(studies_.size())]) && IsComplete()) return;
      }
    }
    FAIL() << "it does not end:\n" << matrix_.text;
  }

  void Check() {
    // What is still on its way must start nothing.
    faults_.StopInjecting();
    for (const auto& message : in_flight_) message();
    for (SimulatedWorker& simulated : workers_) {
      // A worker clears what a power cut brought back when it starts.
      simulated.Step();
      EXPECT_TRUE(simulated.HoldsNothing());
    }
    for (const Study& study : studies_) CheckStore(study);
  }

 private:
  void CheckStore(const Study& study) {
    SCOPED_TRACE(study.path);
    const auto query = [&](const std::string& sql) { return testing::Query(study.path, sql); };
    std::vector<std::string> expected;
    for (const Cell& cell : matrix_.cells) {
      for (uint32_t n = 1; n <= matrix_.repeats; ++n)
        expected.push_back(fmt::format("{}|{}|7", cell.name, n));
    }
    EXPECT_EQ(query("SELECT cell, repeat, sum(samples) FROM hot_methods GROUP BY 1, 2"),
              Sorted(expected));
    const std::vector<std::string> stored = query("SELECT cell, repeat, boot_id FROM repeats");
    for (const std::string& id : study.ids) {
      if (finished_.discarded.contains(id)) continue;
      for (const auto& [key, mark] : finished_.marks[id]) {
        EXPECT_THAT(stored,
                    ::testing::Contains(fmt::format("{}|{}|{}", key.first, key.second, mark)));
      }
    }
    EXPECT_THAT(query(fmt::format(
                    "SELECT cell FROM provenance GROUP BY {} HAVING min(machine) != max(machine)",
                    matrix_.fleet.by_cell ? "cell" : "substr(cell, 1, 2)")),
                IsEmpty());
    // A cell has its calls once, unless its counting run has failed.
    EXPECT_THAT(
        query("SELECT name FROM cell c JOIN counting n ON n.id = counting_id WHERE failure IS "
              "NULL AND 3 IS NOT (SELECT sum(calls) FROM method_calls WHERE cell = c.name)"),
        IsEmpty());
    EXPECT_THAT(query("SELECT cell FROM attempts WHERE outcome = 'running'"), IsEmpty());
  }

  static std::vector<std::string> Sorted(std::vector<std::string> rows) {
    std::ranges::sort(rows);
    return rows;
  }

  bool IsComplete() {
    const auto holds_nothing = [](SimulatedWorker& simulated) {
      return simulated.Call([](Queue&) {}) && !simulated.Owner();
    };
    // No worker can know that a job which comes late is of a discarded store.
    return std::ranges::all_of(studies_, &Study::is_complete) &&
           std::ranges::all_of(workers_, holds_nothing) &&
           (in_flight_.empty() || finished_.discarded.empty());
  }

  // What a user does to the original with cp, mv and rm, whether or not a run is under way.
  void ChangeStore() {
    Study& original = studies_.front();
    if (!original.is_opened) return;
    const bool is_one_file = !JournalOf(original.path);
    if (is_one_file && faults_.OneIn(40)) backup_ = ReadFile(original.path);
    const bool may_copy = is_one_file && studies_.size() == 1;
    if (may_copy && faults_.Inject("copied store", 250)) {
      fs::copy(original.path, studies_.emplace_back(folder_ / "copy.db").path);
      return;
    }
    if (may_copy && faults_.Inject("moved store", 500)) {
      const fs::path from = std::exchange(original.path, folder_ / (RandomId() + ".db"));
      // The first gets a new id, as on another machine.
      faults_.OneIn(2) ? fs::copy(from, original.path) : fs::rename(from, original.path);
      fs::remove(from);
    } else if (!backup_.empty() &&
               faults_.Inject("restored store", JournalOf(original.path) ? 30 : 600)) {
      if (faults_.OneIn(2)) fs::remove(original.path);
      WriteFile(original.path, backup_);
      finished_.discarded.insert(original.ids.begin(), original.ids.end());
    } else if (faults_.Inject("deleted store", 1000)) {
      fs::remove(original.path);
      backup_.clear();
      finished_.discarded.insert(original.ids.begin(), original.ids.end());
      original.ids.clear();
    } else {
      return;
    }
    original.is_opened = original.is_complete = false;
  }

  // Whether the worker holds jobs that no store will come for.
  bool IsDeserted(const SimulatedWorker& simulated) const {
    const std::optional<std::string> owner = simulated.Owner();
    return owner && std::ranges::none_of(studies_, [&](const Study& study) {
             return !study.ids.empty() && study.ids.back() == *owner;
           });
  }

  // The user collects a store's jobs with that store, and those of a deleted one with any.
  bool ShouldEvict(const Study& study, const SimulatedWorker& simulated) const {
    const auto had_its_id = [&](const Study& one) {
      return std::ranges::count(one.ids, simulated.Owner()) > 0;
    };
    return IsDeserted(simulated) &&
           (had_its_id(study) || std::ranges::none_of(studies_, had_its_id));
  }

  bool MustEvict() const {
    return std::ranges::any_of(workers_, std::bind_front(&World::IsDeserted, this));
  }

  // `hotgrid cancel`, with --evict where that is needed.
  void Cancel(Study& study) {
    for (size_t i = 0; i < workers_.size(); ++i) {
      const bool evicts = ShouldEvict(study, workers_[i]);
      if (!evicts && !study.must_cancel) continue;
      UnreliableClient client(evicts ? kAnyStore : study.ids.back(), workers_[i], faults_,
                              disk_.is_dead, in_flight_);
      client.before_acknowledge = [&](const proto::Event& event) {
        delivered_.insert(event.repeat().boot_id());
      };
      try {
        CancelJobs(study.run->store, matrix_.fleet.workers[i].name, client);
      } catch (const WorkerUnavailable&) {
        continue;
      } catch (const WorkerFault&) {
        continue;
      }
    }
    study.must_cancel = study.is_complete = false;
    study.run.reset();
  }

  // A run may have a worker delete only a repeat that its store has.
  void ExpectStored(const Store& store, const proto::Event& event) {
    // A power cut may bring back one that a store had before the user restored it.
    if (!event.has_repeat() || !delivered_.insert(event.repeat().boot_id()).second) return;
    const std::optional<PlannedJob> job = FindJob(store, event.job());
    ASSERT_TRUE(job) << "a repeat of an unknown job is dropped";
    EXPECT_THAT(GetCell(store, job->target.cell).repeats,
                ::testing::Contains(event.repeat().number()));
  }

  void StartCoordinator(Study& study) {
    Coordinator& run = study.run.emplace(study.path);
    study.is_opened = true;
    if (study.ids.empty() || study.ids.back() != run.store.id()) {
      // No request is later than a move that changes the id. It would measure a surplus repeat.
      if (!study.ids.empty()) {
        for (const auto& message : std::exchange(in_flight_, {})) message();
      }
      study.ids.push_back(run.store.id());
    }
    if (study.must_cancel || MustEvict()) return Cancel(study);

    std::vector<WorkerInfo> infos;
    for (SimulatedWorker& simulated : workers_) {
      UnreliableClient& client =
          run.clients.emplace_back(run.store.id(), simulated, faults_, disk_.is_dead, in_flight_);
      client.before_acknowledge = std::bind_front(&World::ExpectStored, this, std::cref(run.store));
      const std::string& name = matrix_.fleet.workers[infos.size()].name;
      try {
        infos.push_back(QueryWorker(matrix_, name, client, /*may_block=*/true));
      } catch (const WorkerUnavailable& error) {
        infos.push_back({name, error});
      }
    }
    ApplyMatrix(run.store, matrix_, sources_, std::vector<std::string>(matrix_.cells.size()), {});
    run.planner.emplace(run.store, matrix_, sources_).CheckPlacements(infos);
    run.is_connected.resize(workers_.size());
    run.dispatcher.emplace(run.store, matrix_, *run.planner, infos, [](auto&, auto&) {});
  }

  // One step of a worker's thread in run_loop.cc.
  void ServeWorker(Coordinator& run, size_t worker) {
    try {
      const bool was_connected = run.is_connected[worker];
      run.is_connected[worker] = false;
      const Duration timeout = faults_.OneIn(10) ? kListenTimeout : Duration();
      was_connected ? run.dispatcher->SendAndReceive(worker, run.clients[worker], timeout)
                    : run.dispatcher->OnConnected(worker, run.clients[worker]);
      run.is_connected[worker] = true;
    } catch (const WorkerUnavailable& error) {
      run.dispatcher->OnDisconnected(worker, error);
    } catch (const WorkerFault& fault) {
      run.dispatcher->OnFault(worker, fault);
    }
  }

  // Returns whether a run has come to its end.
  bool StepCoordinator(Study& study) {
    if (disk_.is_full && faults_.OneIn(6)) disk_.is_full = false;
    bool is_over = false;
    try {
      if (!study.run) {
        // It stays away for a while.
        if (faults_.OneIn(6)) StartCoordinator(study);
      } else if (MustEvict() && faults_.OneIn(20)) {
        study.run.reset();
      } else {
        study.run->store.ReportingReplacement([&] {
          if (faults_.OneIn(4)) {
            is_over = study.run->dispatcher->Replan();
          } else {
            ServeWorker(*study.run, faults_.Below(workers_.size()));
          }
        });
      }
    } catch (const Crash&) {
      disk_.is_dead = true;
    } catch (const std::runtime_error& error) {
      if (!FollowAdvice(study, error)) {
        if (!disk_.is_dead && !disk_.is_full) throw;
        // Only an open store reports this as CannotStore, which a run retries.
        const bool is_open = study.run && study.run->dispatcher;
        EXPECT_TRUE(!is_open || dynamic_cast<const CannotStore*>(&error)) << error.what();
        if (!is_open) study.run.reset();
      }
    }
    if (is_over) CheckEndOfRun(study);
    if (is_over || disk_.is_dead) study.run.reset();
    return !std::exchange(disk_.is_dead, false) && is_over && !disk_.is_full;
  }

  // Returns false unless the error is one that ChangeStore has rightly caused.
  bool FollowAdvice(Study& study, const std::runtime_error& error) const {
    const std::optional<fs::path> journal = JournalOf(study.path);
    if (Says(error, "drop them with `hotgrid cancel`")) {
      study.must_cancel = true;
    } else if (!study.is_opened && journal && Says(error, "remove " + journal->native())) {
      EXPECT_THAT(finished_.discarded, ::testing::Contains(study.ids.at(0)));
      fs::remove(*journal);
    } else if (study.is_opened || !Says(error, "while this command was writing it")) {
      return false;
    }
    study.run.reset();
    return true;
  }

  // Only a failed job may leave a run incomplete, since no worker stays away for good.
  void CheckEndOfRun(Study& study) {
    size_t repeats = 0;
    for (const StoredCell& cell : CurrentCells(study.run->store)) repeats += cell.repeats.size();
    const bool has_all_repeats = repeats == matrix_.cells.size() * matrix_.repeats;
    const auto is_to_count = [&](const StoredCell& cell) {
      const Counting counting = CountingOf(study.run->store, cell.key).value();
      return !counting.is_done && counting.failure.empty();
    };
    const bool is_counted = std::ranges::none_of(CurrentCells(study.run->store), is_to_count);
    study.is_complete = has_all_repeats && is_counted && OpenJobs(study.run->store).empty();
    const auto& injected = faults_.injected();
    EXPECT_TRUE((has_all_repeats && is_counted) || injected.contains("failed attempt") ||
                injected.contains("broken worker") ||
                injected.contains("crash in a change to the spool"))
        << "a run ended early:\n"
        << matrix_.text;
  }

  FaultInjector& faults_;
  Matrix matrix_;
  // In memory where there is such a folder, since syncs would take most of the time.
  fs::path folder_ =
      fs::path(fs::exists("/dev/shm") ? "/dev/shm" : "/tmp") / ("hotgrid-" + RandomId());
  std::vector<ResolvedSource> sources_;
  Finished finished_;
  std::deque<SimulatedWorker> workers_;
  InFlight in_flight_;
  StoreDisk disk_{faults_};
  std::deque<Study> studies_;
  std::string backup_;
  // The marks of the repeats that have been acknowledged.
  std::set<std::string> delivered_;
};

void Simulate(FaultInjector& faults) {
  spdlog::set_level(spdlog::level::off);
  World world(faults);
  ASSERT_NO_FATAL_FAILURE(world.Run());
  world.Check();
}

// HOTGRID_SCHEDULES=10000 runs more, and HOTGRID_FIRST_SEED starts at one that failed.
TEST(Simulation, EachRepeatIsStoredOnceWhateverGoesWrong) {
  constexpr int kMaxFaults = 25;
  const uint32_t schedules =
      ParseNumber<uint32_t>(EnvironmentValue("HOTGRID_SCHEDULES")).value_or(300);
  const uint32_t first = ParseNumber<uint32_t>(EnvironmentValue("HOTGRID_FIRST_SEED")).value_or(1);
  std::map<std::string, int> injected;
  for (uint32_t seed = first; seed < first + schedules && !HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    FaultInjector faults(seed, kMaxFaults);
    EXPECT_NO_THROW(Simulate(faults));
    for (const auto& [fault, count] : faults.injected()) injected[fault] += count;
  }
  for (const auto& [fault, count] : injected) fmt::print("{:7} {}\n", count, fault);
  EXPECT_EQ(injected.size(), 17U) << "each kind of fault must have been injected";
}

TEST(Simulation, ACrashAtAnyOneDurableStepLosesNothing) {
  constexpr uint32_t kSeed = 3;
  FaultInjector no_faults(kSeed, 0);
  Simulate(no_faults);
  fmt::print("{} steps\n", no_faults.steps());
  ASSERT_GT(no_faults.steps(), 300);
  for (int step = 0; step < no_faults.steps() && !HasFailure(); ++step) {
    SCOPED_TRACE(fmt::format("step {}", step));
    FaultInjector faults(kSeed, 0, step);
    EXPECT_NO_THROW(Simulate(faults));
    EXPECT_EQ(faults.injected().size(), 1U);
  }
}

}  // namespace
}  // namespace hotgrid::simulation
