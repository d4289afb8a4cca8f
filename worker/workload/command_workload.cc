#include "worker/workload/command_workload.h"

#include <algorithm>
#include <set>

#include "common/digest.h"
#include "common/text.h"
#include "worker/project/build/build_tool.h"
#include "worker/project/build/diagnosis.h"
#include "worker/project/build/tool_support.h"
#include "worker/workload/counter/counting_run.h"
#include "worker/workload/deadline.h"
#include "worker/workload/folder_backup.h"
#include "worker/workload/library_digests.h"
#include "worker/workload/program_code.h"
#include "worker/workload/repeat_recorder.h"
#include "worker/workload/shell_command.h"

namespace hotgrid {
namespace {

ProgramCode BuildProgram(const Workspace& workspace) {
  const proto::Build& build = workspace.job.recipe().project().build();
  ProgramCode code;
  if (!build.command().empty()) {
    const CodeFiles before = FindCodeFiles(workspace.checkout);
    RunBuildStep(workspace, "the build",
                 ShellCommand(workspace, build.command(), workspace.build_jdk));
    code = ClassifyCode(FindCodeFiles(workspace.checkout), before);
  } else if (const std::optional<BuiltProject> built =
                 BuildProject(workspace, BuildGoal::kPackage)) {
    return {.own = built->result.main_classes, .unchanged = built->result.libraries};
  } else {
    code = ClassifyCode(FindCodeFiles(workspace.project), {});
  }

  std::vector<std::string> jars;
  for (const fs::path& entry : code.own) {
    if (entry.extension() == ".jar") jars.push_back(entry.filename());
  }
  if (jars.size() > 1 && jars.size() == code.own.size() &&
      workspace.job.attribution().packages().empty()) {
    workspace.shell.Warn(fmt::format(
        "all of {} count as the project's own code; `packages` narrows that", Join(jars, ", ")));
  }
  return code;
}

ClassPath ClassPathOf(const ProgramCode& code, const proto::Jdk& jdk) {
  ClassPath class_path{code.own, code.fetched, jdk.home()};
  std::ranges::copy(code.unchanged, std::back_inserter(class_path.others));
  return class_path;
}

class CommandWorkload : public Workload {
 public:
  CommandWorkload(const Workspace& workspace, const CommandType& type, const ProgramCode& code)
      : workspace_(workspace),
        type_(type),
        own_code_(code.own),
        fetched_(DigestOfClasses(code.fetched)),
        libraries_(code.unchanged.begin(), code.unchanged.end()),
        labeller_(ClassPathOf(code, workspace.jdk)),
        backup_(workspace.checkout, workspace.scratch / "backup") {}

  std::string Dependencies() const override {
    return DigestOf(fetched_ +
                    DigestOfLibraries({libraries_.begin(), libraries_.end()}, workspace_.checkout));
  }

  proto::TestList SelectTests() override { return {}; }

  Measurement Measure(const proto::TestList& /*tests*/) override {
    const RepeatDeadline deadline(workspace_.job);
    RepeatRecorder recorder(workspace_);
    for (uint32_t fork = 0; fork < ForksOf(workspace_.job); ++fork) {
      const Recording recording = recorder.NewRecording();
      const Command command = PrepareRun(recording);
      if (fork == 0) recorder.measurement().commands.push_back(AsShellCommand(command));

      const Exit exit = Run(command, recording, deadline);
      ProfilerResult result =
          recording.Read(workspace_.shell.stop(), {},
                         type_.read_warmup != nullptr ? type_.read_warmup(workspace_, ScoreFile())
                                                      : EndOfWarmup());
      libraries_.merge(result.libraries);
      // The time of a harness, or of a profiler's own process, cannot be told from the rest.
      const bool is_known =
          !type_.is_harness && recording.wrapper().empty() && result.jvm_cpu_seconds > 0;
      result.unprofiled_cpu_seconds = is_known ? exit.cpu_seconds - result.jvm_cpu_seconds : 0;
      recorder.Add(std::move(result), exit);
      for (proto::Score& score : ReadScores()) {
        score.set_fork(fork + 1);
        recorder.measurement().scores.push_back(std::move(score));
      }
    }
    return std::move(recorder).Finish(labeller_);
  }

  proto::Calls CountCalls(const proto::TestList& /*tests*/) override {
    CountingRun run(workspace_, own_code_);
    const Recording recording = run.NewRecording();
    run.Add(recording, Run(PrepareRun(recording), recording, RepeatDeadline(workspace_.job)));
    return std::move(run).Finish(labeller_);
  }

  FolderBackup& files() override { return backup_; }

 private:
  fs::path ScoreFile() const { return folder_ / "scores"; }

  Command PrepareRun(const Recording& recording) {
    backup_.Restore();
    RemoveTree(folder_);
    fs::create_directories(folder_);
    const proto::Project& project = workspace_.job.recipe().project();
    Command command = type_.prepare(workspace_, recording.Variables(project), ScoreFile());
    command.args.insert(command.args.begin(), recording.wrapper().begin(),
                        recording.wrapper().end());
    return command;
  }

  // Throws unless the command succeeds.
  Exit Run(const Command& command, const Recording& recording,
           const RepeatDeadline& deadline) const {
    const Shell::Outcome outcome = workspace_.shell.Measure(command, {deadline.Left()});
    if (recording.WasSuspended()) throw Suspended();
    if (outcome.exit.timed_out) deadline.ThrowIfPassed();
    if (!outcome.exit.ok()) {
      throw Error("{} {}: {}", type_.name, outcome.exit.Describe(), ErrorLineIn(outcome.output));
    }
    return outcome.exit;
  }

  std::vector<proto::Score> ReadScores() const {
    return type_.parse_scores(workspace_, fs::exists(ScoreFile()) ? ReadFile(ScoreFile()) : "");
  }

  static std::string AsShellCommand(const Command& command) {
    std::string text;
    for (const auto& [name, value] : command.env) {
      if (name.ends_with("_OPTIONS"))
        text += fmt::format("{}={} ", name, ShellWords({value.value()}));
    }
    return text + ShellWords(command.args);
  }

  const Workspace& workspace_;
  CommandType type_;
  std::vector<fs::path> own_code_;
  std::string fetched_;
  std::set<fs::path> libraries_;
  Labeller labeller_;
  FolderBackup backup_;
  // For the files of one run.
  fs::path folder_ = workspace_.scratch / "run";
};

}  // namespace

std::unique_ptr<Workload> BuildCommandWorkload(const Workspace& workspace,
                                               const CommandType& type) {
  return std::make_unique<CommandWorkload>(workspace, type, BuildProgram(workspace));
}

}  // namespace hotgrid
