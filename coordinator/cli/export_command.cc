#include <spdlog/spdlog.h>

#include <iostream>
#include <set>
#include <sstream>
#include <utility>

#include "common/error.h"
#include "common/profile/reader.h"
#include "common/text.h"
#include "coordinator/cli/cell_or_file.h"
#include "coordinator/cli/commands.h"
#include "coordinator/cli/store_path.h"
#include "coordinator/exchange/collapsed_stacks.h"
#include "coordinator/exchange/gin_csv.h"
#include "coordinator/exchange/gin_files.h"
#include "coordinator/exchange/gin_merge.h"
#include "coordinator/exchange/gin_names.h"
#include "coordinator/exchange/pprof.h"
#include "coordinator/output/tables/units.h"
#include "coordinator/output/text/calls_text.h"
#include "coordinator/output/text/cell_warnings.h"
#include "coordinator/results/cell_data.h"
#include "coordinator/results/ranked_profile.h"
#include "coordinator/run/own_files.h"
#include "coordinator/store/imports.h"

namespace hotgrid {
namespace {

// The content of each file, by its name.
using Files = std::map<std::string, std::string>;

// `links` gets the links of the tests that the result is asked for.
MethodFacts FactsOf(const RankedProfile& source, std::set<TestLink>& links) {
  MethodFacts facts;
  if (source.for_each_profile) {
    source.for_each_profile(
        [&](const Profile& profile) { facts.Add(profile, source.attribution); });
  }
  if (!source.calls) return facts;
  facts.complete_tests = [&](HotMethod& method) {
    if (!source.calls->totals().contains(method.label)) return;
    for (const MethodTest& test :
         source.calls->TestsOf(method.label, std::exchange(method.tests, {}))) {
      method.tests.push_back(test.name);
      links.insert(test.link);
    }
  };
  return facts;
}

Files FilesOfRepeats(const Store& store, const StoredCell& cell, const Slice& slice) {
  Files files;
  for (const StoredRepeat& repeat : ReadRepeats(store, cell.key)) {
    const Ranking ranking =
        slice.is_whole()
            ? ReadRanking(store, repeat)
            : Rank(Sliced(ReadProfile(store, repeat.key).value(), slice), cell.attribution);
    files[FileOfRepeat(cell.name, static_cast<int>(repeat.number))] =
        WriteGinCsv(cell.name.project, ranking.methods);
  }
  return files;
}

// Logs how many are left out, and adds a row to `names` for each. Returns the number of methods.
uint64_t NoteLeftOut(const MergedList& list, std::string_view set, Table& names) {
  const auto note = [&](const char* kind, std::string_view reason,
                        const std::set<std::string>& all) {
    if (all.empty()) return;
    spdlog::info("left out of the {}: {} ({}), such as {}", set, Count(all.size(), kind), reason,
                 Printable(*all.begin()));
    for (const std::string& name : all) {
      names.rows.push_back({std::string(set), std::string(kind), name, std::string(reason)});
    }
  };
  for (const auto& [reason, methods] : list.left_out) note("method", reason, methods);
  for (const auto& [reason, tests] : list.tests_left_out) note("test", reason, tests);
  uint64_t count = 0;
  for (const auto& [reason, methods] : list.left_out) count += methods.size();
  return count;
}

// An earlier export of the same cell may be brought up to date. Other results are neither
// overwritten nor left to be imported along with ours.
void CheckGinOutput(const fs::path& folder, const Files& repeats) {
  for (fs::path above = folder; above.has_relative_path(); above = above.parent_path()) {
    if (fs::exists(above) && !fs::is_directory(above)) {
      throw InputError("{} is a file, and --as gin writes a folder", above.native());
    }
  }
  for (const fs::path& file : ListFolder(folder)) {
    if (!IsCsv(file) || IsMergedList(file.filename().native())) continue;
    const auto ours = repeats.find(file.filename());
    if (ours != repeats.end() && ours->second == ReadFile(file)) continue;
    throw InputError("{} holds other results; remove it, or choose another --output",
                     file.native());
  }
}

void ExportForGin(const Store& store, const StoredCell& stored, const RankedProfile& source,
                  const ExportOptions& options) {
  const CellName& name = stored.name;
  const fs::path folder = fs::path(options.output) / FolderOfCell(name);
  Files files = FilesOfRepeats(store, stored, options.slice);
  CheckGinOutput(folder, files);

  std::set<TestLink> links;
  const MethodFacts facts = FactsOf(source, links);
  Table table{{{"set"}, {"methods"}, {"left_out"}, {"file"}}};
  Table left_out{{{"set"}, {"kind"}, {"name"}, {"reason"}}};
  for (const analysis::MethodSet set : analysis::kMethodSets) {
    const MergedList list = MergeForGin(source.lists, set, facts);
    const std::string file = FileOfMergedList(name, NameOf(set));
    files[file] = WriteGinCsv(name.project, list.methods);
    table.rows.push_back({std::string(NameOf(set)), list.methods.size(),
                          NoteLeftOut(list, NameOf(set), left_out), folder / file});
  }
  const std::string file_of_left_out = FileOfMergedList(name, kLeftOutOfLists);
  std::ostringstream csv;
  Print(left_out, Format::kCsv, csv);
  files[file_of_left_out] = csv.str();

  fs::create_directories(folder);
  std::vector<fs::path> written;
  for (const auto& [file, content] : files) {
    WriteDurably(written.emplace_back(folder / file), content);
  }
  RecordOutputs(store.path(), written);
  Print(table, options.format, std::cout);
  spdlog::info("wrote {} to {}", Count(stored.repeats.size(), "repeat"), folder.native());
  LogOutsideSlice(source);
  if (!left_out.rows.empty()) spdlog::info("{} names all that is left out", file_of_left_out);
  for (const std::string& sentence : ExplainAssumptions(links)) spdlog::info("{}", sentence);
  if (!source.calls && !source.lists.outcomes.run.empty()) {
    spdlog::warn(
        "the merged lists have only the tests that were sampled, so they may let a wrong patch "
        "through: {}",
        Printable(source.calls.reason()));
  }
  if (CellOfFolder(FolderOfCell(name)) != name) {
    spdlog::warn("the folder's name cannot give this cell's; import it with --cell {}",
                 stored.name);
  }
  if (source.lists.inclusive) {
    spdlog::warn("Gin's files have no total, so inclusive shares cannot be had from them again");
  }
}

// Only a file of the same kind is replaced, so that a typo cannot destroy a store or a recording.
void CheckOutputOfStacks(const fs::path& file, bool (*is_of_same_kind)(const fs::path&)) {
  if (!fs::exists(file)) return;
  if (!fs::is_regular_file(file)) {
    throw InputError("{} is not a regular file, and this export writes one", file.native());
  }
  if (fs::file_size(file) > 0 && !is_of_same_kind(file)) {
    throw InputError("{} holds something else; remove it, or choose another --output",
                     file.native());
  }
}

bool IsCollapsed(const fs::path& file) { return KindOfFile(file) == FileKind::kCollapsed; }

// `Stacks` is CollapsedStacks or PprofStacks.
template <typename Stacks>
void ExportStacks(const Store& store, const StoredCell& cell, const RankedProfile& source,
                  const ExportOptions& options, Stacks stacks) {
  if (!source.for_each_profile) {
    throw InputError("{} has no stacks, so it can only be exported --as gin", cell.name);
  }
  source.for_each_profile([&](const Profile& profile) { stacks.Add(profile); });
  DurableFile file(fs::weakly_canonical(options.output));
  stacks.Write([&](std::string_view piece) { file.Append(piece); });
  file.Commit();
  RecordOutputs(store.path(), {options.output});

  Table table{{{"file"}, {"stacks"}, {"weight", WeightsIn(cell.unit)}, {"unit"}}};
  table.rows.push_back({options.output, stacks.size(), stacks.weight(), cell.unit});
  Print(table, options.format, std::cout);
  for (const auto& [reason, tally] : stacks.left_out()) {
    spdlog::info("left out: {} ({})", Count(tally.samples, "sample"), reason);
  }
  spdlog::info("pooled {} into {}", Count(cell.repeats.size(), "repeat"), options.output);
}

}  // namespace

int ExportCommand(const ExportOptions& options) {
  const auto store = std::make_shared<Store>(Store::OpenToRead(ExistingStorePath(options.store)));
  const StoredCell cell = GetCellWithLists(*store, options.cell);
  if (!options.slice.is_whole() && !HasStacks(*store, cell.key)) {
    throw InputError("{} has no stacks, which --test and --thread need", cell.name);
  }
  LogWarnings(*store, cell);
  const RankedProfile source = RankCell(store, cell, std::nullopt, options.slice);
  switch (options.as) {
    case ExportOptions::Form::kGin:
      ExportForGin(*store, cell, source, options);
      break;
    case ExportOptions::Form::kCollapsed:
      CheckOutputOfStacks(options.output, IsCollapsed);
      ExportStacks(*store, cell, source, options, CollapsedStacks());
      break;
    case ExportOptions::Form::kPprof:
      CheckOutputOfStacks(options.output, IsPprofOfHotgrid);
      ExportStacks(*store, cell, source, options,
                   PprofStacks(cell.name.metric, cell.unit,
                               fmt::format("{}, the sum of {}", cell.name,
                                           Count(cell.repeats.size(), "repeat"))));
      break;
  }
  return kExitDone;
}

}  // namespace hotgrid
