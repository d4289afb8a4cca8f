#include <spdlog/spdlog.h>

#include <algorithm>

#include "common/any_store.h"
#include "common/stop_signals.h"
#include "common/text.h"
#include "coordinator/cli/commands.h"
#include "coordinator/cli/store_path.h"
#include "coordinator/fleet/grpc/connect.h"
#include "coordinator/run/cancel.h"
#include "coordinator/store/jobs.h"

namespace hotgrid {
namespace {

void CheckEvictions(const Matrix& matrix, const std::vector<std::string>& evict) {
  if (!evict.empty() && matrix.fleet.IsEmbedded()) {
    throw InputError(
        "--evict is for a matrix with `workers`; a local worker serves one store only");
  }
  const std::vector<std::string> names = matrix.fleet.Names();
  for (const std::string& name : evict) {
    if (std::ranges::count(names, name) > 0) continue;
    throw InputError("--evict: the matrix has no worker \"{}\"{}", name, DidYouMean(name, names));
  }
}

// Returns whether it succeeded.
bool CancelOn(Endpoint& worker, const std::string& name, Store& store) {
  try {
    worker.WithClient([&](WorkerClient& client) {
      spdlog::info("{}: cancelled {}", name, Count(CancelJobs(store, name, client), "job"));
    });
    return true;
  } catch (const WorkerUnavailable& error) {
    spdlog::warn("{}: {}", name, error.what());
  } catch (const WorkerFault& fault) {
    spdlog::warn("{}: {}", name, fault.what());
  }
  return false;
}

}  // namespace

int CancelCommand(const CancelOptions& options) {
  const Matrix matrix = LoadMatrix(options.matrix);
  CheckEvictions(matrix, options.evict);
  const StopSignals signals;
  const fs::path path = StorePathFor(options.store, matrix.name);
  const bool has_store = fs::exists(path);
  if (!has_store && options.evict.empty()) {
    throw InputError("there is no store {}, and so no job{}", path.native(),
                     matrix.fleet.IsEmbedded()
                         ? ""
                         : "; `--evict WORKER` ends the jobs of a store that was deleted");
  }
  const TemporaryFolder scratch;
  Store store = Store::OpenToWrite(has_store ? path : scratch.path() / "empty.db");

  for (const bool evicts : {false, true}) {
    if (evicts && options.evict.empty()) break;
    Fleet fleet = MakeFleet(matrix.fleet, evicts ? kAnyStore : store.id(), store.WorkerFolder(),
                            signals.token());
    for (size_t i = 0; i < fleet.size(); ++i) {
      const std::string& name = matrix.fleet.workers[i].name;
      if (evicts != (std::ranges::count(options.evict, name) > 0)) continue;
      store.ReportingReplacement([&] {
        if (!CancelOn(fleet[i], name, store) && evicts) throw Error("{} was not evicted", name);
      });
    }
  }
  if (const std::vector<PlannedJob> left = OpenJobs(store); !left.empty()) {
    throw Error("{} could not be cancelled, such as one on {}", Count(left.size(), "job"),
                left.front().worker);
  }
  if (has_store) spdlog::info("finished repeats are stored, and `hotgrid run` measures the rest");
  return kExitDone;
}

}  // namespace hotgrid
