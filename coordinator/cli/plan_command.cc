#include <spdlog/spdlog.h>

#include <iostream>
#include <map>
#include <ranges>

#include "common/digest.h"
#include "common/stop_signals.h"
#include "common/text.h"
#include "coordinator/cli/commands.h"
#include "coordinator/cli/progress.h"
#include "coordinator/cli/store_path.h"
#include "coordinator/fleet/grpc/connect.h"
#include "coordinator/matrix/recipe_fields.h"
#include "coordinator/results/cell_status.h"
#include "coordinator/run/eligibility.h"
#include "coordinator/run/source_notes.h"
#include "coordinator/store/calls.h"

namespace hotgrid {
namespace {

struct CellPlan {
  CellState state = CellState::kPending;
  std::string reason = {};
  RemainingWork remaining = {};
  bool has_calls = false;
};

// What a run would do with a cell that is not skipped.
CellPlan PlanAgainst(const Store& store, const Matrix& matrix, const Cell& cell,
                     const ResolvedSource& source) {
  const proto::Recipe recipe = RecipeOf(matrix, cell, source.source);
  const std::optional<StoredCell> current = FindCurrentCell(store, cell.name);
  const std::optional<StoredCell> version = FindVersion(store, cell.name, recipe);
  if (current) RequireMeasured(*current);
  CellPlan plan{CellState::kPending, source.failure,
                RemainingWorkOf(matrix, cell, &store, version)};
  plan.has_calls = version && CountingOf(store, version->key).value_or(Counting()).is_done;
  if (plan.remaining.repeats_left == 0) plan.state = CellState::kDone;
  if (!current || !plan.reason.empty()) return plan;

  if (!version || version->key != current->key) {
    if (version && !version->repeats.empty()) {
      plan.reason = "its earlier results with these settings come back";
    } else if (!current->repeats.empty()) {
      plan.reason =
          fmt::format("starts anew: its {} changed", DescribeDifferences(*current->recipe, recipe));
      // The old version's times are the best guess at the new one's.
      const RemainingWork old = RemainingWorkOf(matrix, cell, &store, current);
      plan.remaining.mean_setup = old.mean_setup;
      if (old.mean_repeat) {
        plan.remaining.mean_repeat =
            *old.mean_repeat * matrix.forks.value_or(current->forks) / current->forks;
      }
    }
  } else if (const CellStatus status = StatusOf(store, *current);
             status.state == CellState::kFailed && plan.state == CellState::kPending) {
    plan.reason = fmt::format("failed last time in phase {}: {}", status.phase, status.reason);
  }
  return plan;
}

std::vector<CellPlan> PlanAll(const Matrix& matrix, const Store* store,
                              const std::vector<std::string>& skips, const std::stop_token& stop) {
  // Without a store there is nothing to compare a URL with, and so no reason to reach for it.
  const std::vector<ResolvedSource> sources =
      ResolveSources(matrix, {.store = store, .stop = stop, .skips_urls = store == nullptr});
  LogSources(store, matrix, sources);
  std::vector<CellPlan> plans;
  for (const Cell& cell : matrix.cells) {
    if (const std::string& skip = skips[plans.size()]; !skip.empty()) {
      plans.push_back({CellState::kSkipped, skip});
    } else if (store != nullptr) {
      plans.push_back(PlanAgainst(*store, matrix, cell, sources[cell.project]));
    } else {
      plans.push_back({CellState::kPending, sources[cell.project].failure,
                       RemainingWorkOf(matrix, cell, nullptr, std::nullopt)});
    }
  }
  return plans;
}

std::vector<std::string> AskForSkips(const Matrix& matrix, const Store* store,
                                     const std::stop_token& stop) {
  // An embedded worker of its own, so that a run may be under way.
  const TemporaryFolder state;
  Fleet fleet =
      MakeFleet(matrix.fleet, store != nullptr ? store->id() : RandomId(), state.path(), stop);
  const std::vector<WorkerInfo> infos = QueryWorkers(matrix, fleet, /*may_block=*/false);
  for (const WorkerInfo& info : infos) {
    if (!info.unavailable) continue;
    spdlog::warn("{} is taken to have every JDK, since {}", info.worker, info.unavailable->what());
  }
  if (store != nullptr) WarnOfReplacedJdks(matrix, *store, infos);
  return FindSkips(matrix, infos, store);
}

std::string ShowSeconds(double seconds) {
  return FormatDuration(std::chrono::seconds(static_cast<int64_t>(seconds) + 1));
}

}  // namespace

int PlanCommand(const PlanOptions& options) {
  const Matrix matrix = LoadMatrix(options.matrix);
  const StopSignals signals;
  std::unique_ptr<Store> store;
  if (const fs::path path = StorePathFor(options.store, matrix.name); fs::exists(path)) {
    store = std::make_unique<Store>(Store::OpenToRead(path));
  }
  const std::vector<std::string> skips = AskForSkips(matrix, store.get(), signals.token());
  const std::vector<CellPlan> plans = PlanAll(matrix, store.get(), skips, signals.token());
  std::vector<RemainingWork> remaining_work;
  for (const CellPlan& plan : plans) remaining_work.push_back(plan.remaining);
  const std::vector<std::optional<Duration>> times = EstimateTimesLeft(remaining_work);

  Table table{{{"cell"}, {"state"}, {"reason"}, {"done"}, {"left"}, {"time_left", ShowSeconds}}};
  uint64_t repeats = 0;
  uint64_t jobs = 0;
  // By project and JDK.
  std::map<std::pair<size_t, size_t>, bool> is_counted;
  for (size_t i = 0; i < plans.size(); ++i) {
    const auto& [state, reason, remaining, has_calls] = plans[i];
    if (const Cell& cell = matrix.cells[i];
        state != CellState::kSkipped && matrix.projects[cell.project].counts_calls) {
      is_counted[{cell.project, cell.jdk}] |= has_calls;
    }
    const uint64_t left = remaining.repeats_left;
    table.rows.push_back(
        {matrix.cells[i].name, NameOf(state), reason,
         state == CellState::kSkipped ? 0 : matrix.repeats - left, left,
         left > 0 && times[i] ? Value(std::chrono::duration<double>(*times[i]).count()) : Value()});
    repeats += left;
    jobs += remaining.setups_left;
  }
  const std::optional<Duration> total = Total(times);
  const std::string answer =
      fmt::format("{} left, in {}{}", Count(repeats, "repeat"), Count(jobs, "job"),
                  repeats == 0 ? ""
                  : total      ? ": about " + FormatDuration(*total) +
                                     (matrix.fleet.IsDetached() ? " of one machine's time" : "")
                               : "; the store has no times yet to estimate from");
  table.lead = {answer + "."};
  Print(table, options.format, std::cout);
  RequireWork(matrix, skips);

  if (!IsForPeople(options.format)) spdlog::info("{}", answer);
  if (const size_t runs = std::ranges::count(is_counted | std::views::values, false)) {
    spdlog::info("besides, {} to count calls", Count(runs, "job"));
  }
  return kExitDone;
}

}  // namespace hotgrid
