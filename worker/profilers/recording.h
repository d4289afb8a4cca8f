#pragma once

#include <map>
#include <stop_token>
#include <string>
#include <vector>

#include "common/files.h"
#include "worker/profilers/profiler.h"
#include "worker/profilers/warmup.h"

namespace hotgrid {

// Profiles one process, with all the JVMs that it starts. Construct it, run the process with its
// options, and then call Read.
class Recording {
 public:
  // Creates `folder`, whose path must have no character that needs quoting. `cell_options` are the
  // JVM options of the cell's `jvms` entry. Throws InputError if the settings do not suit the JDK.
  Recording(proto::Profiler profiler, proto::Jdk jdk, fs::path folder,
            std::vector<std::string> cell_options = {});

  // The options for a JVM's command line. None contains white space.
  std::vector<std::string> JvmOptions() const;
  // The same options as environment variables, which reach any number of JVMs. No JVM announces
  // them. If the project sets these variables too, its values come first.
  std::map<std::string, std::string> Variables(const proto::Project& project = {}) const;
  // The arguments to put before those of the process. Often empty.
  const std::vector<std::string>& wrapper() const { return start_.wrapper; }
  // The file to which the caller must write the program's system properties, as "property" records.
  // Empty if the profiler does not need them to be set early.
  fs::path PropertiesFile() const;

  // Whether any JVM was stopped or frozen for a while.
  bool WasSuspended() const;
  // Reads and pools the files of all JVMs. Throws Error if a JVM left no file, or an empty or
  // cut-off one. Throws InputError if no JVM was started, or one ran on another JDK. `marks` are
  // for TestMarkKind::kClock. `end_of_warmup` takes the place of the settings' `warmup_ms`.
  ProfilerResult Read(const std::stop_token& stop = {}, const std::vector<TestMark>& marks = {},
                      EndOfWarmup end_of_warmup = {}) const;

 private:
  ProfilerSetup Setup() const;
  // All options but the cell's.
  std::vector<std::string> OwnOptions() const;

  proto::Profiler profiler_;
  proto::Jdk jdk_;
  fs::path folder_;
  std::vector<std::string> cell_options_;
  // The options that every profiler has: the start log and the agent.
  std::vector<std::string> common_options_;
  Profiler::StartOptions start_;
};

}  // namespace hotgrid
