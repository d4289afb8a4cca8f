#pragma once

#include <string>

#include "common/files.h"

namespace hotgrid {

// Where stores go unless --store says otherwise, relative to the current folder.
inline constexpr std::string_view kResultsFolder = "results";

// The --store flag, or else results/<name>.db.
fs::path StorePathFor(const std::string& flag, const std::string& name);

// The --store flag, or else the only store in results/. Throws InputError if there is not just one.
fs::path ExistingStorePath(const std::string& flag);

}  // namespace hotgrid
