#include <spdlog/spdlog.h>

#include <iostream>

#include "common/text.h"
#include "coordinator/cli/commands.h"
#include "coordinator/cli/store_path.h"
#include "coordinator/output/tables/values.h"
#include "coordinator/output/text/answers.h"
#include "coordinator/output/text/cell_warnings.h"
#include "coordinator/output/text/judgement_text.h"
#include "coordinator/results/cell_status.h"
#include "coordinator/results/validity.h"
#include "coordinator/store/history.h"
#include "coordinator/store/noise.h"

namespace hotgrid {
namespace {

Value UnlessZero(uint64_t number) { return number == 0 ? Value() : Value(number); }

}  // namespace

int StatusCommand(const StatusOptions& options) {
  const Store store = Store::OpenToRead(ExistingStorePath(options.store));
  Table table{{{"cell"},
               {"state"},
               {"repeats"},
               {"planned"},
               {"forks"},
               {"tests"},
               {"samples"},
               {"class_loading", Percent},
               {"disturbed"},
               {"worker"},
               {"phase"},
               {"reason"},
               {"failed_tests"},
               {"left_out_tests"},
               {"biased"}}};
  const std::vector<StoredCell> cells = CurrentCells(store);
  std::string failed;
  std::map<CellState, size_t> states;
  for (const StoredCell& cell : cells) {
    const CellStatus status = StatusOf(store, cell);
    if (status.state == CellState::kUnplanned && cell.repeats.empty()) continue;
    ++states[status.state];
    if (status.state == CellState::kFailed) failed = cell.name;
    const std::optional<double> loading = ClassLoadingShare(store, cell);
    const analysis::TestOutcomes tests = TestOutcomesOf(store, cell);
    const analysis::Bias bias = BiasOf(store, cell);
    table.rows.push_back(
        {cell.name, NameOf(status.state), cell.repeats.size(), UnlessZero(cell.planned),
         UnlessZero(cell.forks), UnlessZero(tests.run.size()),
         TotalsOf(store, cell.key).attributed.samples, loading ? Value(*loading) : Value(),
         IsMeasured(cell) ? Value(DisturbedRepeats(store, cell.key).size()) : Value(),
         WorkerOf(store, cell), status.phase, status.reason, UnlessZero(tests.failed.size()),
         UnlessZero(tests.left_out.size()), bias.verdict ? YesOrNo(bias.verdict) : Value()});
  }
  const std::vector<JudgedVersion> versions = JudgedVersionsOf(store);
  if (!IsForPeople(options.format)) {
    Print(table, options.format, std::cout);
  } else if (states.empty() && !versions.empty()) {
    Table verdicts = JudgementTable(versions);
    verdicts.lead = {CountVerdicts(versions)};
    Print(verdicts, options.format, std::cout);
  } else {
    table.lead = {CountStates(states)};
    if (!versions.empty()) {
      table.lead.push_back(CountVerdicts(versions) + " The view `judgements` has each verdict.");
    }
    DropEmptyColumns(table);
    Print(table, options.format, std::cout);
  }
  for (const StoredCell& cell : cells) LogWarnings(store, cell);
  if (!failed.empty()) spdlog::info("`hotgrid logs {}` shows what a failed cell printed", failed);
  return kExitDone;
}

}  // namespace hotgrid
