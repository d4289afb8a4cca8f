#include <spdlog/spdlog.h>

#include <algorithm>
#include <iostream>

#include "common/error.h"
#include "common/text.h"
#include "coordinator/cli/commands.h"
#include "coordinator/cli/store_path.h"
#include "coordinator/output/tables/pair_tables.h"
#include "coordinator/output/tables/statistics_tables.h"
#include "coordinator/output/text/answers.h"
#include "coordinator/output/text/cell_warnings.h"
#include "coordinator/results/statistics.h"

namespace hotgrid {
namespace {

// The wanted projects, or all if none is named. Logs which of their cells have no lists.
CellsByProject ChosenProjects(const Store& store, const std::vector<std::string>& wanted) {
  const auto is_unwanted = [&](const std::string& project) {
    return !wanted.empty() && std::ranges::count(wanted, project) == 0;
  };
  std::vector<std::string> names;
  for (const StoredCell& cell : CurrentCells(store)) {
    if (is_unwanted(names.emplace_back(cell.name.project))) continue;
    if (IsUnprofiled(cell)) {
      spdlog::info("{} is left out: it has no profiler, so see `hotgrid scores`", cell.name);
    } else if (cell.repeats.empty() && cell.planned > 0) {
      spdlog::warn("{} is left out: it has no repeat yet", cell.name);
    }
  }
  for (const std::string& project : wanted) {
    if (std::ranges::count(names, project) > 0) continue;
    throw InputError("the store has no project \"{}\"{}", project, DidYouMean(project, names));
  }
  CellsByProject projects = ProjectsWithLists(store);
  std::erase_if(projects, [&](const auto& project) { return is_unwanted(project.first); });
  if (projects.empty()) throw Error("there are no lists yet; `hotgrid status` says why");
  return projects;
}

}  // namespace

int StatsCommand(const StatsOptions& options) {
  const analysis::Settings settings{options.persistence, options.precision};
  const Store store = Store::OpenToRead(ExistingStorePath(options.store));
  const CellsByProject projects = ChosenProjects(store, options.projects);
  const Statistics statistics = StatisticsOf(store, projects, settings);
  if (IsForPeople(options.format)) {
    // The short form has no figure that --precision would change.
    const bool is_brief = options.format == Format::kTable && !options.all &&
                          options.precision == analysis::kUsualPrecision;
    std::vector<Table> tables = is_brief ? std::vector{StatisticsInBrief(statistics)}
                                         : StatisticsTables(statistics, settings);
    tables.front().lead = {DescribeStatistics(statistics)};
    PrintAll(tables, options.format, std::cout);
  } else {
    Print(StatisticsAsRows(statistics), options.format, std::cout);
    for (const auto& [first, second, pair] : statistics.pairs) {
      if (const auto notice = ConfounderNotice(pair.cell, pair.other, pair.confounders)) {
        spdlog::warn("{}", Printable(*notice));
      }
    }
  }
  for (const auto& [name, cells] : projects) {
    for (const StoredCell& cell : cells) LogWarnings(store, cell);
  }
  return kExitDone;
}

}  // namespace hotgrid
