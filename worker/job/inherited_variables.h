#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/files.h"
#include "proto/recipe.pb.h"

// Decides which of the worker's environment variables a cell pins. docs/noise.md has the rules.

namespace hotgrid {

// A variable that a job gets from the worker's environment.
struct InheritedVariable {
  enum class Reader {
    // The JVM or the C library. The value is no secret.
    kRuntime,
    // The project names it, or it chooses the code that a JVM loads.
    kWorkload,
    // Perhaps a library.
    kUnknown,
  };

  std::string name;
  std::string value;
  Reader reader = Reader::kUnknown;
};

std::map<std::string, std::string> OwnEnvironment();

// Leaves out the variables that the recipe's `env` sets, and those that only describe a login, a
// terminal or an allocation. `checkout` has the project's source, and is not built yet.
std::vector<InheritedVariable> FindInheritedVariables(
    const std::map<std::string, std::string>& environment, const proto::Recipe& recipe,
    const fs::path& checkout);

}  // namespace hotgrid
