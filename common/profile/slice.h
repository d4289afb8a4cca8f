#pragma once

#include <string>
#include <vector>

#include "common/profile/profile.h"

namespace hotgrid {

// A choice among a profile's samples. A sample must match one glob of each list that is not empty.
struct Slice {
  std::vector<std::string> tests = {};
  std::vector<std::string> threads = {};

  bool is_whole() const { return tests.empty() && threads.empty(); }
  // A glob need not name the test's module.
  bool HasTest(std::string_view name) const;
  bool HasThread(std::string_view name) const;
};

// The key in Profile::dropped.
inline constexpr char kOutsideSlice[] = "outside the slice";

// Moves the other samples to Profile::dropped.
Profile Sliced(Profile profile, const Slice& slice);

}  // namespace hotgrid
