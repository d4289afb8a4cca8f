#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "worker/profilers/warmup.h"
#include "worker/project/workspace.h"

namespace hotgrid {

// How to start a workload that is one process, and how to read the scores that it writes.
struct CommandType {
  // Names the process in a message.
  std::string_view name;
  // Returns the command for one run. Each JVM to be profiled must get the environment `variables`.
  // The process may write to `score_file`, whose folder is empty and may hold other files too.
  Command (*prepare)(const Workspace& workspace,
                     const std::map<std::string, std::string>& variables,
                     const fs::path& score_file);
  // Parses the text of that file, which is empty if the process did not write it.
  std::vector<proto::Score> (*parse_scores)(const Workspace& workspace, std::string_view text);
  // Reads what the process noted beside `score_file` about its JVMs' warm-up. Null if it notes
  // nothing.
  EndOfWarmup (*read_warmup)(const Workspace& workspace, const fs::path& score_file) = nullptr;
  // Whether the process only starts the workload and collects its scores.
  bool is_harness = false;
};

}  // namespace hotgrid
