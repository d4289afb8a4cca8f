// The commands that set up an experiment and run it.

#include "common/profile/profiler_types.h"
#include "coordinator/analysis/judgement.h"
#include "coordinator/calibration/suite.h"
#include "coordinator/cli/commands.h"
#include "coordinator/cli/flags/command_line.h"

namespace hotgrid {
namespace {

void AddInit(CommandLine& line) {
  auto [command, options] = line.Add("init", "Write a matrix that runs a project's tests",
                                     "https://example.org/shop.git --ref v1.2", InitCommand);
  command.add_option("SOURCE", options.source, "A folder or a git URL")->required();
  command.add_option("--ref", options.ref, "A branch, tag or commit");
  command.add_option("--subdir", options.subdir, "The project's folder within the source");
  static const std::map<std::string, proto::Build::Tool> tools = {
      {"auto", proto::Build::TOOL_AUTO},
      {"wrapper", proto::Build::TOOL_WRAPPER},
      {"system", proto::Build::TOOL_SYSTEM}};
  command
      .add_option_function<std::string>(
          "--build-tool",
          [&tool = options.build_tool](const std::string& name) { tool = tools.at(name); },
          "The project's mvnw or gradlew, or the installed tool")
      ->transform(CLI::IsMember({"auto", "wrapper", "system"}, CLI::ignore_case));
  command.add_option("--build-args", options.build_args, "Further arguments for Maven or Gradle")
      ->type_name("ARGS")
      ->allow_extra_args(false);
  command.add_option("--output", options.output, "By default NAME.yaml")->type_name("FILE");
}

void AddPlan(CommandLine& line) {
  auto [command, options] = line.Add(
      "plan", "Check a matrix, and list what is skipped, done and left", "shop.yaml", PlanCommand);
  command.add_option("MATRIX", options.matrix, "A YAML file")->required();
  AddFormat(command, options.format);
}

void AddRun(CommandLine& line) {
  auto [command, options] = line.Add("run", "Run a matrix, or resume it", "shop.yaml", RunCommand);
  command.add_option("MATRIX", options.matrix, "A YAML file")->required();
  command
      .add_option("--restart", options.restart,
                  "Measure this cell from its first repeat again; may be repeated")
      ->type_name("CELL")
      ->allow_extra_args(false);
  command
      .add_option("--move-from", options.move_from,
                  "Measure this worker's unfinished projects anew on the others; may be repeated")
      ->type_name("WORKER")
      ->allow_extra_args(false);
  command.add_flag("--no-report", options.no_report, "Do not end by writing the report");
  AddFormat(command, options.format);
}

void AddJudge(CommandLine& line) {
  auto [command, options] =
      line.Add("judge", "Say of each version whether it is right, and whether it is faster",
               "shop.yaml --patch hoist.patch", JudgeCommand);
  command.add_option("MATRIX", options.matrix, "A YAML file")->required();
  command.add_option("--patch", options.versions.patches, "Also judge this patch; may be repeated")
      ->type_name("FILE")
      ->allow_extra_args(false);
  command
      .add_option("--ref", options.versions.refs,
                  "Also judge this branch, tag or commit; may be repeated")
      ->type_name("REF")
      ->allow_extra_args(false);
  command
      .add_option("--project", options.versions.project,
                  "Their baseline, if the matrix has several projects")
      ->type_name("NAME");
  command
      .add_option("--fail-on", options.fail_on,
                  "Exit with 1 if a version has this verdict; may be repeated")
      ->type_name("VERDICT")
      ->allow_extra_args(false)
      ->delimiter(',')
      ->check(CLI::IsMember(std::vector<std::string>(analysis::kVersionVerdicts.begin(),
                                                     analysis::kVersionVerdicts.end())));
  command.add_flag("--restart", options.restart, "Judge every version from the start again");
  command.add_flag("--no-profile", options.no_profile,
                   "Do not profile the faster and slower versions to see what changed");
  command.add_flag("--no-report", options.no_report, "Do not end by writing the report");
  AddFormat(command, options.format);
}

void AddCancel(CommandLine& line) {
  auto [command, options] =
      line.Add("cancel", "End the jobs that a stopped run has left with its workers", "shop.yaml",
               CancelCommand);
  command.add_option("MATRIX", options.matrix, "A YAML file")->required();
  command
      .add_option("--evict", options.evict,
                  "Also end another store's jobs on this worker, and drop their results; may be "
                  "repeated")
      ->type_name("WORKER")
      ->allow_extra_args(false);
}

void AddStatus(CommandLine& line) {
  auto [command, options] = line.Add("status", "Show each cell's progress, or why it failed",
                                     "--store results/shop.db", StatusCommand);
  AddFormat(command, options.format);
}

void AddLogs(CommandLine& line) {
  auto [command, options] = line.Add("logs", "Show what a cell's attempts printed",
                                     "shop/async/17/cpu --attempt 2", LogsCommand);
  command.add_option("CELL", options.cell, "A cell, or a judged version such as shop@hoist");
  command.add_option("--attempt", options.attempt, "Only this attempt")->check(CLI::PositiveNumber);
}

void AddWorkers(CommandLine& line) {
  auto [command, options] =
      line.Add("workers", "Show each worker's state, JDKs, profilers and sources of noise",
               "shop.yaml", WorkersCommand);
  command.add_option("MATRIX", options.matrix, "A YAML file")->required();
  AddFormat(command, options.format);
}

void AddCerts(CommandLine& line) {
  auto [command, options] =
      line.Add("certs", "Make or renew certificates for a coordinator and workers",
               "certs --worker lab1=lab1.example.org", CertsCommand);
  command.add_option("DIR", options.folder, "The folder for their folders")->required();
  command
      .add_option("--worker", options.workers, "A worker, and the hosts that a matrix may call it")
      ->type_name("NAME=HOST[,HOST]");
  command.add_option("--days", options.days, "For how long those that it makes are valid")
      ->check(CLI::Range(1, 10'000))
      ->capture_default_str();
  AddFormat(command, options.format);
}

void AddCalibrate(CommandLine& line) {
  auto [command, options] =
      line.Add("calibrate", "Score profilers on workloads whose true profile is known",
               "--jdk 17 --profiler jfr,async", CalibrateCommand);
  const std::array choices = {
      command.add_option("--jdk", options.jdks, "By default the default JDK; may be repeated")
          ->type_name("MAJOR|NAME=HOME"),
      command.add_option("--profiler", options.profilers, "By default all that work here")
          ->check(CLI::IsMember(ProfilerTypeNames())),
      command.add_option("--workload", options.workloads, "By default all")
          ->check(CLI::IsMember(calibration::WorkloadNames())),
      command.add_option("--repeats", options.repeats, "For each cell")
          ->check(CLI::Range(1, 1000))
          ->capture_default_str()};
  CLI::Option* no_run =
      command.add_flag("--no-run", options.no_run, "Only score what the store has");
  for (CLI::Option* choice : choices) choice->delimiter(',')->excludes(no_run);
  AddFormat(command, options.format);
}

}  // namespace

void AddRunningCommands(CommandLine& line) {
  AddInit(line);
  AddPlan(line);
  AddRun(line);
  AddJudge(line);
  AddCancel(line);
  AddStatus(line);
  AddLogs(line);
  AddWorkers(line);
  AddCerts(line);
  AddCalibrate(line);
}

}  // namespace hotgrid
