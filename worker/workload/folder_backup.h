#pragma once

#include <sys/stat.h>

#include <map>
#include <string>

#include "common/files.h"
#include "worker/workload/overlay.h"

namespace hotgrid {

// A copy of a folder, from which the folder can be restored. Restoring costs one stat for each
// file, and copies only the files that changed.
class FolderBackup {
 public:
  // Copies `folder` into the new folder `copy`. A .git folder is neither copied nor restored.
  FolderBackup(const fs::path& folder, fs::path copy);

  // Restores the names, contents, modes and modification times, and deletes new files.
  void Restore();

  // Has each later Restore put these files on top. Null: none. It must outlive its use.
  void SetOverlay(const Overlay* overlay) { overlay_ = overlay; }

  // The relative names of all that is new, changed or gone since the last Restore.
  std::set<fs::path> Changes() const;

 private:
  struct Entry {
    struct stat status = {};
    std::map<std::string, Entry> children = {};
  };

  static Entry Save(const fs::path& path, const fs::path& copy);
  static void Restore(const fs::path& path, const fs::path& copy, Entry& entry);
  static void RestoreChildren(const fs::path& path, const fs::path& copy, Entry& entry);

  void FindChanges(const fs::path& name, const Entry& entry, std::set<fs::path>& names) const;

  const Overlay* overlay_ = nullptr;
  fs::path folder_;
  fs::path copy_;
  Entry root_;
};

}  // namespace hotgrid
