#pragma once

#include <string>
#include <vector>

#include "common/files.h"
#include "common/process.h"

namespace hotgrid::testing {

// Java sources, compiled by one JDK into a folder that goes with this object.
class JavaProgram {
 public:
  // Compiles every .java file in or below `sources`, which is a path in the checkout.
  JavaProgram(fs::path jdk_home, std::string_view sources);

  const fs::path& classes() const { return classes_.path(); }

  // A JVM of the same JDK with the classes on its class path. `args` end with a main class and
  // its arguments.
  Command Java(const std::vector<std::string>& args) const;

 private:
  fs::path jdk_home_;
  TemporaryFolder classes_;
};

// The standard output of a command that must succeed.
std::string OutputOf(const Command& command);

}  // namespace hotgrid::testing
