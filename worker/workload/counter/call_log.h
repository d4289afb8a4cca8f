#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/files.h"
#include "common/profile/profile.h"

namespace hotgrid {

// What the counting agent reported from one JVM. These are its records:
//
//   method CLASS NAME DESCRIPTOR bridge?   the method with the next id
//   period NANOSECONDS ROOT TEST           ends the period before it, which took that long
//   calls THREAD (METHOD NUMBER)...        calls in the current period
//   initialiser-calls ...                  the same, while a static initialiser runs
//   lived THREAD PERIOD                    it runs no tests, and has lived since that period
//   error CAUSE                            some calls are not counted
//   done
struct CallLog {
  struct CountedMethod {
    Method method;
    bool is_bridge = false;
  };

  struct Calls {
    // An index into `methods`.
    uint32_t method = 0;
    uint32_t thread = 0;
    uint64_t number = 0;
    // A static initialiser was running, on this thread or on one that may have waited for it.
    bool are_in_initialiser = false;
  };

  struct Period {
    // The class that the runner was working on, and the name of the test. Either may be empty.
    std::string root = {};
    std::string test = {};
    uint64_t nanoseconds = 0;
    std::vector<Calls> calls = {};
  };

  struct Life {
    uint32_t thread = 0;
    // Indexes into `periods`, both included.
    size_t first = 0;
    size_t last = 0;
  };

  std::vector<CountedMethod> methods = {};
  std::vector<Period> periods = {Period()};
  // Of the threads that outlived a period.
  std::vector<Life> lives = {};
};

// Throws InputError if the agent could not count all calls, and Error if the file is not whole.
CallLog ReadCallLog(const fs::path& file);

}  // namespace hotgrid
