#pragma once

#include <string>
#include <vector>

#include "common/files.h"

// A JVM that crashes leaves no recording, and nothing else would show that it ran. So each JVM
// opens a log as it starts, before any Java code runs.

namespace hotgrid {

struct StartedJvm {
  int pid = 0;
  // java.vm.version. Empty, like the command, if the JVM was killed before it flushed its log.
  std::string version;
  // Its main class and arguments.
  std::string command;
  // Its class path and its module path.
  std::vector<fs::path> code_path;
  int64_t started_unix_ms = 0;
};

// The options that make a JVM write its start log into `folder`. They also unlock the diagnostic
// options that follow them.
std::vector<std::string> JvmStartLogOptions(const fs::path& folder);

// One entry for each log in `folder`.
std::vector<StartedJvm> ReadJvmStartLogs(const fs::path& folder);

}  // namespace hotgrid
