#pragma once

#include <stop_token>
#include <string>

#include "common/files.h"
#include "worker/host/system_files.h"
#include "worker/queue/reporter.h"

namespace hotgrid {

// The folders and the machine that an attempt uses.
struct AttemptEnvironment {
  // The folder of uploaded source archives.
  fs::path archives;
  // Where each attempt has its WorkFolder.
  fs::path work;
  SystemFiles system;
  // In a Slurm allocation, the machine's name there.
  std::string node = {};
};

// Runs the phases jdk, clone and build, and then those of the job's kind, as child processes of
// this one. A failure is returned, not thrown.
proto::AttemptEnded RunPhases(const AttemptEnvironment& environment, const proto::Job& job,
                              Reporter& reporter, const std::stop_token& stop);

}  // namespace hotgrid
