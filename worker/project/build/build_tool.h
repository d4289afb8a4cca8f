#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "worker/project/suite/launcher.h"
#include "worker/project/workspace.h"

namespace hotgrid {

// What a build must produce. No goal runs a test.
enum class BuildGoal {
  kCapture,     // Compile the tests, and record how the tool would start each suite's JVM.
  kFindSuites,  // Compile the tests, and only list the suites.
  kPackage,     // Make the jars.
};

// How the build ran javac on a module's main code.
struct Compilation {
  fs::path classes;
  // The folders of its sources, but for generated ones.
  std::vector<fs::path> sources;
  // With the class path.
  std::vector<std::string> options;
};

struct BuildResult {
  // The folders of the main classes.
  std::vector<fs::path> main_classes;
  // The libraries that those classes are compiled against.
  std::vector<fs::path> libraries;
  // Only those that javac alone can repeat.
  std::vector<Compilation> compilations;
  // The folders of the tests' sources and resources, and of what the build makes of them.
  std::vector<fs::path> test_sources;
  std::vector<fs::path> test_classes;
  std::vector<Suite> suites;
  // The value of `build_tool` that leads to the program which built it.
  proto::Build::Tool choice_of_tool = proto::Build::TOOL_AUTO;
};

// Maven or Gradle. After a build of the tests, it can also launch them.
class BuildTool : public Launcher {
 public:
  // Builds within job.timeouts.build_ms. If the build fails, throws as ThrowFailure does.
  virtual BuildResult Build(BuildGoal goal) = 0;
};

struct BuiltProject {
  std::unique_ptr<BuildTool> tool;
  BuildResult result;
};

// Builds with the tool that the project's build file calls for, and returns nothing if there is no
// such file. With `build_tool: auto`, the installed tool takes over from a wrapper that does not
// work, with a warning. The workspace must outlive the tool.
std::optional<BuiltProject> BuildProject(const Workspace& workspace, BuildGoal goal);

// "pom.xml, build.gradle, ...", for a message.
std::string BuildFileNames();

// How to start a build tool.
struct ToolProgram {
  // Runs in the project's folder, on the build's JDK.
  Command command;
  bool is_wrapper = false;
  // The output of --version. Set only for a wrapper.
  std::string version = {};
  // For the tool's own files. It does not exist yet.
  fs::path folder = {};

  proto::Build::Tool choice() const {
    return is_wrapper ? proto::Build::TOOL_WRAPPER : proto::Build::TOOL_SYSTEM;
  }
};

std::unique_ptr<BuildTool> MakeMaven(const Workspace& workspace, ToolProgram program);
std::unique_ptr<BuildTool> MakeGradle(const Workspace& workspace, ToolProgram program);

}  // namespace hotgrid
