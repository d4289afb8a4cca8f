#pragma once

#include <chrono>
#include <set>
#include <string>

#include "common/files.h"
#include "worker/profilers/profiler_result.h"

// Installs the JVMTI agent of worker/profilers/agent/, and reads its reports.

namespace hotgrid {

// Writes the agent into a recording's folder, and returns the JVM option that loads it.
std::string PrepareAgent(const fs::path& folder, bool has_profiler);

// Returns the facts of the JVMs that loaded the agent, without `own_options`. Throws Error if there
// are none, and InputError if a JVM does not tell its options.
std::set<JvmFacts> ReadJvmFacts(const fs::path& folder,
                                const std::vector<std::string>& own_options);

// Adds the CPU times of all JVMs to `result`. Throws Error if there are fewer than `jvms` complete
// reports, or if a report has an error.
void AddAgentReports(const fs::path& folder, size_t jvms, std::chrono::nanoseconds interval,
                     ProfilerResult& result);

}  // namespace hotgrid
