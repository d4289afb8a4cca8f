#pragma once

#include <sys/stat.h>

#include <map>
#include <string>

#include "common/files.h"

namespace hotgrid {

// A copy of a folder, to which the folder can be put back. Restoring costs one stat for each file,
// and copies only those that changed.
class FolderSnapshot {
 public:
  // The copy goes into the new folder `store`. Git's own folder is left alone.
  FolderSnapshot(const fs::path& folder, fs::path store);

  // Brings back the names, contents, modes and modification times.
  void Restore();

 private:
  struct Entry {
    struct stat status = {};
    std::map<std::string, Entry> children = {};
  };

  static Entry Save(const fs::path& path, const fs::path& copy);
  static void Restore(const fs::path& path, const fs::path& copy, Entry& entry);
  static void RestoreChildren(const fs::path& path, const fs::path& copy, Entry& entry);

  fs::path folder_;
  fs::path store_;
  Entry root_;
};

}  // namespace hotgrid
