#pragma once

#include <string>
#include <vector>

#include "common/files.h"

// A JVM that dies leaves no recording, and nothing else would show that it ever ran. So each JVM
// is made to open a log as it starts, before any Java code runs.

namespace hotgrid {

struct StartedJvm {
  int pid = 0;
  // java.vm.version. Empty, like the command, if the JVM was killed before it flushed its log.
  std::string version;
  // Its main class and arguments.
  std::string command;
  // Its class path and its module path.
  std::vector<fs::path> code_path;
};

// They also unlock the JVM's diagnostic options for those that follow.
std::vector<std::string> RollCallOptions(const fs::path& folder);

std::vector<StartedJvm> StartedJvms(const fs::path& folder);

}  // namespace hotgrid
