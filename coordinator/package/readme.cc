#include "coordinator/package/readme.h"

#include <algorithm>
#include <set>
#include <sstream>

#include "common/profile/codec.h"
#include "common/text.h"
#include "common/workload_kind.h"
#include "coordinator/analysis/settings.h"
#include "coordinator/output/tables/table.h"
#include "coordinator/output/text/cell_warnings.h"
#include "coordinator/output/text/judgement_text.h"
#include "coordinator/package/list_checks.h"
#include "coordinator/package/readme.md.h"
#include "coordinator/results/cell_status.h"
#include "coordinator/results/validity.h"
#include "coordinator/store/pins.h"

namespace hotgrid::package {
namespace {

void AddRowOnce(Table& table, std::vector<std::string> texts,
                std::set<std::vector<std::string>>& seen) {
  if (seen.insert(texts).second) table.rows.emplace_back(texts.begin(), texts.end());
}

std::string DescribeWorkload(const Store& store, const StoredCell& cell) {
  const proto::Workload& workload = cell.recipe->project().workload();
  switch (WorkloadKindOf(workload)) {
    case WorkloadKind::kTests:
      return "its tests, with a fresh JVM for each " + IsolationOf(store, cell);
    case WorkloadKind::kCommand:
      return workload.command();
    case WorkloadKind::kJmh:
      return "JMH, from " + workload.jmh().jar();
  }
  throw std::logic_error("invalid WorkloadKind");
}

std::string DescribeProfiling(const StoredCell& cell) {
  if (IsUnprofiled(cell)) return "none";
  const proto::Profiler& profiler = cell.recipe->profiler();
  std::vector<std::string> parts = {profiler.type()};
  if (IntervalOf(profiler).count() > 0) parts.push_back("every " + DescribeInterval(profiler));
  parts.push_back(fmt::format("{} deep", Count(profiler.depth(), "frame")));
  parts.push_back(fmt::format("{} attribution", NameOf(cell.attribution.credit)));
  if (cell.attribution.gin_filters) parts.emplace_back("as Gin does");
  return Join(parts, ", ");
}

std::vector<Table> MethodTables(const Store& store) {
  Table cells{
      .columns = {{"cell"}, {"state"}, {"repeats"}, {"forks"}, {"profiler"}, {"JDK"}, {"machine"}},
      .title = "Cells",
      .notes = {"forks: the runs, each in fresh JVMs, that are pooled into a repeat. The "
                "matrix repeats neither imported nor unplanned cells."}};
  Table projects{.columns = {{"project"}, {"revision"}, {"patches"}, {"workload"}},
                 .title = "Projects"};
  Table machines{.columns = {{"machine"}, {"processor"}, {"cores"}, {"memory"}, {"system"}},
                 .title = "Machines"};
  Table warnings{.columns = {{"cell"}, {"warning"}}, .title = "Warnings"};
  std::set<std::vector<std::string>> seen;
  for (const StoredCell& cell : CurrentCells(store)) {
    std::vector<Value>& row = cells.rows.emplace_back(
        std::vector<Value>{cell.name, NameOf(StatusOf(store, cell).state), cell.repeats.size()});
    for (const auto& texts : {CopiedRepeats(store, cell), AllWarnings(store, cell)}) {
      for (const std::string& text : texts) AddRowOnce(warnings, {cell.name, text}, seen);
    }
    if (IsMeasured(cell) && !cell.repeats.empty()) {
      const proto::Setup setup = PinsOf(store, cell.key).setup();
      const proto::Machine& machine = setup.machine();
      const proto::Project& project = cell.recipe->project();
      row.insert(row.end(), {uint64_t{cell.forks}, DescribeProfiling(cell), setup.jdk().build(),
                             machine.hostname()});
      AddRowOnce(projects,
                 {cell.name.project, RevisionOf(project.source()),
                  std::to_string(project.source().patches_size()), DescribeWorkload(store, cell)},
                 seen);
      AddRowOnce(machines,
                 {machine.hostname(), machine.cpu(), std::to_string(machine.cores()),
                  fmt::format("{} MiB", machine.memory_bytes() >> 20),
                  machine.os() + ", " + machine.kernel()},
                 seen);
    }
    row.resize(cells.columns.size());
  }
  Table verdicts = JudgementTable(JudgedVersionsOf(store));
  verdicts.title = "Versions";
  verdicts.notes = {LegendOfRatios(RuleOfTrial(store)) +
                    " `hotgrid judge matrix.yaml` judges them again."};
  std::vector<Table> tables = {projects, cells, verdicts, machines, warnings};
  std::erase_if(tables, [](const Table& table) { return table.rows.empty(); });
  return tables;
}

std::string HowToRepeat(const std::optional<PinnedMatrix>& matrix) {
  if (!matrix) {
    return "These results were imported, so there is no matrix. Measure or import cells of the "
           "same "
           "names, and then:\n\n    hotgrid compare --against store.db";
  }
  std::ostringstream text;
  text << "    hotgrid unpack PACKAGE FOLDER    # shows the commands that the matrix would run\n"
          "    cd FOLDER\n"
          "    hotgrid run matrix.yaml\n"
          "    hotgrid compare --against store.db\n\n"
          "`run` executes those commands and the projects' code with your rights. It needs the JDK "
          "builds that\n`matrix.yaml` names; remove a `build` to measure with another.";
  if (!matrix->omissions.empty())
    text << " The comments at the top of `matrix.yaml` say what it lacks.";
  return text.str();
}

}  // namespace

std::string ReadmeOf(const Store& store, const std::optional<PinnedMatrix>& matrix) {
  std::ostringstream method;
  PrintAll(MethodTables(store), Format::kMarkdown, method);
  return fmt::format(fmt::runtime(embedded::kReadmeMd), fmt::arg("version", HOTGRID_VERSION),
                     fmt::arg("repeating", HowToRepeat(matrix)),
                     fmt::arg("persistence", analysis::kStudyPersistence),
                     fmt::arg("method", method.str()));
}

}  // namespace hotgrid::package
