#pragma once

#include <functional>
#include <optional>
#include <string>

#include "common/files.h"

// How a local source travels to a worker.

namespace hotgrid {

// Returns a digest of the names, contents and executable bits of the folder's files, and writes
// those very files to `archive`, if given. A link that leads out of the folder counts as what it
// leads to. What `leave_out` accepts is passed over, with all below it.
std::string TakeSnapshot(const fs::path& folder,
                         const std::function<bool(const fs::path&)>& leave_out,
                         const std::optional<fs::path>& archive);

// Writes nothing outside `folder`, which it creates. Classes and jars come out older than all
// else, so that a build which goes by times never takes stale ones for up to date.
void RestoreSnapshot(const fs::path& archive, const fs::path& folder);

}  // namespace hotgrid
