#include "coordinator/output/report/provenance.h"

#include <fmt/core.h>

#include "common/profile/codec.h"
#include "coordinator/output/tables/units.h"
#include "coordinator/store/details.h"
#include "coordinator/store/history.h"

namespace hotgrid::report {
namespace {

Table TableOf(const Details& details, std::string title, std::vector<std::string> notes = {}) {
  Table table{.title = std::move(title), .notes = std::move(notes)};
  for (const std::string& name : details.columns) table.columns.push_back({name});
  for (const std::vector<Details::Field>& fields : details.rows) {
    std::vector<Value>& row = table.rows.emplace_back();
    for (const Details::Field& field : fields) {
      std::visit([&](const auto& value) { row.emplace_back(value); }, field);
    }
  }
  return table;
}

// What the matrix asked for comes before what the worker found.
Table SetupTable(const Store& store, const StoredCell& cell) {
  Table table = TableOf(SetupDetails(store, cell), "How it was measured");
  if (!IsMeasured(cell) || table.rows.empty()) return table;
  const proto::Profiler& profiler = cell.recipe->profiler();
  std::vector<std::vector<Value>> asked = {{"profiler", profiler.type()}};
  if (IntervalOf(profiler).count() > 0) asked.push_back({"interval", DescribeInterval(profiler)});
  if (!IsUnprofiled(cell)) {
    asked.push_back({"stack depth", std::to_string(profiler.depth())});
    asked.push_back({"attribution", std::string(NameOf(cell.attribution.credit))});
  }
  asked.push_back({"patches", std::to_string(cell.recipe->project().source().patches_size())});
  table.rows.insert(table.rows.begin(), asked.begin(), asked.end());
  return table;
}

Table AttemptTable(const Store& store, const StoredCell& cell) {
  Table table{.columns = {{"attempt"}, {"worker"}, {"phase"}, {"outcome"}, {"cause"}},
              .title = "Attempts"};
  for (const StoredAttempt& attempt : AttemptsOf(store, cell.key)) {
    table.rows.push_back({uint64_t{attempt.number}, attempt.worker, attempt.phase,
                          std::string(NameOf(attempt.outcome)), attempt.cause});
  }
  return table;
}

}  // namespace

View ProvenanceView(const Store& store, const StoredCell& cell) {
  View view{"provenance", "Provenance"};
  if (!IsMeasured(cell)) {
    view.blocks.emplace_back(Finding{
        .text = "This cell was imported, so its commit, its JDK build, its machine and that "
                "machine's noise are unknown."});
  }
  for (Table table :
       {TableOf(DroppedDetails(store, cell), "Samples that are in no list",
                {"In all repeats together."}),
        TableOf(OriginDetails(store, cell), "Whose work is outside the project",
                {"The samples that have no project frame, in all repeats together."})}) {
    table.columns.back().show = WeightsIn(cell.unit);
    view.AddTable(std::move(table));
  }
  view.AddTable(TableOf(TestDetails(store, cell), "Tests that are left out or failed"));
  view.AddTable(TableOf(CollectionDetails(store, cell), "Garbage collections",
                        {"In all repeats together. Times are in seconds."}));
  view.AddTable(SetupTable(store, cell));
  view.AddTable(
      TableOf(RepeatDetails(store, cell), "Repeats and their noise",
              {"A blank is unknown, or under \"disturbed by\" nothing. A disturbed repeat "
               "counts in every figure."}));
  view.AddTable(AttemptTable(store, cell));
  if (view.blocks.empty())
    view.blocks.emplace_back(Finding{.text = "No job of this cell has started."});
  return view;
}

}  // namespace hotgrid::report
