#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/files.h"
#include "proto/recipe.pb.h"

// Decides which environment variables a cell pins. docs/noise.md has the rules.

namespace hotgrid {

// What a job gets from the worker's environment.
struct InheritedVariable {
  enum class Treatment {
    // A cell pins it, and a message may show its value.
    kPinnedAndShown,
    // A cell pins it, and its value may be a secret.
    kPinned,
    // Only a library could read it, so a change gives just a warning.
    kWatched,
  };

  std::string name;
  std::string value;
  Treatment treatment = Treatment::kWatched;
};

std::map<std::string, std::string> OwnEnvironment();

// Leaves out the variables that the recipe's `env` sets, and those that only describe a login, a
// terminal or an allocation. The locale is returned as the values that apply to LC_CTYPE and
// LC_MESSAGES. `checkout` has the project's source, and is not built yet.
std::vector<InheritedVariable> FindInheritedVariables(
    const std::map<std::string, std::string>& environment, const proto::Recipe& recipe,
    const fs::path& checkout);

// Whether a shell, a build tool or hotgrid may set it on the way to a test's JVM, so that its value
// says nothing about the project's build.
bool IsSetByLaunchers(const std::string& name);

}  // namespace hotgrid
