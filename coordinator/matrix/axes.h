#pragma once

#include <vector>

#include "coordinator/matrix/matrix.h"

// The keys `profilers`, `jdks` and `metrics`. A null value gives the default.

namespace hotgrid {

std::vector<Metric> ReadMetrics(const Yaml* value);

std::vector<NamedProfiler> ReadProfilers(const Yaml* value, const std::vector<Metric>& metrics,
                                         bool as_gin);

// Paths start at `base`.
std::vector<NamedJdk> ReadJdks(const Yaml* value, const fs::path& base, const Place& file);

// A name among `jdks`, a major version, or a map with `home` or `install`.
proto::JdkRequest ReadBuildJdk(const Yaml& value, const std::vector<NamedJdk>& jdks,
                               const fs::path& base);

// The name as cells have it: "1.8" is "8".
std::string JdkNameOf(const Yaml& value);

// Why the profiler cannot work on any JDK of that major version. Empty if it may.
std::string WhyUnsuited(const std::string& profiler_type, uint32_t jdk_major);

}  // namespace hotgrid
