#include <spdlog/spdlog.h>

#include <iostream>

#include "common/error.h"
#include "coordinator/cli/replication_commands.h"
#include "coordinator/cli/store_path.h"
#include "coordinator/output/tables/score_tables.h"
#include "coordinator/output/text/cell_warnings.h"
#include "coordinator/output/text/comparison_output.h"
#include "coordinator/output/text/comparison_text.h"
#include "coordinator/package/replica.h"
#include "coordinator/results/cell_data.h"
#include "coordinator/results/comparison.h"
#include "coordinator/results/replication.h"
#include "coordinator/store/untrusted_store.h"

namespace hotgrid {
namespace {

void PrintComparison(const Store& first_store, const Store& second_store,
                     const CompareOptions& options) {
  const StoredCell first_cell = GetCellWithResults(first_store, options.first);
  const StoredCell second_cell = GetCellWithResults(
      second_store, options.second.empty() ? first_cell.name.Text() : options.second);
  if (!options.against && first_cell.key == second_cell.key) {
    throw InputError("give two different cells; `hotgrid stats` compares the repeats of {}",
                     first_cell.name);
  }
  const CellInStore first{first_store, first_cell};
  const CellInStore second{second_store, second_cell};
  const Comparison comparison = CompareCells(
      first,
      options.against ? LoadOriginal(first, second, package::RanPackedSource(first, second))
                      : LoadCell(first_store, first_cell),
      second, options.persistence);

  const auto& lists = comparison.lists;
  if (lists && !lists->changes.methods) {
    spdlog::warn("no shares to compare: {}", lists->changes.methods.reason());
  }
  for (const analysis::Benchmark& benchmark : comparison.scores.unmatched) {
    spdlog::warn("only one cell has {}", Printable(FullNameOf(benchmark)));
  }
  if (!lists && comparison.scores.common.empty()) {
    throw InputError("the cells have neither lists nor scores in common");
  }

  if (IsForPeople(options.format)) {
    const auto versions =
        options.against ? std::vector<JudgedVersion>() : JudgedVersionsOf(first_store);
    PrintAll(ComparisonTables(comparison,
                              VersionExplainedBy(first_cell.name, second_cell.name, versions),
                              options.persistence, options.limit.value_or(kRowsForPeople)),
             options.format, std::cout);
  } else {
    Print(ComparisonAsRows(comparison, options.limit.value_or(SIZE_MAX)), options.format,
          std::cout);
    for (const std::string& caveat : DescribeCaveats(comparison.caveats)) {
      spdlog::warn("{}", Printable(caveat));
    }
  }
  LogWarnings(first_store, first_cell);
  LogWarnings(second_store, second_cell);
}

void CompareWithin(const CompareOptions& options) {
  if (options.second.empty()) {
    throw InputError("give two cells, or --against and a store; see `hotgrid compare --help`");
  }
  const Store store = Store::OpenToRead(ExistingStorePath(options.store));
  PrintComparison(store, store, options);
}

void CompareAgainst(const CompareOptions& options) {
  const Store store = Store::OpenToRead(ExistingStorePath(options.store));
  const Store original = OpenUntrustedStore(ExistingStorePath(*options.against));
  if (fs::equivalent(store.path(), original.path())) {
    throw InputError("{} is the store itself; name the new one with --store", *options.against);
  }
  if (!options.first.empty()) return PrintComparison(original, store, options);
  if (options.limit) throw InputError("--limit is for the methods of one cell; name the cell");
  Print(package::CompareWithOriginal(original, store, options.persistence), options.format,
        std::cout);
}

}  // namespace

int CompareCommand(const CompareOptions& options) {
  options.against ? CompareAgainst(options) : CompareWithin(options);
  return kExitDone;
}

}  // namespace hotgrid
