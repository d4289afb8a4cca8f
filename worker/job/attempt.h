#pragma once

#include "common/files.h"
#include "worker/jdk/jdks.h"
#include "worker/job/reporter.h"

namespace hotgrid {

// What every attempt on this worker uses.
struct Facilities {
  Jdks& jdks;
  // Uploaded source.
  fs::path archives;
  // Emptied before and after each attempt.
  fs::path work;
};

// Goes through the phases jdk, clone, build, test and profile. A failure is its result, never an
// exception. See AttemptFunction.
proto::AttemptEnded MakeAttempt(const Facilities& facilities, const proto::Job& job,
                                Reporter& reporter, const std::stop_token& stop);

// Throws InputError, naming the remedy, where repeats of the two setups must not share a cell.
void RequireSameSetup(const std::string& cell, const proto::Setup& pinned, const proto::Setup& now);

}  // namespace hotgrid
