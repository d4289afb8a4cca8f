#include "worker/profilers/profiler.h"

#include <charconv>

namespace hotgrid {

std::vector<Profiler::File> FilesByPid(const fs::path& folder, std::string_view prefix) {
  std::vector<Profiler::File> files;
  for (const fs::path& path : ListFolder(folder)) {
    const std::string name = path.filename();
    if (!name.starts_with(prefix)) continue;
    int pid = 0;
    std::from_chars(name.data() + prefix.size(), name.data() + name.size(), pid);
    if (pid > 0) files.push_back({path, pid});
  }
  return files;
}

}  // namespace hotgrid
