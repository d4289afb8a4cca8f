#include "worker/project/build/build_tool.h"

#include <unistd.h>

#include <array>

#include "common/text.h"
#include "worker/project/build/diagnosis.h"
#include "worker/project/build/tool_support.h"

namespace hotgrid {
namespace {

struct ToolType {
  std::string_view wrapper;
  std::string_view installed;
  std::unique_ptr<BuildTool> (*make)(const Workspace&, ToolProgram);
};

constexpr ToolType kMaven = {"mvnw", "mvn", MakeMaven};
constexpr ToolType kGradle = {"gradlew", "gradle", MakeGradle};

// The first one that a project has decides.
constexpr auto kBuildFiles = std::to_array<std::pair<std::string_view, ToolType>>({
    {"pom.xml", kMaven},
    {"build.gradle", kGradle},
    {"build.gradle.kts", kGradle},
    {"settings.gradle", kGradle},
    {"settings.gradle.kts", kGradle},
});

class ProjectBuilder {
 public:
  ProjectBuilder(const Workspace& workspace, const ToolType& type, BuildGoal goal)
      : workspace_(workspace), type_(type), goal_(goal) {}

  BuiltProject Build() const {
    const proto::Build::Tool choice = workspace_.job.recipe().project().build().tool();
    const std::optional<fs::path> script = FindInProjectOrAbove(workspace_, type_.wrapper);
    if (!script && choice == proto::Build::TOOL_WRAPPER) {
      throw InputError("build_tool is wrapper, but the project has no {}", type_.wrapper);
    }
    if (!script || choice == proto::Build::TOOL_SYSTEM) return BuildWithInstalled();

    ToolProgram wrapper{ToolCommand(*script), true, "", workspace_.scratch / type_.wrapper};
    std::vector<std::string>& args = wrapper.command.args;
    if (access(script->c_str(), X_OK) != 0) args.insert(args.begin(), "sh");
    Command probe = wrapper.command;
    probe.args.emplace_back("--version");
    const Shell::Outcome outcome = TryBuildStep(workspace_, type_.wrapper, probe);
    if (outcome.exit.ok()) {
      wrapper.version = outcome.output;
      return choice == proto::Build::TOOL_WRAPPER ? BuildWith(wrapper) : BuildWithFallback(wrapper);
    }
    if (choice == proto::Build::TOOL_WRAPPER || outcome.exit.signal != 0) {
      ThrowFailure(type_.wrapper, outcome, "set build_tool: system to use the installed tool");
    }
    WarnOfWrapper(ErrorLineIn(outcome.output));
    return BuildWithInstalled();
  }

 private:
  Command ToolCommand(std::string program) const {
    Command command{.args = {std::move(program)}, .folder = workspace_.project};
    workspace_.shell.UseJdk(workspace_.build_jdk, command);
    return command;
  }

  BuiltProject BuildWith(const ToolProgram& program) const {
    std::unique_ptr<BuildTool> tool = type_.make(workspace_, program);
    BuildResult result = tool->Build(goal_);
    return {std::move(tool), std::move(result)};
  }

  BuiltProject BuildWithInstalled() const {
    return BuildWith({.command = ToolCommand(std::string(type_.installed)),
                      .folder = workspace_.scratch / type_.installed});
  }

  // A wrapper may start and still be unable to build, as one whose Maven asks over plain HTTP.
  BuiltProject BuildWithFallback(const ToolProgram& wrapper) const {
    try {
      return BuildWith(wrapper);
    } catch (const CompileError&) {
      throw;
    } catch (const BuildTimeout&) {
      throw;
    } catch (const Error& of_wrapper) {
      try {
        BuiltProject built = BuildWithInstalled();
        const std::string cause = of_wrapper.what();
        WarnOfWrapper(cause.substr(0, cause.find(std::string("; ") + kBuildRemedy)));
        return built;
      } catch (const Error& of_installed) {
        workspace_.shell.Note(
            fmt::format("nor does {} build it: {}", type_.installed, of_installed.what()));
      }
      throw;
    }
  }

  void WarnOfWrapper(std::string_view cause) const {
    workspace_.shell.Warn(fmt::format("{} does not work ({}), so the installed {} builds instead",
                                      type_.wrapper, cause, type_.installed));
  }

  const Workspace& workspace_;
  const ToolType& type_;
  BuildGoal goal_;
};

}  // namespace

std::optional<BuiltProject> BuildProject(const Workspace& workspace, BuildGoal goal) {
  for (const auto& [file, type] : kBuildFiles) {
    if (fs::exists(workspace.project / file)) return ProjectBuilder(workspace, type, goal).Build();
  }
  return std::nullopt;
}

std::string BuildFileNames() {
  std::vector<std::string> names;
  for (const auto& [file, type] : kBuildFiles) names.emplace_back(file);
  return Join(names, ", ");
}

}  // namespace hotgrid
