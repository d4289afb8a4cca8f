#pragma once

#include <string_view>

#include "common/files.h"

// Files that other users of the machine must not read, because they may hold the values of `env`.

namespace hotgrid {

// Takes all rights from the group and from others. Does nothing if the path does not exist. Logs a
// warning if the mode cannot be changed, as on a file system without modes.
void RestrictToOwner(const fs::path& path);

// Opens a file to read and write. If it must be created, it is for its owner alone.
Descriptor OpenPrivately(const fs::path& path);

// Like WriteDurably. The file and its folder are for their owner alone, before it has any content.
void WritePrivately(const fs::path& file, std::string_view content);

}  // namespace hotgrid
