#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "common/files.h"

// A snapshot is a tar file of a local source folder, which the coordinator sends to a worker.

namespace hotgrid {

// Names are relative to the folder.
struct Snapshot {
  // Of the names, contents and executable bits of all files.
  std::string digest = {};
  // For each file and link, a text that changes when it does.
  std::map<std::string, std::string> files = {};
  // The links that lead out of the folder. Each was replaced by its target.
  std::set<std::string> followed_links = {};
};

// Whether to skip a path and all below it. `path` is where it really is, in a canonical folder, and
// `name` is its name in the snapshot. A folder is asked for before its content.
using SnapshotFilter = std::function<bool(const fs::path& path, const fs::path& name)>;

// Reads the folder's files. If `archive` is given, also writes them to it, and with them
// `git_folder` as ".git", if there is one. That is not part of the Snapshot.
Snapshot TakeSnapshot(const fs::path& folder, const SnapshotFilter& leave_out,
                      const std::optional<fs::path>& archive,
                      const std::optional<fs::path>& git_folder = std::nullopt);

// Whether `path` is `folder` or lies below it, by their names alone.
bool IsWithin(const fs::path& path, const fs::path& folder);

// Extracts a snapshot into `folder`, which must be new or empty, and writes nothing outside it.
// Class files and jars get an older time than all other files, so that a build tool does not treat
// them as up to date.
void RestoreSnapshot(const fs::path& archive, const fs::path& folder);

}  // namespace hotgrid
