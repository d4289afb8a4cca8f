#include <spdlog/spdlog.h>

#include <iostream>
#include <set>

#include "common/error.h"
#include "common/text.h"
#include "coordinator/cli/cell_data.h"
#include "coordinator/cli/commands.h"
#include "coordinator/cli/store_path.h"
#include "coordinator/exchange/gin_csv.h"
#include "coordinator/exchange/gin_files.h"
#include "coordinator/exchange/gin_merge.h"
#include "coordinator/exchange/gin_names.h"
#include "coordinator/store/results.h"

namespace hotgrid {
namespace {

// Their content, by name.
using Files = std::map<std::string, std::string>;

// The labels of the methods that the stacks show to be outside the project.
std::set<std::string> ForeignMethods(const Store& store, const StoredCell& cell,
                                     const std::vector<StoredRepeat>& repeats) {
  std::set<std::string> labels;
  if (cell.attribution.credit == Credit::kProject) return labels;
  for (const StoredRepeat& repeat : repeats) {
    for (const Method& method : ReadProfile(store, repeat.key).value_or(Profile{}).methods) {
      if (!cell.attribution.IsProjectCode(method)) labels.insert(method.label);
    }
  }
  return labels;
}

// An earlier export of the same cell may be brought up to date. Other results are neither
// overwritten nor left to be imported along with ours.
void RefuseToMix(const fs::path& folder, const Files& repeats) {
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

}  // namespace

int ExportCommand(const ExportOptions& options) {
  const Store store = Store::OpenToRead(ExistingStorePath(options.store));
  const StoredCell stored = GetCellWithResults(store, options.cell);
  const CellName name = CellName::Parse(stored.name);
  const fs::path folder = fs::path(options.output) / FolderOfCell(name);

  const std::vector<StoredRepeat> repeats = ReadRepeats(store, stored.key);
  Files files;
  for (const StoredRepeat& repeat : repeats) {
    files[FileOfRepeat(name, static_cast<int>(repeat.number))] =
        WriteGinCsv(name.project, ReadRanking(store, repeat).methods);
  }
  RefuseToMix(folder, files);

  const analysis::Cell cell = LoadCell(store, stored);
  const std::set<std::string> foreign = ForeignMethods(store, stored, repeats);
  Table table{{{"set"}, {"methods"}, {"left_out"}, {"file"}}};
  for (const analysis::MethodSet set : analysis::kMethodSets) {
    const MergedList list =
        MergeForGin(cell, set, [&](const std::string& label) { return !foreign.contains(label); });
    const std::string file = FileOfMergedList(name, NameOf(set));
    files[file] = WriteGinCsv(name.project, list.methods);
    uint64_t left_out = 0;
    for (const auto& [reason, count] : list.left_out) {
      spdlog::info("left out of the {}: {} ({})", NameOf(set), Count(count, "method"), reason);
      left_out += count;
    }
    if (list.tests_left_out > 0) {
      spdlog::info("left out of the {}: {} (Gin cannot parse the name)", NameOf(set),
                   Count(list.tests_left_out, "test"));
    }
    table.rows.push_back({std::string(NameOf(set)), list.methods.size(), left_out, folder / file});
  }

  fs::create_directories(folder);
  for (const auto& [file, content] : files) WriteDurably(folder / file, content);
  Print(table, options.format, std::cout);
  std::cout.flush();
  spdlog::info("wrote {} to {}", Count(repeats.size(), "repeat"), folder.native());
  if (CellOfFolder(FolderOfCell(name)) != name) {
    spdlog::warn("the folder's name cannot give this cell's; import it with --cell {}",
                 stored.name);
  }
  if (cell.inclusive) {
    spdlog::warn("Gin's files have no total, so inclusive shares cannot be had from them again");
  }
  return kExitDone;
}

}  // namespace hotgrid
