#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "coordinator/store/store.h"

namespace hotgrid::package {

// The optional contents of a package.
struct Extras {
  bool sources = false;
  // The matrix file, which locates the sources' folders. If absent, Pack searches for it.
  std::optional<fs::path> matrix = {};
  bool recordings = false;
  // Variables of `env` that are public.
  std::set<std::string> kept_variables = {};
  // Globs on paths in the package. Such files are packed without a search for secrets.
  std::vector<std::string> kept_files = {};
};

// Packs the results that this connection to the store sees, and logs a warning for anything that is
// left out. The file is written atomically. Throws Error if the store has no repeat, and
// InputError if a source or a recording holds a secret.
void Pack(const Store& store, const Extras& extras, const fs::path& file);

}  // namespace hotgrid::package
