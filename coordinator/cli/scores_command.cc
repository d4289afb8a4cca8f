#include <iostream>

#include "common/error.h"
#include "coordinator/cli/commands.h"
#include "coordinator/cli/store_path.h"
#include "coordinator/output/tables/score_tables.h"
#include "coordinator/output/text/cell_warnings.h"
#include "coordinator/results/cell_data.h"

namespace hotgrid {

int ScoresCommand(const ScoresOptions& options) {
  const Store store = Store::OpenToRead(ExistingStorePath(options.store));
  std::vector<StoredCell> cells;
  for (const std::string& name : options.cells) cells.push_back(GetCellWithResults(store, name));
  if (cells.empty()) cells = CurrentCells(store);

  Table table = EmptyScoreTable();
  std::vector<ScoreOfCell> all;
  std::vector<StoredCell> with_scores;
  for (const StoredCell& cell : cells) {
    std::vector<ScoreSummary> scores = ScoresOf(store, cell);
    if (scores.empty()) scores = TimesOf(store, cell);
    AddScoreRows(cell.name, scores, table);
    for (const ScoreSummary& score : scores) all.push_back({cell.name, score});
    if (!scores.empty()) with_scores.push_back(cell);
  }
  if (table.rows.empty()) throw Error("no measured repeat is there yet; `hotgrid status` says why");
  table.lead = {DescribeScores(all)};
  Print(table, options.format, std::cout);
  for (const StoredCell& cell : with_scores) LogWarnings(store, cell);
  return kExitDone;
}

}  // namespace hotgrid
