#pragma once

#include <string>
#include <string_view>

#include "worker/host/shell.h"

// Finds out from its output why a build or a JVM failed.

namespace hotgrid {

// The line of the output that best explains the failure, such as the first compiler error.
std::string ErrorLineIn(std::string_view output);

enum class FailureCause {
  kTransient,   // Another try may succeed, as after a failed download.
  kWrongJdk,    // The project needs another version of the JDK.
  kWrongMaven,  // The project needs another version of Maven.
  kCompiler,    // The project's code does not compile.
  kProject,     // Anything else.
};

FailureCause ClassifyFailure(const Shell::Outcome& failure);

// The code does not compile with this JDK, whichever program builds it.
class CompileError : public InputError {
 public:
  using InputError::InputError;
};

// Throws Error if the failure is transient, and InputError if it is not. `what` names the process
// in the message, and `remedy` ends it unless the cause has a better one.
[[noreturn]] void ThrowFailure(std::string_view what, const Shell::Outcome& outcome,
                               std::string_view remedy);

}  // namespace hotgrid
