// The commands that read results, and bring them in and out.

#include "common/profile/ranking.h"
#include "coordinator/cli/commands.h"
#include "coordinator/cli/flags/command_line.h"
#include "coordinator/cli/report_commands.h"

namespace hotgrid {
namespace {

void AddSliceFlags(CLI::App& command, Slice& slice) {
  command.add_option("--test", slice.tests, "Only the samples of these tests; may be repeated")
      ->type_name("GLOB")
      ->allow_extra_args(false);
  command
      .add_option("--thread", slice.threads, "Only the samples of these threads; may be repeated")
      ->type_name("GLOB")
      ->allow_extra_args(false);
}

template <typename Options>
void AddCellOrFile(CLI::App& command, Options& options) {
  command.add_option("CELL-or-FILE", options.cell_or_file,
                     "A cell or a part of its name, or JFR, HPROF, perf or collapsed stacks");
  command.add_option("--metric", options.metric, "What to read from a file")
      ->check(CLI::IsMember(MetricNames()));
  AddSliceFlags(command, options.slice);
  command
      .add_option("--from", options.times.from,
                  "Only a file's samples from this time after its start")
      ->type_name("TIME");
  command
      .add_option("--to", options.times.to,
                  "Only a file's samples before this time after its start")
      ->type_name("TIME");
}

template <typename Options>
void AddStackFlags(CLI::App& command, Options& options) {
  command.add_option("--package", options.packages, "The project's own code; may be repeated")
      ->allow_extra_args(false)
      ->delimiter(',');
  command.add_option("--event", options.event, "Read only this event of JFR or perf");
}

template <typename Options>
void AddRecordingFlags(CLI::App& command, Options& options) {
  command.add_option("--attribute", options.attribute, "Which frames get a sample")
      ->check(CLI::IsMember(CreditNames()));
  AddStackFlags(command, options);
}

template <typename Options>
void AddAnalysisFlags(CLI::App& command, Options& options) {
  AddPersistence(command, options.persistence);
  command.add_option("--precision", options.precision, "The margin wanted for the top ten shares")
      ->check(Fraction())
      ->capture_default_str();
}

void AddTop(CommandLine& line) {
  auto [command, options] = line.Add("top", "List the hot methods of a cell or a recording",
                                     "shop/async/17/cpu --limit 10", TopCommand);
  AddCellOrFile(command, options);
  AddRecordingFlags(command, options);
  command.add_option(
      "--method", options.method,
      "Show the callers, callees, lines and tests of the method that has this in its name");
  static const std::map<std::string, std::optional<RowKind>> kinds = {{"method", std::nullopt},
                                                                      {"test", RowKind::kTest},
                                                                      {"thread", RowKind::kThread},
                                                                      {"line", RowKind::kLine}};
  command
      .add_option_function<std::string>(
          "--by", [&by = options.by](const std::string& name) { by = kinds.at(name); },
          "What a row is")
      ->check(CLI::IsMember({"method", "test", "thread", "line"}));
  command.add_option("--limit", options.limit, "The number of rows")->check(CLI::PositiveNumber);
  AddFormat(command, options.format);
}

void AddStats(CommandLine& line) {
  auto [command, options] =
      line.Add("stats", "Say how far repeats agree, within cells and between them",
               "shop --format latex", StatsCommand);
  command.add_option("PROJECT", options.projects, "Only these projects");
  command.add_flag("--all", options.all, "Print every table, as the other formats do");
  AddAnalysisFlags(command, options);
  AddFormat(command, options.format);
}

void AddScores(CommandLine& line) {
  auto [command, options] = line.Add("scores", "List the scores of JMH or a command, or else times",
                                     "--format csv", ScoresCommand);
  command.add_option("CELL", options.cells, "Only these cells");
  AddFormat(command, options.format);
}

void AddReport(CommandLine& line) {
  auto [command, options] = line.Add("report", "Write all findings and figures as one HTML file",
                                     "--output report.html --figures paper/figures", ReportCommand);
  command.add_option("--output", options.output, "By default beside the store")->type_name("FILE");
  command.add_option("--figures", options.figures, "Also write each figure and table, for a paper")
      ->type_name("DIR");
  AddAnalysisFlags(command, options);
}

void AddFlame(CommandLine& line) {
  auto [command, options] =
      line.Add("flame", "Write the flame graphs of a cell or a recording as HTML",
               "shop/async/17/cpu --against shop@fix/async/17/cpu --output fix.html", FlameCommand);
  AddCellOrFile(command, options);
  command.add_option("--output", options.output, "The HTML file")->type_name("FILE")->required();
  command.add_option("--against", options.against, "Colour the frames by how they changed in this")
      ->type_name("CELL-or-FILE");
  AddStackFlags(command, options);
}

void AddImport(CommandLine& line) {
  auto [command, options] = line.Add("import", "Add Gin's result files or recordings to a store",
                                     "runs/gsonJFR17CPU", ImportCommand);
  command.add_option("PATH", options.paths, "Files, or folders named like gsonJFR17CPU")
      ->required();
  command.add_option("--cell", options.cell, "The cell, where the path does not name it");
  AddRecordingFlags(command, options);
  AddFormat(command, options.format);
}

void AddExport(CommandLine& line) {
  auto [command, options] =
      line.Add("export", "Write a cell for another tool",
               "shop/async/17/cpu --as collapsed --output shop.txt", ExportCommand);
  command.add_option("CELL", options.cell, "As in shop/async/17/cpu, or a part of that");
  using enum ExportOptions::Form;
  static const std::map<std::string, ExportOptions::Form> forms = {
      {"gin", kGin}, {"collapsed", kCollapsed}, {"pprof", kPprof}};
  command
      .add_option_function<std::string>(
          "--as", [&as = options.as](const std::string& name) { as = forms.at(name); },
          "gin: a folder of lists; collapsed: a file of stacks; pprof: a gzipped profile.proto")
      ->required()
      ->check(CLI::IsMember(forms));
  command.add_option("--output", options.output, "The file, or the folder for the cell's folder")
      ->required();
  AddSliceFlags(command, options.slice);
  AddFormat(command, options.format);
}

}  // namespace

void AddResultCommands(CommandLine& line) {
  AddTop(line);
  AddStats(line);
  AddScores(line);
  AddReport(line);
  AddFlame(line);
  AddImport(line);
  AddExport(line);
}

}  // namespace hotgrid
