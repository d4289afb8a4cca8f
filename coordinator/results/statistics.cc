#include "coordinator/results/statistics.h"

#include <algorithm>
#include <iterator>

#include "coordinator/results/cell_data.h"
#include "coordinator/results/counted_calls.h"

namespace hotgrid {

void Statistics::Append(Statistics more) {
  std::ranges::move(more.cells, std::back_inserter(cells));
  std::ranges::move(more.pairs, std::back_inserter(pairs));
}

CellsByProject ProjectsWithLists(const Store& store) {
  CellsByProject projects;
  for (const StoredCell& cell : CurrentCells(store)) {
    if (HasLists(cell)) projects[cell.name.project].push_back(cell);
  }
  return projects;
}

Statistics StatisticsOf(const Store& store, const CellsByProject& projects,
                        const analysis::Settings& settings) {
  Statistics all;
  for (const auto& [name, cells] : projects) {
    all.Append(AnalyseProject(store, cells, AllPairs(cells.size()), settings).statistics);
  }
  return all;
}

AnalysedProject AnalyseProject(const Store& store, const std::vector<StoredCell>& cells,
                               const std::vector<CellPair>& pairs,
                               const analysis::Settings& settings) {
  AnalysedProject project;
  for (const StoredCell& cell : cells) {
    const analysis::Cell& lists = project.lists.emplace_back(LoadCell(store, cell));
    CellStatistics statistics{.name = cell.name,
                              .consistency = ConsistencyOf(lists, settings),
                              .collections = SummariseCollections(store, cell.key)};
    if (IsMeasured(cell)) statistics.disturbed_repeats = DisturbedRepeats(store, cell.key);
    if (const auto calls = CountedCalls::Of(store, cell); calls && !lists.outcomes.run.empty()) {
      statistics.tests_found =
          TestsFoundIn(lists, std::bind_front(&CountedCalls::CallersOf, &*calls));
    }
    project.statistics.cells.push_back(std::move(statistics));
  }
  for (const analysis::Cell& lists : project.lists) project.sides.emplace_back(lists);
  for (const auto& [a, b] : pairs) {
    project.statistics.pairs.push_back({cells[a].name, cells[b].name,
                                        AgreementOf(project.sides[a], project.sides[b],
                                                    settings.persistence, settings.exact_repeats)});
  }
  return project;
}

}  // namespace hotgrid
