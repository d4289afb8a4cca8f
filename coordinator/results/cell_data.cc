#include "coordinator/results/cell_data.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <unordered_map>

#include "common/error.h"
#include "common/profile/codec.h"
#include "common/text.h"
#include "coordinator/results/cell_choice.h"
#include "coordinator/results/validity.h"
#include "coordinator/store/pins.h"

namespace hotgrid {
namespace {

// Maps the store's keys of names to the ids that the names have in one cell.
class NameIds {
 public:
  NameIds(const Store& store, analysis::Names& names) : store_(store), names_(names) {}

  uint32_t operator()(NameKey name) {
    const auto [found, is_new] = ids_.try_emplace(name);
    if (is_new) found->second = names_.Add(ReadName(store_, name));
    return found->second;
  }

 private:
  const Store& store_;
  analysis::Names& names_;
  std::unordered_map<NameKey, uint32_t> ids_;
};

// For each repeat, how many ran before it. Imported ones are ordered by number.
std::vector<int> RunOrdersOf(const std::vector<StoredRepeat>& repeats) {
  std::vector<size_t> by_start(repeats.size());
  std::iota(by_start.begin(), by_start.end(), 0);
  std::ranges::sort(by_start, {}, [&](size_t i) {
    const StoredRepeat& one = repeats[i];
    return std::pair(one.provenance ? std::string_view(one.provenance->started_at) : "",
                     one.number);
  });
  std::vector<int> orders(repeats.size());
  for (int order = 0; const size_t i : by_start) orders[i] = order++;
  return orders;
}

// A cell's first repeat pins its machine, so all repeats have the same one.
analysis::Provenance ProvenanceOf(const Store& store, const StoredCell& cell,
                                  const std::vector<StoredRepeat>& repeats) {
  std::vector<std::string> starts;
  for (const StoredRepeat& repeat : repeats) starts.push_back(repeat.provenance->started_at);
  const proto::Project& project = cell.recipe->project();
  return {.machine_id = repeats.front().provenance->machine_id,
          .machine_name = repeats.front().provenance->hostname,
          .commit = RevisionOf(project.source()),
          .isolation = IsolationOf(store, cell),
          .forks = static_cast<int>(cell.forks),
          .starts = std::move(starts),
          .was_disturbed = !DisturbedRepeats(store, cell.key).empty()};
}

std::string ProfilerIdentityOf(const Store& store, const StoredCell& cell) {
  if (!IsMeasured(cell)) return cell.name.profiler;
  // The engine already names the library's version.
  proto::Profiler profiler = cell.recipe->profiler();
  profiler.clear_library();
  return Fingerprint(profiler) + Fingerprint(ToMessage(cell.attribution)) +
         PinsOf(store, cell.key).setup().engine();
}

}  // namespace

bool HasLists(const StoredCell& cell) { return !IsUnprofiled(cell) && !cell.repeats.empty(); }

StoredCell GetCellWithResults(const Store& store, const std::string& name) {
  StoredCell cell = ChooseCell(store, name);
  if (cell.repeats.empty())
    throw Error("{} has no repeat yet; `hotgrid status` says why", cell.name);
  return cell;
}

StoredCell GetCellWithLists(const Store& store, const std::string& name) {
  StoredCell cell = GetCellWithResults(store, name);
  if (IsUnprofiled(cell)) {
    throw InputError("{} has no profiler, and so no methods; see `hotgrid scores`", cell.name);
  }
  return cell;
}

analysis::Cell DescribeCell(const Store& store, const StoredCell& stored) {
  analysis::Cell cell{.name = stored.name,
                      .kind = stored.kind,
                      .metric = stored.name.metric,
                      .unit = stored.unit,
                      .inclusive = stored.attribution.credit == Credit::kInclusive,
                      .class_loading = ClassLoadingShare(store, stored),
                      .weighed_by = ProfilerIdentityOf(store, stored),
                      .bias = BiasOf(store, stored),
                      .outcomes = TestOutcomesOf(store, stored)};
  if (IsMeasured(stored) && !stored.repeats.empty()) {
    cell.provenance = ProvenanceOf(store, stored, ReadRepeats(store, stored.key));
  }
  return cell;
}

analysis::Cell LoadCell(const Store& store, const StoredCell& stored) {
  analysis::Cell cell = DescribeCell(store, stored);
  const std::vector<StoredRepeat> repeats = ReadRepeats(store, stored.key);
  const std::vector<int> run_orders = RunOrdersOf(repeats);
  NameIds method_id(store, cell.methods);
  NameIds test_id(store, cell.tests);
  for (const StoredRepeat& repeat : repeats) {
    std::vector<analysis::Entry> entries;
    for (const ListRow& row : ReadList(store, repeat.key)) {
      std::vector<uint32_t> tests(row.tests.size());
      std::ranges::transform(row.tests, tests.begin(), std::ref(test_id));
      entries.push_back({method_id(row.method), row.tally, std::move(tests)});
    }
    cell.repeats.push_back({static_cast<int>(repeat.number), run_orders[cell.repeats.size()],
                            repeat.attributed, std::move(entries)});
  }
  return cell;
}

}  // namespace hotgrid
