#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/files.h"
#include "common/profile/profile.h"
#include "proto/job.pb.h"

namespace hotgrid {

// What a profiler is asked for.
struct ProfilerSetup {
  const proto::Profiler& settings;
  Metric metric;
  const proto::Jdk& jdk;
  // Exists, and is the profiler's own.
  fs::path folder;
};

// A profiler that JVM options start, and that leaves a file for each JVM. To add one, write a file
// like jfr.cc and list it in recording.cc.
struct Profiler {
  struct File {
    fs::path path;
    // Of the JVM that wrote it.
    int pid = 0;
  };

  // As in a matrix.
  std::string_view type;
  // Writes what the options refer to, and returns them.
  std::vector<std::string> (*prepare)(const ProfilerSetup& setup);
  std::vector<File> (*files)(const fs::path& folder);
  // Throws if the profile that was read from a file is known to be wrong. May be null.
  void (*check)(const ProfilerSetup& setup, const File& file, const Profile& profile) = nullptr;
};

extern const Profiler kJfr;
extern const Profiler kHprof;

// The files whose names are `prefix`, a process id and anything else.
std::vector<Profiler::File> FilesByPid(const fs::path& folder, std::string_view prefix);

}  // namespace hotgrid
