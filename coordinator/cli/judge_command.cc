#include <spdlog/spdlog.h>

#include <algorithm>
#include <iostream>
#include <ranges>

#include "common/exit_status.h"
#include "common/process.h"
#include "common/profile/profiler_types.h"
#include "common/text.h"
#include "coordinator/cli/commands.h"
#include "coordinator/cli/measuring.h"
#include "coordinator/cli/store_path.h"
#include "coordinator/output/text/judgement_text.h"
#include "coordinator/run/trial_setup.h"

namespace hotgrid {
namespace {

// `judge` profiles only what explains a verdict. So of the matrix's cells, the store keeps those
// that it has already, and gains `more`.
Matrix WithStoredCellsAnd(const std::vector<Cell>& more, Matrix matrix, const Store& store) {
  std::set<std::string> names;
  for (const Cell& cell : more) names.insert(cell.name);
  std::erase_if(matrix.cells, [&](const Cell& cell) {
    if (names.contains(cell.name)) return false;
    const std::optional<StoredCell> stored = FindCurrentCell(store, cell.name);
    // A version may have a new patch under its old name, and is then no longer worth a profile.
    if (!stored || matrix.projects[cell.project].is_version()) {
      return !stored || !IsMeasured(*stored) || stored->repeats.empty() ||
             !std::ranges::equal(stored->recipe->project().source().patches(),
                                 matrix.projects[cell.project].recipe.source().patches());
    }
    return stored->planned == 0 && stored->skip_reason.empty();
  });
  return matrix;
}

// For each version that is faster or slower, and for its baseline, the first cell with a profiler
// on the JDK of the trial. The metric cpu is preferred.
std::vector<Cell> CellsThatExplain(const Matrix& matrix, const Matrix& trial,
                                   const std::vector<JudgedVersion>& versions) {
  std::set<std::string> projects;
  for (const JudgedVersion& version : versions) {
    if (!version.differs_in_speed() || !version.candidate.evidence.twin.empty()) continue;
    projects.insert({version.candidate.project, version.candidate.FullName()});
  }
  std::vector<Cell> candidates = matrix.cells;
  std::ranges::stable_partition(candidates,
                                [](const Cell& cell) { return cell.metric == Metric::kCpu; });
  std::vector<Cell> cells;
  for (const Cell& cell : candidates) {
    const auto timed =
        std::ranges::find(trial.cells, matrix.projects[cell.project].baseline, &Cell::project);
    const std::string& type = matrix.profilers[cell.profiler].type;
    if (timed == trial.cells.end() || cell.jdk != timed->jdk || cell.jvm != timed->jvm ||
        !TakesSamples(type) ||
        !WhyUnsuited(type, cell.metric, matrix.jdks[cell.jdk].request.major()).empty()) {
      continue;
    }
    if (projects.erase(cell.name.project) > 0) cells.push_back(cell);
  }
  return cells;
}

// The verdicts stand, whatever becomes of their profiles.
void ProfileToExplain(Store& store, const Matrix& matrix, const Matrix& trial,
                      const std::stop_token& stop) {
  Matrix measured = matrix;
  measured.cells = CellsThatExplain(matrix, trial, JudgedVersionsOf(store));
  if (measured.cells.empty()) return;
  spdlog::info("profiling {} to see what changed", Count(measured.cells.size(), "cell"));
  try {
    MeasureCells(store, WithStoredCellsAnd(measured.cells, matrix, store), measured, {}, stop);
  } catch (const InputError& error) {
    spdlog::warn("the verdicts are not explained: {}", error.what());
  }
}

// A version whose source cannot be read is in no trial.
void AddUnreadVersions(const Matrix& matrix, const std::vector<ResolvedSource>& sources,
                       std::vector<JudgedVersion>& versions) {
  for (size_t i = 0; i < matrix.projects.size(); ++i) {
    const Project& project = matrix.projects[i];
    const std::string& failure =
        sources[i].failure.empty() ? sources[project.baseline].failure : sources[i].failure;
    if (!project.is_version() || failure.empty()) continue;
    versions.push_back(
        {{.project = matrix.projects[project.baseline].name, .version = project.version},
         {.reason = failure}});
  }
}

void PrintVerdicts(const std::vector<JudgedVersion>& versions, const proto::Rule& rule,
                   Format format) {
  constexpr size_t kMostInWords = 5;
  Table table = JudgementTable(versions);
  const std::vector<const JudgedVersion*> notable = ByNotability(versions);
  for (const JudgedVersion* version : notable | std::views::take(kMostInWords)) {
    std::vector<std::string> sentences = ExplainVerdict(*version);
    sentences.insert(sentences.begin(), DescribeVerdict(*version));
    table.lead.push_back(Join(sentences, " "));
  }
  if (versions.size() > kMostInWords) table.lead.push_back(CountVerdicts(versions));
  table.notes = {LegendOfRatios(rule)};
  Print(table, format, std::cout);
  if (IsForPeople(format)) return;
  for (const std::string& paragraph : table.lead) spdlog::info("{}", Printable(paragraph));
}

int StatusOfTrial(const std::vector<JudgedVersion>& versions,
                  const std::vector<std::string>& fail_on, const fs::path& store) {
  for (const JudgedVersion& version : versions) {
    if (version.judgement.verdict) continue;
    if (version.candidate.lot != 0) {
      spdlog::info("`{}` shows what went wrong; a new `judge` tries again",
                   ShellWords({"hotgrid", "logs", version.candidate.FullName(), "--store",
                               fs::proximate(store)}));
    }
    return kExitFailed;
  }
  for (const JudgedVersion& version : versions) {
    const char* verdict = NameOf(version.judgement.verdict.value());
    if (std::ranges::count(fail_on, verdict) == 0) continue;
    spdlog::error("{} is {}, which --fail-on names", Printable(version.candidate.FullName()),
                  verdict);
    return kExitFailed;
  }
  return kExitDone;
}

}  // namespace

int JudgeCommand(const JudgeOptions& options) {
  Matrix matrix = LoadMatrix(options.matrix);
  AddVersions(matrix, VersionsOfFlags(options.versions, matrix));
  const Matrix trial = TrialMatrixOf(matrix);
  const fs::path path = StorePathFor(options.store, matrix.name);
  int status = kExitDone;
  WithStoreToWrite(path, matrix, options.restart, [&](Store& store, const std::stop_token& stop) {
    const std::vector<ResolvedSource> sources =
        JudgeVersions(store, WithStoredCellsAnd({}, matrix, store), trial, options.restart, stop);
    if (!options.no_profile) ProfileToExplain(store, matrix, trial, stop);
    std::vector<JudgedVersion> versions = JudgedVersionsOf(store);
    AddUnreadVersions(matrix, sources, versions);
    PrintVerdicts(versions, RuleOfTrial(store), options.format);
    status = StatusOfTrial(versions, options.fail_on, path);
  });
  if (!options.no_report) WriteReportAfterRun(path);
  return status;
}

}  // namespace hotgrid
