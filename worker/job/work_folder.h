#pragma once

#include <optional>

#include "common/files.h"

namespace hotgrid {

// An attempt's own folder. Several exist at once while jobs take turns.
class WorkFolder {
 public:
  // Creates it in `parent`, and removes from there what no attempt is using.
  explicit WorkFolder(const fs::path& parent);

  // All have paths of the same length, which can matter to a program's speed.
  const fs::path& path() const { return path_; }
  // A temporary folder with a link to scratch(). Its path has no special characters.
  const fs::path& alias() const { return alias_.path(); }
  // Its files are on the disk of path().
  fs::path scratch() const { return alias() / "scratch"; }

  // Without this call, the next WorkFolder removes it. So a stopped worker can exit quickly.
  void Remove();

 private:
  fs::path path_;
  TemporaryFolder alias_;
  std::optional<FileLock> lock_;
};

}  // namespace hotgrid
