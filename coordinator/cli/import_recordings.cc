#include "coordinator/cli/import_recordings.h"

#include <algorithm>
#include <map>

#include "common/error.h"
#include "common/profile/labels.h"
#include "common/profile/profiler_types.h"
#include "common/profile/reader.h"
#include "common/text.h"
#include "coordinator/cli/attribution_flags.h"
#include "coordinator/exchange/counts.h"
#include "coordinator/exchange/import_checks.h"
#include "coordinator/store/collections.h"
#include "coordinator/store/imports.h"

namespace hotgrid {
namespace {

// The repeats that a cell had before this import. Each matches at most one file, so that two copies
// of a recording are two repeats the first time, and none the next.
class EarlierRepeats {
 public:
  EarlierRepeats(const Store& store, CellKey cell) : store_(store) {
    for (const StoredRepeat& repeat : ReadRepeats(store, cell)) {
      const Ranking ranking = ReadRanking(store, repeat);
      by_list_.emplace(DigestOfList(ranking), repeat.key);
      total_ += ranking.attributed;
      for (const auto& [reason, tally] : ranking.dropped) total_ += tally;
    }
  }

  bool TakeMatch(const Profile& profile, const Ranking& ranking) {
    for (auto [entry, end] = by_list_.equal_range(DigestOfList(ranking)); entry != end; ++entry) {
      if (ReadProfile(store_, entry->second) != profile) continue;
      by_list_.erase(entry);
      return true;
    }
    return false;
  }

  Tally total() const { return total_; }

 private:
  const Store& store_;
  std::multimap<std::string, RepeatKey> by_list_;
  Tally total_;
};

// With the attribution that the flags ask for.
StoredCell CellForRecordings(Store& store, const std::string& name, const ImportOptions& options,
                             std::vector<std::string>& warnings) {
  StoredCell cell = GetCell(store, ImportedCell(store, name));
  const bool is_new = cell.repeats.empty();
  if (!is_new && !HasStacks(store, cell.key)) {
    throw InputError("{} has Gin's lists, which recordings cannot join; use another --cell", name);
  }
  const Attribution attribution = WithAttributionFlags(
      is_new ? Attribution{.credit = Credit::kLeaf, .sees_mocks = true} : cell.attribution,
      options.attribute, options.packages, false);
  if (!is_new && attribution == cell.attribution) return cell;
  SetAttribution(store, cell.key, attribution);
  cell.attribution = attribution;
  if (!is_new) {
    warnings.push_back(fmt::format("{}: its attribution changed, so {} got a new list", name,
                                   Count(cell.repeats.size(), "earlier repeat")));
  }
  return cell;
}

ReadOptions ReadOptionsFor(const CellName& cell, const ImportOptions& options) {
  const ProfilerType& type = ProfilerTypeOrGeneric(cell.profiler);
  return {.metric = cell.metric,
          .event = options.event.empty() ? type.EventFor(cell.metric) : options.event,
          .with_details = true,
          .with_threads = true};
}

}  // namespace

uint64_t ImportRecordings(Store& store, const GinCellFiles& files, const ImportOptions& options,
                          std::vector<std::string>& warnings) {
  StoredCell cell = CellForRecordings(store, files.cell.Text(), options, warnings);
  EarlierRepeats earlier(store, cell.key);
  Tally total = earlier.total();
  uint32_t number = cell.repeats.empty() ? 0 : cell.repeats.back();
  uint64_t added = 0;
  bool has_methods = false;
  for (const fs::path& path : files.recordings) {
    Recorded recorded = ReadRecording(path, ReadOptionsFor(files.cell, options));
    const Profile profile = Labeller({}).Label(std::move(recorded.profile));
    if (cell.unit.empty()) cell.unit = profile.unit;
    if (profile.unit != cell.unit) {
      throw InputError("{}: its weights are in {}, and those of {} in {}; use another --cell",
                       path.native(), profile.unit, cell.name, cell.unit);
    }
    const Ranking ranking = Rank(profile, cell.attribution);
    has_methods = has_methods || !ranking.methods.empty();
    if (earlier.TakeMatch(profile, ranking)) continue;

    total += profile.Total();
    if (IsPastLimit(total)) {
      throw InputError("{}: the weights of {} add up to more than the limit of 2^63 - 1",
                       path.native(), cell.name);
    }
    const RepeatKey repeat = AddRecordedRepeat(store, cell, ++number, profile, ranking);
    // A file without collections may come from a profiler that was not asked to record them.
    if (!recorded.details.collections.empty()) {
      AddCollections(store, repeat, recorded.details.collections);
    }
    ++added;
    // The store keeps them, since they affect every later figure. Most are the same for all the
    // files of a cell, and are kept once.
    const std::string subject =
        recorded.incomplete ? fmt::format("repeat {}", number) : "a recording";
    for (const std::string& warning : recorded.warnings) {
      AddWarning(store, cell.key, fmt::format("{}: {}", subject, warning));
      warnings.push_back(fmt::format("{}: {}", path.native(), warning));
    }
  }
  if (!has_methods && !options.packages.empty()) {
    throw InputError("no stack of {} has a frame in {}; check --package", cell.name,
                     Join(options.packages, " or "));
  }
  return added;
}

}  // namespace hotgrid
