#include "worker/workload/command_workload.h"

#include <algorithm>
#include <map>
#include <set>

#include "common/profile/class_file.h"
#include "common/text.h"
#include "worker/build/build_tool.h"
#include "worker/build/diagnosis.h"
#include "worker/workload/deadline.h"
#include "worker/workload/meter.h"
#include "worker/workload/snapshot.h"

namespace hotgrid {
namespace {

constexpr char kOptionsVariable[] = "JAVA_TOOL_OPTIONS";

Command ShellCommand(const Workspace& workspace, const std::string& text, const proto::Jdk& jdk) {
  Command command{.args = {"sh", "-c", text}, .folder = workspace.project};
  workspace.shell.UseJdk(jdk, command);
  return command;
}

// Each class file and jar, with the time when it was written.
using CodeFiles = std::map<fs::path, fs::file_time_type>;

CodeFiles FindCodeFiles(const fs::path& folder) {
  CodeFiles files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    const fs::path extension = entry.path().extension();
    if ((extension == ".class" || extension == ".jar") && entry.is_regular_file()) {
      files[entry.path()] = entry.last_write_time();
    }
  }
  return files;
}

// The jar itself, or the folder in which the class's package starts.
fs::path ClassPathEntryOf(const fs::path& file) {
  if (file.extension() == ".jar") return file;
  fs::path folder = file.parent_path();
  try {
    const std::string name = ParseClassFile(ReadFile(file)).name;
    for (auto depth = std::ranges::count(name, '.'); depth > 0; --depth) {
      folder = folder.parent_path();
    }
  } catch (const InputError&) {
    // No JVM can load it either, so it has no samples to claim.
  }
  return folder;
}

// Those of the code files that differ from `before` are the project's own.
ClassPath ClassPathOf(const CodeFiles& now, const CodeFiles& before) {
  std::set<fs::path> project;
  std::set<fs::path> others;
  for (const auto& [file, written] : now) {
    const auto old = before.find(file);
    const bool made = old == before.end() || old->second != written;
    (made ? project : others).insert(ClassPathEntryOf(file));
  }
  return {{project.begin(), project.end()}, {others.begin(), others.end()}};
}

ClassPath Build(const Workspace& workspace) {
  const std::string& build = workspace.job.recipe().project().build().command();
  if (!build.empty()) {
    const CodeFiles before = FindCodeFiles(workspace.checkout);
    RunBuildStep(workspace, "the build", ShellCommand(workspace, build, workspace.build_jdk));
    return ClassPathOf(FindCodeFiles(workspace.checkout), before);
  }
  if (const std::unique_ptr<BuildTool> tool = FindBuildTool(workspace)) {
    Built built = tool->Build(Goal::kPackage);
    return {std::move(built.main_classes), std::move(built.libraries)};
  }
  return ClassPathOf(FindCodeFiles(workspace.project), {});
}

class CommandWorkload : public Workload {
 public:
  CommandWorkload(const Workspace& workspace, const ClassPath& class_path)
      : workspace_(workspace),
        libraries_(class_path.others),
        labeller_(class_path),
        snapshot_(workspace.checkout, workspace.scratch / "snapshot") {}

  std::string Dependencies() const override {
    return DigestOfLibraries(libraries_, workspace_.checkout);
  }

  bool HasTests() const override { return false; }

  proto::TestList FixTests() override { return {}; }

  Measurement Measure(const proto::TestList& /*tests*/) override {
    const RepeatDeadline deadline(workspace_.job);
    Meter meter(workspace_);
    for (uint32_t fork = 0; fork < ForksOf(workspace_.job); ++fork) {
      snapshot_.Restore();
      const Recording recording = meter.NewRecording();
      const Command command = Profiled(recording);
      if (fork == 0) meter.measurement().commands.push_back(AsTyped(command));

      const Shell::Outcome outcome = workspace_.shell.Measure(command, {deadline.Left()});
      if (outcome.exit.timed_out) deadline.ThrowIfPassed();
      if (!outcome.exit.ok()) {
        throw Error("the command {}: {}", outcome.exit.Describe(), CauseIn(outcome.output));
      }
      meter.Add(recording, recording.Read(), outcome.exit);
    }
    return std::move(meter).Finish(labeller_);
  }

 private:
  Command Profiled(const Recording& recording) const {
    const proto::Project& project = workspace_.job.recipe().project();
    std::vector<std::string> options = recording.jvm_options();
    for (const proto::Variable& variable : project.env()) {
      if (variable.name() == kOptionsVariable) options.insert(options.begin(), variable.value());
    }
    Command command = ShellCommand(workspace_, project.workload().command(), workspace_.jdk);
    command.env[kOptionsVariable] = Join(options, " ");
    return command;
  }

  static std::string AsTyped(const Command& command) {
    return fmt::format("{}={} {}", kOptionsVariable,
                       ShellWords({command.env.at(kOptionsVariable).value()}),
                       ShellWords(command.args));
  }

  const Workspace& workspace_;
  std::vector<fs::path> libraries_;
  Labeller labeller_;
  FolderSnapshot snapshot_;
};

}  // namespace

std::unique_ptr<Workload> BuildCommandWorkload(const Workspace& workspace) {
  ClassPath class_path = Build(workspace);
  class_path.jdk_home = workspace.jdk.home();
  return std::make_unique<CommandWorkload>(workspace, class_path);
}

}  // namespace hotgrid
