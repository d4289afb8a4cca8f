#pragma once

#include <chrono>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "common/files.h"
#include "common/profile/reader.h"
#include "proto/job.pb.h"
#include "worker/profilers/profiler_result.h"

namespace hotgrid {

// The input of a profiler for one recording.
struct ProfilerSetup {
  const proto::Profiler& settings;
  Metric metric;
  const proto::Jdk& jdk;
  // An existing folder for the profiler's files.
  fs::path folder;
};

// How a recording shows which test was running.
enum class TestMarkKind {
  kNone,
  // The test runner writes JFR events.
  kFlightRecorder,
  // Samples have the times of System.nanoTime(), and the test runner writes such times to its
  // journal.
  kClock,
};

// How to run one type of profiler and collect its files. Each is defined in a file of its own, such
// as hprof.cc, and listed in profiler.cc. Its ProfilerType says what it can do.
struct Profiler {
  struct StartOptions {
    std::vector<std::string> jvm_options = {};
    // A program and its arguments that start the profiled command.
    std::vector<std::string> wrapper = {};
  };
  struct File {
    fs::path path;
    // The JVMs whose samples it has. Empty if it continues another file.
    std::vector<int> pids;
    // The JVM whose file it continues.
    int continued_pid = 0;
  };

  // The name of its ProfilerType.
  std::string_view type;
  // Throws InputError if the profiler is not installed. Null for a profiler that is part of the
  // JDK.
  void (*require)(const proto::Profiler& settings) = nullptr;
  // Advice for the user if it is installed but does not start.
  std::string_view remedy = {};
  TestMarkKind marks = TestMarkKind::kNone;
  // It runs Java code before the program does. See worker/profilers/agent/properties.h.
  bool starts_in_java = false;
  // Its files have no garbage collections, so these are read from the JVM's log.
  bool logs_collections = false;

  // Returns the options that start it, and writes the files that they refer to.
  StartOptions (*prepare)(const ProfilerSetup& setup) = nullptr;
  // Returns its output files. Called after the JVMs have ended.
  std::vector<File> (*files)(const ProfilerSetup& setup, const std::stop_token& stop) = nullptr;
  // Completes the result that was read from one file: sets its engine and, for cpu,
  // ThreadTime::sampled_ns. Throws if the result is known to be wrong.
  void (*complete)(const ProfilerSetup& setup, const File& file, const RecordedDetails& details,
                   ProfilerResult& result) = nullptr;
};

// Throws InputError for an unknown type. All functions are null for a type that takes no samples.
const Profiler& ProfilerOf(const proto::Profiler& settings);

// The files in `folder` whose names start with `prefix` and then a process id.
std::vector<Profiler::File> FilesByPid(const fs::path& folder, std::string_view prefix);

// The CPU time that the samples of the program's threads stand for. Each sample counts as one
// `period`, unless the weights are already nanoseconds.
uint64_t SampledNanoseconds(const Profile& profile, std::chrono::nanoseconds period);

// JVM options for a profiler that sees an allocation only when it does not fit in its thread's
// allocation buffer (TLAB).
std::vector<std::string> SmallTlabOptions(const proto::Jdk& jdk);

}  // namespace hotgrid
