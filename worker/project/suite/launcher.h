#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/process.h"
#include "worker/project/suite/journal.h"
#include "worker/project/suite/suite.h"

namespace hotgrid {

// The request for one test JVM.
struct Launch {
  const Suite& suite;
  // The tests to run. If there are none, the JVM lists the suite's tests. A build tool also takes
  // whole classes.
  std::vector<TestId> tests = {};
  // The tests that a listing must not load or run.
  std::vector<TestId> avoid = {};
  // A build tool starts new JVMs wherever the build does. Otherwise there is one JVM.
  bool may_fork = false;
  std::vector<std::string> profiler_options = {};
  // A program and its arguments that start the command. The caller adds them, not the Launcher.
  std::vector<std::string> wrapper = {};
  // Record the start and the end of each test for the profiler.
  bool mark_tests = false;
  // Tell them to the counting agent instead, if the launcher can.
  bool counts_calls = false;
  // End the JVM as soon as a test fails, if the launcher can.
  bool stops_at_failure = false;
  // If set, the launcher writes the tests' system properties to this file, as "property" records.
  fs::path properties_file = {};
  // An empty folder for this launch. While tests make progress, the modification time of the folder
  // or of its journal keeps changing.
  fs::path folder = {};

  fs::path journal() const { return folder / "journal"; }
};

inline constexpr char kParallelOffWarning[] =
    "the build runs tests in parallel; here they run one at a time, so that each sample has one "
    "test";

// Makes the commands that start test JVMs. hotgrid's runner is a Launcher, and so is each build
// tool.
class Launcher {
 public:
  virtual ~Launcher() = default;

  // Writes the files that the launch needs, and returns its command.
  virtual Command Prepare(const Launch& launch) = 0;

  // Reads what happened. Call it after the command has ended, with the command's output.
  virtual Journal ReadJournal(const Launch& launch, std::string_view /*output*/) const {
    return ParseJournal(ReadRecords(launch.journal()));
  }

  // Whether it supports Launch::mark_tests.
  virtual bool CanMarkTests() const { return false; }
};

}  // namespace hotgrid
