#pragma once

#include <string>
#include <vector>

#include "coordinator/output/tables/statistic_rows.h"
#include "coordinator/results/scores.h"

namespace hotgrid {

// The table of `scores`, with a row for each benchmark of each cell.
Table EmptyScoreTable();
void AddScoreRows(const CellName& cell, const std::vector<ScoreSummary>& scores, Table& table);

// The scores in `compare`: for people, and for programs.
Table ScoreChangeTable(const ScoreComparison& changes);
void AddScoreChange(const ScoreComparison::Change& change, StatisticRows& rows);

// For example "a.B.sort (thrpt, 2 threads, ops/s)".
std::string FullNameOf(const analysis::Benchmark& benchmark);

struct ScoreOfCell {
  std::string cell;
  ScoreSummary score;
};
// A sentence on the first of the benchmarks. There must be one.
std::string DescribeScores(const std::vector<ScoreOfCell>& scores);

}  // namespace hotgrid
