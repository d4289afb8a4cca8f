#include <spdlog/spdlog.h>

#include <algorithm>
#include <iostream>

#include "common/error.h"
#include "common/profile/labels.h"
#include "common/profile/reader.h"
#include "common/text.h"
#include "coordinator/cli/cell_status.h"
#include "coordinator/cli/commands.h"
#include "coordinator/cli/store_path.h"
#include "coordinator/store/results.h"

namespace hotgrid {
namespace {

constexpr size_t kRowsInTable = 20;

// The lists to pool: one for each repeat of a cell, or one for a file.
struct Lists {
  std::string unit;
  std::vector<Ranking> rankings;
};

Attribution WithFlags(Attribution attribution, const TopOptions& options) {
  if (!options.packages.empty()) {
    attribution.packages = options.packages;
    attribution.credit = Credit::kProject;
  }
  if (!options.attribute.empty()) attribution.credit = ParseCredit(options.attribute).value();
  if (!options.packages.empty() && attribution.credit != Credit::kProject) {
    throw InputError("--package says what the project's code is, so it needs --attribute project");
  }
  return attribution;
}

Lists ListsOfFile(const TopOptions& options) {
  const Attribution attribution = WithFlags({.credit = Credit::kLeaf}, options);
  if (attribution.credit == Credit::kProject && attribution.packages.empty()) {
    throw InputError("a recording does not say which code is the project's; add --package");
  }
  const Recorded recorded = ReadRecording(options.cell_or_file, ParseMetric(options.metric));
  for (const std::string& warning : recorded.warnings) spdlog::warn("{}", warning);
  return {recorded.profile.unit, {Rank(Labeller({}).Label(recorded.profile), attribution)}};
}

Lists ListsOfCell(const TopOptions& options) {
  const Store store = Store::OpenToRead(ExistingStorePath(options.store));
  const StoredCell cell = GetCurrentCell(store, options.cell_or_file);
  if (!options.metric.empty() && Split(cell.name, '/').at(3) != options.metric) {
    throw InputError("{} does not measure {}; a cell's name gives its metric", cell.name,
                     options.metric);
  }
  if (cell.repeats.empty()) {
    throw Error("{} has no repeat yet; `hotgrid status` says why", cell.name);
  }
  LogWarnings(store, cell);

  const bool as_stored = options.attribute.empty() && options.packages.empty();
  Lists lists{cell.unit};
  for (StoredRepeat& repeat : ReadRepeats(store, cell.key)) {
    if (as_stored) {
      lists.rankings.push_back(std::move(repeat.ranking));
      continue;
    }
    const std::optional<Profile> profile = ReadProfile(store, repeat.key);
    if (!profile) {
      throw InputError("{} has no stacks, which --attribute and --package need", cell.name);
    }
    lists.rankings.push_back(Rank(*profile, WithFlags(cell.attribution, options)));
  }
  return lists;
}

bool NamesFile(const std::string& argument) {
  if (fs::exists(argument) && !fs::is_directory(argument)) return true;
  if (!fs::path(argument).has_extension()) return false;
  throw InputError("there is no file {}", argument);
}

}  // namespace

int TopCommand(const TopOptions& options) {
  const Lists lists = NamesFile(options.cell_or_file) ? ListsOfFile(options) : ListsOfCell(options);

  struct Pooled {
    Tally tally;
    uint64_t repeats = 0;
  };
  std::map<std::string, Pooled> by_label;
  std::map<std::string, Tally> dropped;
  Tally attributed;
  for (const Ranking& ranking : lists.rankings) {
    attributed += ranking.attributed;
    for (const auto& [reason, tally] : ranking.dropped) dropped[reason] += tally;
    for (const HotMethod& method : ranking.methods) {
      by_label[method.label].tally += method.tally;
      ++by_label[method.label].repeats;
    }
  }
  std::vector<std::pair<std::string, Pooled>> methods(by_label.begin(), by_label.end());
  std::ranges::stable_sort(methods, std::greater(), [](auto& m) { return m.second.tally.weight; });

  const size_t limit = options.limit > 0                  ? options.limit
                       : options.format == Format::kTable ? kRowsInTable
                                                          : methods.size();
  Table table{{{"rank"}, {"method"}, {"samples"}, {"weight"}, {"share", Percent}, {"repeats"}}};
  for (const auto& [label, pooled] : methods) {
    if (table.rows.size() == limit) break;
    const double share =
        static_cast<double>(pooled.tally.weight) / static_cast<double>(attributed.weight);
    table.rows.push_back({table.rows.size() + 1, label, pooled.tally.samples, pooled.tally.weight,
                          share, pooled.repeats});
  }
  Print(table, options.format, std::cout);
  std::cout.flush();
  spdlog::info("{} of {}, from {} in {}; weights are in {}", table.rows.size(),
               Count(methods.size(), "method"), Count(attributed.samples, "sample"),
               Count(lists.rankings.size(), "repeat"), lists.unit);
  for (const auto& [reason, tally] : dropped) {
    spdlog::info("not in the list: {} ({})", Count(tally.samples, "sample"), reason);
  }
  return kExitDone;
}

}  // namespace hotgrid
