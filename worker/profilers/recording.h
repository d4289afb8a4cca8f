#pragma once

#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include "common/files.h"
#include "common/profile/profile.h"
#include "proto/job.pb.h"

namespace hotgrid {

// Tries each profiler on the JDK, and fills in jdk.profilers and jdk.commercial_features.
void ProbeProfilers(proto::Jdk& jdk, const std::stop_token& stop);

// What a profiler writes while one process runs: a file for each JVM that it starts.
class Recording {
 public:
  // `folder` is created, and must be a path of plain characters, as TemporaryFolder gives.
  Recording(proto::Profiler profiler, proto::Jdk jdk, fs::path folder);

  // They have no white space, so they also work in JAVA_TOOL_OPTIONS, for any number of JVMs.
  const std::vector<std::string>& jvm_options() const { return jvm_options_; }
  // The part of them that only makes a JVM known to Read.
  std::vector<std::string> roll_call_options() const;

  // Pools the files of all JVMs. Throws Error if one of them left none, or an empty or cut-off
  // one, and InputError if no JVM was started or one was not of the JDK asked for.
  Profile Read() const;

  // The profiler's own files, for keep_recordings.
  std::vector<fs::path> Files() const;
  // What the JVMs had on their class and module paths by an absolute name.
  std::set<fs::path> Libraries() const;

 private:
  proto::Profiler profiler_;
  proto::Jdk jdk_;
  fs::path folder_;
  std::vector<std::string> jvm_options_;
};

}  // namespace hotgrid
