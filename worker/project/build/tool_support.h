#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "worker/project/build/build_tool.h"

// Code that the build tools share. Each tool runs with an extension from hotgrid: MavenSpy.java or
// init.gradle. The extension reads a request and writes a report. Both are files of records.

namespace hotgrid {

// The environment variable that gives the extension the path of its request.
inline constexpr char kBuildRequestVariable[] = "HOTGRID_BUILD_REQUEST";

// What to try after a build has failed for a cause that hotgrid does not know.
inline constexpr char kBuildRemedy[] =
    "see whether it builds in a fresh clone, and put what that needs in build_args or env";

class BuildTimeout : public Error {
 public:
  using Error::Error;
};

// The project's folder and those above it within the checkout, from the inside out.
std::vector<fs::path> ProjectAndFoldersAbove(const Workspace& workspace);
std::optional<fs::path> FindInProjectOrAbove(const Workspace& workspace, const fs::path& file);

// Runs one step of a build. Deletes `report` first, if one is given. Throws BuildTimeout if the
// step times out, and names it as `what`.
Shell::Outcome TryBuildStep(const Workspace& workspace, std::string_view what,
                            const Command& command, const fs::path& report = {});

// The same, but throws for any failure, as ThrowFailure does.
Shell::Outcome RunBuildStep(const Workspace& workspace, std::string_view what,
                            const Command& command, const fs::path& report = {});

// The request for a build. The extension writes the file "report" in `folder`.
std::vector<Record> BuildRequestFor(BuildGoal goal, const Workspace& workspace,
                                    const fs::path& folder);
// The request for a run of tests. The extension writes to the launch's journal.
std::vector<Record> BuildRequestFor(const Launch& launch, const Workspace& workspace);

// Reads the extension's report, which has these records:
//
//   classes FOLDER, library FILE     for BuildResult
//   test-sources FOLDER, test-classes FOLDER   likewise
//   compilation CLASSES SOURCES OPTION...      likewise, with ":" between the SOURCES
//   warning TEXT
//   jacoco, parallel                 the build uses this feature, and hotgrid does not
//   suite NAME MODULE-FOLDER         starts a suite, and the records that follow describe it
//   class-path FILE, classes-per-jvm NUMBER
//   started, failed-after-modules    how far Maven got
//
// Passes any other record to `describe`, with the latest suite.
BuildResult ReadBuildReport(const Workspace& workspace, const fs::path& report,
                            const std::function<void(const Record&, Suite&)>& describe);

// Sorts and numbers the suites, and removes settings that would disturb a measurement.
void FinishSuites(const Workspace& workspace, std::vector<Suite>& suites);

}  // namespace hotgrid
