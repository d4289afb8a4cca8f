#include <spdlog/spdlog.h>

#include <iostream>
#include <map>

#include "common/process.h"
#include "common/text.h"
#include "coordinator/cli/commands.h"
#include "coordinator/cli/measuring.h"
#include "coordinator/cli/store_path.h"
#include "coordinator/output/tables/values.h"
#include "coordinator/output/text/answers.h"
#include "coordinator/output/text/cell_warnings.h"
#include "coordinator/results/cell_data.h"
#include "coordinator/results/cell_status.h"
#include "coordinator/results/validity.h"
#include "coordinator/store/scores.h"

namespace hotgrid {
namespace {

bool FailsTheRun(CellState state) {
  switch (state) {
    case CellState::kDone:
    case CellState::kSkipped:
      return false;
    case CellState::kPending:
    case CellState::kRunning:
    case CellState::kFailed:
    case CellState::kUnplanned:
    case CellState::kImported:
      break;
  }
  return true;
}

int PrintRunSummary(const Store& store, const Matrix& matrix,
                    const std::vector<ResolvedSource>& sources, Format format, std::ostream& out) {
  Table table{{{"cell"}, {"state"}, {"repeats"}, {"phase"}, {"reason"}}};
  // By the name of the state, so that "failed" comes first.
  std::map<std::string, std::string> first_incomplete;
  std::string with_lists;
  std::string with_scores;
  std::map<CellState, size_t> states;
  for (const Cell& planned : matrix.cells) {
    const StoredCell cell = GetCurrentCell(store, planned.name);
    CellStatus status = StatusOf(store, cell);
    if (const std::string& failure = sources[planned.project].failure;
        (status.state == CellState::kDone || status.state == CellState::kPending) &&
        !failure.empty()) {
      status = {CellState::kFailed, "clone", failure + "; its earlier results stay"};
    }
    if (status.state == CellState::kPending && status.reason.empty()) {
      status.reason = "no worker that can run it is there";
    }
    ++states[status.state];
    if (FailsTheRun(status.state)) first_incomplete.emplace(NameOf(status.state), cell.name);
    if (status.state == CellState::kDone) {
      if (with_lists.empty() && !IsUnprofiled(cell)) with_lists = cell.name;
      if (with_scores.empty() && !ReadScores(store, cell.key).empty()) with_scores = cell.name;
    }
    table.rows.push_back(
        {cell.name, NameOf(status.state), cell.repeats.size(), status.phase, status.reason});
    LogWarningsAfterRun(store, cell);
    if (const size_t left_out = TestOutcomesOf(store, cell).left_out.size()) {
      spdlog::info("{}: {} left out; the report and the view `left_out_tests` say why", cell.name,
                   Count(left_out, "test"));
    }
  }
  if (IsForPeople(format)) {
    table.lead = {CountStates(states)};
    if (!with_lists.empty()) {
      const analysis::Cell cell = LoadCell(store, GetCurrentCell(store, with_lists));
      table.lead.push_back(fmt::format("{}: {} {}", with_lists, DescribeHottest(HottestOf(cell)),
                                       DescribeTrust(ConsistencyOf(cell, {}))));
    }
    DropEmptyColumns(table);
  }
  Print(table, format, out);

  const auto suggest = [&](const char* command, const std::string& cell, const char* purpose) {
    spdlog::info("`{}` shows {}",
                 ShellWords({"hotgrid", command, cell, "--store", fs::proximate(store.path())}),
                 purpose);
  };
  if (!with_lists.empty()) suggest("top", with_lists, "hot methods");
  if (!with_scores.empty()) suggest("scores", with_scores, "scores");
  if (first_incomplete.empty()) return kExitDone;
  suggest("logs", first_incomplete.begin()->second, "what went wrong; a new run tries again");
  return kExitFailed;
}

int MeasureAndSummarise(const Matrix& matrix, const fs::path& path,
                        const RunCommandOptions& options, std::ostream& out) {
  const Restarts restarts{options.restart, {options.move_from.begin(), options.move_from.end()}};
  int status = kExitDone;
  WithStoreToWrite(path, matrix, !restarts.cells.empty(),
                   [&](Store& store, const std::stop_token& stop) {
                     const std::vector<ResolvedSource> sources =
                         MeasureCells(store, matrix, matrix, restarts, stop);
                     status = PrintRunSummary(store, matrix, sources, options.format, out);
                   });
  return status;
}

}  // namespace

int RunCommand(const RunCommandOptions& options) { return RunMatrix(options, std::cout); }

int RunMatrix(const RunCommandOptions& options, std::ostream& out) {
  const Matrix matrix = LoadMatrix(options.matrix);
  const fs::path store = StorePathFor(options.store, matrix.name);
  const int status = MeasureAndSummarise(matrix, store, options, out);
  if (!options.no_report) WriteReportAfterRun(store);
  return status;
}

}  // namespace hotgrid
