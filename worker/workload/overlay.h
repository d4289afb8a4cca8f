#pragma once

#include <set>

#include "common/files.h"

namespace hotgrid {

// Files that take the place of some in a folder. Names are relative to that folder.
class Overlay {
 public:
  // It keeps its files in `storage`.
  explicit Overlay(fs::path storage) : storage_(std::move(storage)) {}

  // Copies `file`. If there is no such file, the overlay removes the name.
  void Add(const fs::path& name, const fs::path& file);

  void ApplyTo(const fs::path& folder) const;

 private:
  fs::path storage_;
  std::set<fs::path> names_;
};

// The files and links, at or below `part`, that only one of two folders has or that differ between
// them. It skips .git.
std::set<fs::path> DifferingFiles(const fs::path& first, const fs::path& second,
                                  const fs::path& part = {});

}  // namespace hotgrid
