#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "coordinator/fleet/worker_client.h"
#include "coordinator/run/sources.h"

// A tryout builds a project, runs its tests, and profiles them once, without a store.

namespace hotgrid {

struct Tryout {
  // The latest phase.
  std::string phase = {};
  // Why it ended early. Empty if it did not, or was given up.
  std::string cause = {};
  std::string log = {};
  // The test that has run for long and has not ended. The tryout was given up if this stays set.
  std::string slow_test = {};
  Duration time_of_slow_test = {};
  std::vector<std::string> warnings = {};

  std::optional<proto::TestList> tests = {};
  std::optional<proto::Repeat> run = {};
  // The times before the profiled run, and of that run with the reading of its recording.
  Duration time_of_setup = {};
  Duration time_of_run = {};
};

// Is told of the tryout after each change, and about every second. Returns false to give it up.
using TryoutObserver = std::function<bool(const Tryout&)>;

// Tries the matrix's first cell.
Tryout RunTryout(WorkerClient& worker, const Matrix& matrix, const ResolvedSource& source,
                 const TryoutObserver& observe);

}  // namespace hotgrid
