#include <spdlog/spdlog.h>

#include <algorithm>
#include <iostream>

#include "common/error.h"
#include "common/text.h"
#include "coordinator/analysis/shares.h"
#include "coordinator/cli/commands.h"
#include "coordinator/cli/import_recordings.h"
#include "coordinator/cli/store_path.h"
#include "coordinator/exchange/counts.h"
#include "coordinator/exchange/gin_csv.h"
#include "coordinator/exchange/gin_files.h"
#include "coordinator/exchange/import_checks.h"
#include "coordinator/store/imports.h"

namespace hotgrid {
namespace {

fs::path TargetStore(const std::string& flag) {
  const auto is_store = [](const fs::path& file) { return file.extension() == ".db"; };
  return std::ranges::any_of(ListFolder(kResultsFolder), is_store) ? ExistingStorePath(flag)
                                                                   : StorePathFor(flag, "imported");
}

GinList ReadGinFile(const fs::path& path) {
  // The file is read into memory.
  constexpr uintmax_t kLargestList = uintmax_t{1} << 30;
  if (fs::is_regular_file(path) && fs::file_size(path) > kLargestList) {
    throw InputError("{} is over the limit of 1 GiB for one list", path.native());
  }
  std::string bytes;
  try {
    bytes = ReadFile(path);
  } catch (const Error& error) {
    throw InputError("{}", error.what());
  }
  return ReadGinCsv(bytes, path.native());
}

// Works inside one transaction, and prints nothing until that is committed.
class Importer {
 public:
  Importer(Store& store, const ImportOptions& options) : store_(store), options_(options) {}

  void Add(const GinCellFiles& files) {
    files.recordings.empty() ? AddLists(files) : AddRecordings(files);
  }

  void PrintSummary(Format format) {
    Print(table_, format, std::cout);
    std::map<std::string, size_t> counts;
    for (const StoredCell& cell : CurrentCells(store_)) {
      if (!IsMeasured(cell)) counts[cell.name] = cell.repeats.size();
    }
    for (std::string& warning : UnequalRepeatCounts(counts))
      warnings_.push_back(std::move(warning));
    for (const std::string& warning : warnings_) spdlog::warn("{}", Printable(warning));
    spdlog::info("added {} to {}", Count(added_, "repeat"), fs::proximate(store_.path()).native());
  }

 private:
  void AddLists(const GinCellFiles& files) {
    const std::string name = files.cell.Text();
    const CellKey cell = ImportedCell(store_, name);
    if (HasStacks(store_, cell)) {
      throw InputError("{} has recordings, which Gin's lists cannot join; use another --cell",
                       name);
    }
    if (!options_.attribute.empty() || !options_.packages.empty() || !options_.event.empty()) {
      throw InputError("{}: --attribute, --package and --event apply only to recordings",
                       files.repeats.begin()->second.native());
    }
    const std::string unit = files.cell.metric == Metric::kCpu ? "samples" : analysis::kUnknownUnit;

    RepeatDigests digests;
    Tally total;
    for (const StoredRepeat& repeat : ReadRepeats(store_, cell)) {
      digests[static_cast<int>(repeat.number)] = DigestOfList(ReadRanking(store_, repeat));
      total += repeat.attributed;
    }
    uint64_t added = 0;
    for (const auto& [number, path] : files.repeats) {
      const GinList list = ReadGinFile(path);
      warnings_.insert(warnings_.end(), list.warnings.begin(), list.warnings.end());
      const std::string digest = DigestOfList(list.ranking);
      if (digests.emplace(number, digest).first->second != digest) {
        throw InputError(
            "{}: the store has another list as repeat {} of {}; give the file a new number, or "
            "use another --cell or --store",
            path.native(), number, name);
      }
      if (!AddRepeat(store_, cell, number, unit, list.ranking)) continue;
      ++added;
      total += list.ranking.attributed;
      if (IsPastLimit(total)) {
        throw InputError("{}: the counts of {} add up to more than the limit of 2^63 - 1",
                         path.native(), name);
      }
    }
    FinishCell(cell, name, digests, added, files.repeats.size());
  }

  void AddRecordings(const GinCellFiles& files) {
    const std::string name = files.cell.Text();
    const uint64_t added = ImportRecordings(store_, files, options_, warnings_);
    const CellKey cell = ImportedCell(store_, name);
    RepeatDigests digests;
    for (const StoredRepeat& repeat : ReadRepeats(store_, cell)) {
      digests[static_cast<int>(repeat.number)] = DigestOfList(ReadRanking(store_, repeat));
    }
    FinishCell(cell, name, digests, added, files.recordings.size());
  }

  void FinishCell(CellKey cell, const std::string& name, const RepeatDigests& digests,
                  uint64_t added, uint64_t files) {
    table_.rows.push_back({name, added, files - added, digests.size()});
    added_ += added;
    // Copies make every later figure look better, so the store keeps this warning. It does not keep
    // the one about a gap, which a later import may fill.
    for (const std::string& warning : IdenticalRepeats(digests)) {
      AddWarning(store_, cell, warning);
      warnings_.push_back(fmt::format("{}: {}", name, warning));
    }
    if (const std::optional<std::string> gaps = GapsInNumbering(digests)) {
      warnings_.push_back(fmt::format("{}: {}", name, *gaps));
    }
  }

  Store& store_;
  const ImportOptions& options_;
  Table table_{{{"cell"}, {"added"}, {"known"}, {"repeats"}}};
  uint64_t added_ = 0;
  std::vector<std::string> warnings_;
};

}  // namespace

int ImportCommand(const ImportOptions& options) {
  std::optional<CellName> cell;
  if (options.cell) cell = CellName::Parse(*options.cell);
  const GinFiles files = FindGinFiles({options.paths.begin(), options.paths.end()}, cell);
  for (const std::string& warning : files.warnings) spdlog::warn("{}", Printable(warning));

  const fs::path path = TargetStore(options.store);
  Store store = Store::OpenToWrite(path);
  Importer importer(store, options);
  try {
    store.BulkTransaction([&] {
      for (const GinCellFiles& cell_files : files.cells) importer.Add(cell_files);
    });
  } catch (const InputError& error) {
    std::move(store).DiscardIfNewAndEmpty();
    throw InputError("{}\nnothing was imported", Printable(error.what()));
  }
  importer.PrintSummary(options.format);
  return kExitDone;
}

}  // namespace hotgrid
