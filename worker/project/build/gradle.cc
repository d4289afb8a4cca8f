#include <algorithm>

#include "worker/project/build/build_tool.h"
#include "worker/project/build/init.gradle.h"
#include "worker/project/build/patterns.h"
#include "worker/project/build/properties.h"
#include "worker/project/build/tool_support.h"

namespace hotgrid {
namespace {

// Takes in one record of init.gradle's description of a Test task.
void Describe(const Record& record, Suite& suite) {
  const std::string& kind = record[0];
  const std::string& value = record.at(1);
  if (kind == "module-path") {
    suite.module_path.emplace_back(value);
  } else if (kind == "jvm-option") {
    suite.jvm_options.push_back(value);
  } else if (kind == "folder") {
    suite.folder = value;
  } else if (kind == "variable") {
    suite.env[value] = record.at(2);
  } else if (kind == "framework") {
    suite.framework = value;
  } else if (kind == "candidate") {
    suite.candidates.push_back(value);
  } else if (kind == "include-any" || kind == "exclude-any") {
    suite.selects = [earlier = suite.selects, record](const TestId& test) {
      const bool matches = std::any_of(record.begin() + 1, record.end(), [&](const auto& pattern) {
        return GradleMatches(pattern, test);
      });
      return matches == (record[0] == "include-any") && (!earlier || earlier(test));
    };
  } else {
    suite.settings.push_back(record);
  }
}

// Gradle runs with init.gradle, which describes each Test task instead of running it.
class Gradle : public BuildTool {
 public:
  Gradle(const Workspace& workspace, ToolProgram program)
      : workspace_(workspace), folder_(program.folder), program_(std::move(program)) {}

  BuildResult Build(BuildGoal goal) override {
    WriteFile(folder_ / "init.gradle", embedded::kInitGradle);
    DropDaemonJvmCriteria();
    const Command command = CommandFor(goal == BuildGoal::kPackage ? "assemble" : "test",
                                       BuildRequestFor(goal, workspace_, folder_), folder_);
    RunBuildStep(workspace_, "the Gradle build", command, folder_ / "report");
    BuildResult built = ReadBuildReport(workspace_, folder_ / "report", Describe);
    FinishSuites(workspace_, built.suites);
    built.choice_of_tool = program_.choice();
    return built;
  }

  Command Prepare(const Launch& launch) override {
    return CommandFor("test", BuildRequestFor(launch, workspace_), launch.folder);
  }

 private:
  // The matrix chooses the JDK that builds, and no option of Gradle's overrides this file.
  void DropDaemonJvmCriteria() const {
    const auto file = FindInProjectOrAbove(workspace_, "gradle/gradle-daemon-jvm.properties");
    if (!file) return;
    const std::string named = ParseProperties(ReadFile(*file))["toolchainVersion"];
    fs::remove(*file);
    if (named == std::to_string(workspace_.build_jdk.major())) return;
    workspace_.shell.Warn(
        fmt::format("the build names JDK {} for its daemon; JDK {} runs it instead", named,
                    workspace_.build_jdk.major()));
  }

  Command CommandFor(const std::string& task, const std::vector<Record>& request,
                     const fs::path& folder) const {
    WriteRecords(folder / "request", request);
    Command command = program_.command;
    command.env[kBuildRequestVariable] = folder / "request";
    command.args.insert(
        command.args.end(),
        {"--no-daemon", "--console=plain", "--init-script", folder_ / "init.gradle",
         "--no-build-cache",
         // As properties, these mean nothing to a Gradle that is too old to know them. Isolated
         // projects would force the configuration cache on, under which init.gradle sees nothing.
         "-Dorg.gradle.isolated-projects=false", "-Dorg.gradle.unsafe.isolated-projects=false",
         "-Dorg.gradle.configuration-cache=false", "-Dorg.gradle.unsafe.configuration-cache=false",
         fmt::format("-Dorg.gradle.java.installations.paths={},{}", workspace_.build_jdk.home(),
                     workspace_.jdk.home()),
         "-Dorg.gradle.java.home=" + workspace_.build_jdk.home(), task});
    // After the task, since some options are its own, such as --tests.
    const auto& args = workspace_.job.recipe().project().build().args();
    command.args.insert(command.args.end(), args.begin(), args.end());
    return command;
  }

  const Workspace& workspace_;
  fs::path folder_;
  ToolProgram program_;
};

}  // namespace

std::unique_ptr<BuildTool> MakeGradle(const Workspace& workspace, ToolProgram program) {
  return std::make_unique<Gradle>(workspace, std::move(program));
}

}  // namespace hotgrid
