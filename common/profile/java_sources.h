#pragma once

#include <map>
#include <string>

#include "common/files.h"
#include "common/profile/profile.h"

namespace hotgrid {

// The Java files of a source tree.
class JavaSources {
 public:
  // Lists the files that are in and below the folder now.
  explicit JavaSources(const fs::path& folder);

  // Whether there is a file that is named after the method's class and package, and seems to
  // declare a method of its name.
  bool Declare(const Method& method) const;

 private:
  // By their names.
  std::multimap<std::string, fs::path> files_;
};

}  // namespace hotgrid
