#include "coordinator/cli/cell_data.h"

#include <cstdlib>
#include <ctime>
#include <set>

#include "common/error.h"
#include "common/text.h"
#include "coordinator/cli/cell_status.h"
#include "coordinator/exchange/gin_names.h"
#include "coordinator/store/results.h"

namespace hotgrid {
namespace {

// An imported repeat has no time, so its number has to do.
double TimeOf(const StoredRepeat& repeat) {
  if (!repeat.provenance) return repeat.number;
  const std::string& text = repeat.provenance->started_at;
  std::tm time{};
  const char* fraction = strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S", &time);
  if (fraction == nullptr) throw Error("the store has the damaged time \"{}\"", text);
  return static_cast<double>(timegm(&time)) + std::strtod(fraction, nullptr);
}

// A cell's first repeat pins its machine, so one speaks for all.
analysis::Provenance ProvenanceOf(const StoredCell& cell,
                                  const std::vector<StoredRepeat>& repeats) {
  std::set<int64_t> attempts;
  for (const StoredRepeat& repeat : repeats) attempts.insert(repeat.provenance->attempt);
  const proto::Project& project = cell.recipe->project();
  const std::string isolation = proto::Workload::Isolation_Name(project.workload().isolation());
  return {.machine_id = repeats.front().provenance->machine_id,
          .machine_name = repeats.front().provenance->hostname,
          .commit = RevisionOf(project.source()),
          .isolation = Lowercase(Split(isolation, '_').back()),
          .forks = static_cast<int>(cell.forks),
          .jobs = static_cast<int>(attempts.size())};
}

}  // namespace

StoredCell GetCellWithResults(const Store& store, const std::string& name) {
  StoredCell cell = GetCurrentCell(store, name);
  if (cell.repeats.empty()) throw Error("{} has no repeat yet; `hotgrid status` says why", name);
  return cell;
}

analysis::Cell LoadCell(const Store& store, const StoredCell& stored) {
  LogWarnings(store, stored);
  analysis::Cell cell{.name = stored.name,
                      .metric = CellName::Parse(stored.name).metric,
                      .unit = stored.unit,
                      .inclusive = stored.attribution.credit == Credit::kInclusive,
                      .class_loading = ClassLoadingShare(store, stored)};
  const std::vector<StoredRepeat> repeats = ReadRepeats(store, stored.key);
  for (const StoredRepeat& repeat : repeats) {
    cell.AddRepeat(static_cast<int>(repeat.number), TimeOf(repeat), repeat.ranking);
  }
  if (stored.recipe && !repeats.empty()) cell.provenance = ProvenanceOf(stored, repeats);
  return cell;
}

}  // namespace hotgrid
