#pragma once

#include <string>
#include <vector>

#include "coordinator/package/differences.h"
#include "coordinator/package/manifest.h"

// Unpacks and checks a package that may be untrusted. Nothing in it is executed.

namespace hotgrid::package {

struct Unpacked {
  Manifest manifest;
  // Checksum mismatches, and files that do not belong in a package. Those files are removed.
  Differences differences;
};

// `folder` must be empty. Throws InputError if the file is not a readable package.
Unpacked Unpack(const fs::path& file, const fs::path& folder);

struct Verification {
  Differences differences;
  // Things that a reader should know but that do not fail the check, such as identical repeats.
  std::vector<std::string> warnings = {};
  // The files of which only the checksum could be checked. One of the warnings says why.
  std::vector<std::string> unchecked = {};
  size_t repeats = 0;
  size_t repeats_without_stacks = 0;
  size_t figures = 0;
  // Of the versions that were timed.
  size_t verdicts = 0;
};

// Recomputes everything that is derived from the package's raw results, and compares it with the
// packed files. Throws like Unpack.
Verification Verify(const fs::path& file);

}  // namespace hotgrid::package
