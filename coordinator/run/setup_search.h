#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>

#include "coordinator/matrix/starter.h"
#include "coordinator/run/tryout.h"

// How `hotgrid init` looks for the JDKs and the launcher with which a project's tests pass.

namespace hotgrid {

struct TriedSetup {
  InitSettings settings;
  Tryout tryout;
};

// What the search asks of the machine.
struct SetupLab {
  // The major version of the JDK, which is installed first if the request says so. Nothing if the
  // JDK cannot be had.
  std::function<std::optional<uint32_t>(const proto::JdkRequest&)> find_jdk;
  // Unless `is_patient`, it gives up on a test that seems to hang.
  std::function<Tryout(const InitSettings&, bool is_patient)> run_tryout;
};

// Returns the set-up that got furthest, and among equals the first. Its tests may fail, and it has
// none if no set-up could run them. Throws InputError if there is no JDK.
TriedSetup SearchForSetup(const InitSettings& project, const SetupLab& lab);

// The names of the tests that fail, hang, end their JVM or cannot be set up.
std::set<std::string> BadTestsOf(const proto::TestList& tests);

// How many runs like the tryout's a repeat needs for a useful first list.
uint32_t ForksForFirstList(uint64_t project_samples, Duration time_of_run);

}  // namespace hotgrid
