#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace hotgrid {

// What one JVM had, as the agent saw it from inside. agent/resources.h explains the first three.
struct JvmFacts {
  uint64_t processors = 0;
  uint64_t quota_percent = 0;
  uint64_t memory_bytes = 0;
  uint64_t max_heap_bytes = 0;
  std::string collector = {};
  // In the order in which the JVM applied them. They may hold secrets.
  std::vector<std::string> options = {};
  // The variables that a build has set for it, which the agent does not report.
  std::map<std::string, std::string> build_variables = {};

  auto operator<=>(const JvmFacts&) const = default;
};

}  // namespace hotgrid
