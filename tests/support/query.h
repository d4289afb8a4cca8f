#pragma once

#include <string>
#include <vector>

#include "common/files.h"

namespace hotgrid::testing {

// Runs SQL on a store through a connection of its own, as a user's sqlite3 shell would. Each row
// has its columns joined by "|".
std::vector<std::string> Query(const fs::path& store, const std::string& sql);

// Changes a store's tables and updates their checksums, as if hotgrid had written the change.
void Alter(const fs::path& store, const std::string& sql);

}  // namespace hotgrid::testing
