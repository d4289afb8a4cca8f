#include "coordinator/exchange/gin_files.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "common/error.h"
#include "common/profile/reader.h"
#include "common/text.h"

namespace hotgrid {
namespace {

constexpr std::string_view kHowToName =
    "name the folder like gsonJFR17CPU, or give --cell project/profiler/jdk/metric";
constexpr std::string_view kMerged = "it is a merged list, and no repeat";

// Such as .git and ._x.csv, and the lock files of Office.
bool IsHidden(const fs::path& path) {
  const std::string name = path.filename();
  return name.starts_with('.') || name.starts_with("~$");
}

// The name as it was given counts first, then the real one, which "." and a link hide.
std::optional<CellName> CellOfPath(const fs::path& folder) {
  const fs::path normal = fs::absolute(folder / "").lexically_normal().parent_path();
  if (auto cell = CellOfFolder(normal.filename().string())) return cell;
  return CellOfFolder(fs::weakly_canonical(normal).filename().string());
}

// A name such as run.jfr.gz counts too, so that an empty or damaged one is refused and not missed.
bool IsRecording(const fs::path& file) {
  if (IsCsv(file)) return false;
  const std::string name = Lowercase(file.filename().native());
  const std::vector<std::string_view> parts = Split(name, '.');
  const auto names_format = [](std::string_view part) {
    return part == "jfr" || part == "hprof" || part == "collapsed" || part == "folded";
  };
  const bool packed = parts.back() == "gz" || parts.back() == "zip" || parts.back() == "lz4" ||
                      name.ends_with(".hprof.txt");
  if (parts.size() > (packed ? 2 : 1) && names_format(parts[parts.size() - (packed ? 2 : 1)])) {
    return true;
  }
  const FileKind kind = KindOfFile(file);
  return kind == FileKind::kRecording || kind == FileKind::kCollapsed;
}

// Sorts as people do: run9 before run10.
std::string WithPaddedNumbers(const fs::path& path) {
  constexpr size_t kWidth = 20;
  std::string padded;
  for (std::string_view rest = path.native(); !rest.empty();) {
    const size_t digits = std::min(rest.find_first_not_of("0123456789"), rest.size());
    if (digits > 0 && digits < kWidth) padded.append(kWidth - digits, '0');
    padded += rest.substr(0, std::max<size_t>(digits, 1));
    rest.remove_prefix(std::max<size_t>(digits, 1));
  }
  return padded;
}

class GinFileFinder {
 public:
  explicit GinFileFinder(std::optional<CellName> cell) : given_(std::move(cell)) {}

  // A merged list is read only if it is the only path, so that a shell pattern does not import it.
  void Add(const fs::path& path, bool is_only_path) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error) throw InputError("cannot read {}: {}", path.string(), error.message());
    if (fs::is_directory(status)) return AddFolder(path);
    if (!is_only_path && IsMergedList(path.filename().native())) return Skip(path, kMerged);
    const auto cell = given_ ? given_ : CellOfPath(fs::absolute(path).parent_path());
    if (!cell) throw InputError("{}: its cell is not known; {}", path.string(), kHowToName);
    // The reader of recordings is the one that says what a foreign file is.
    AddFile(path, *cell,
            IsRecording(path) || (!IsCsv(path) && KindOfFile(path) == FileKind::kRefused));
  }

  GinFiles Finish() && {
    if (found_.empty()) {
      warnings_.insert(warnings_.begin(), "found no Gin result files or recordings to import");
      throw InputError("{}", Join(warnings_, "\n  "));
    }
    WarnOfLetterCase();
    GinFiles files{.warnings = std::move(warnings_)};
    for (auto& [name, found] : found_) {
      if (!found.lists.empty() && !found.recordings.empty()) {
        throw InputError("{} would mix a list, {}, with a recording, {}; give each its own --cell",
                         name, found.lists.front().string(), found.recordings.front().string());
      }
      std::ranges::stable_sort(found.recordings, {}, WithPaddedNumbers);
      files.cells.push_back({found.cell, Numbered(name, found.lists), found.recordings});
    }
    return files;
  }

 private:
  struct Found {
    CellName cell;
    std::vector<fs::path> lists;
    std::vector<fs::path> recordings;
  };

  void AddFolder(const fs::path& folder) {
    if (!folders_.insert(fs::canonical(folder)).second) return;
    const std::optional<CellName> cell = given_ ? given_ : CellOfPath(folder);
    const std::vector<fs::path> entries = ListFolder(folder);
    // A recording beside lists is likely what one of them was made from, and no further repeat.
    const bool has_lists = std::ranges::any_of(entries, [](const fs::path& entry) {
      return IsCsv(entry) && !IsHidden(entry) && !IsMergedList(entry.filename().native());
    });
    size_t results = 0;
    std::vector<fs::path> subfolders;
    for (const fs::path& entry : entries) {
      if (IsHidden(entry)) {
        if (fs::is_directory(entry)) Skip(entry, "it is hidden");
      } else if (fs::is_directory(entry)) {
        subfolders.push_back(entry);
      } else if (IsMergedList(entry.filename().native())) {
        Skip(entry, kMerged);
      } else if (has_lists ? IsCsv(entry) : IsRecording(entry)) {
        ++results;
        if (cell) AddFile(entry, *cell, !has_lists);
      } else if (cell) {
        Skip(entry, has_lists ? "it is not a CSV file" : "it is not a CSV file or a recording");
      }
    }
    if (results == 0 && subfolders.empty()) Skip(folder, "it has no CSV files or recordings");
    if (results > 0 && !cell) {
      Skip(folder, fmt::format("its name gives no cell for its {}; {}",
                               Count(results, has_lists ? "CSV file" : "recording"), kHowToName));
    }
    // Several subfolders are probably several cells, so they are not merged into the given cell.
    const bool descend = !given_ || (results == 0 && subfolders.size() == 1);
    for (const fs::path& inner : subfolders) {
      descend ? AddFolder(inner) : Skip(inner, "with --cell, name each folder to be read");
    }
  }

  void AddFile(const fs::path& file, const CellName& cell, bool is_recording) {
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored)) {
      throw InputError("cannot read {}: it is not a regular file", file.string());
    }
    // A file that is reached twice, through its folder and by its name, counts once.
    const fs::path place = fs::canonical(fs::absolute(file).parent_path()) / file.filename();
    if (!files_.insert(place).second) return;
    Found& found = found_[cell.Text()];
    found.cell = cell;
    (is_recording ? found.recordings : found.lists).push_back(file);
  }

  void Skip(const fs::path& path, std::string_view reason) {
    warnings_.push_back(fmt::format("passed over {}: {}", path.string(), reason));
  }

  // `stats` pairs cells within a project, so a second spelling would lose pairs unnoticed.
  void WarnOfLetterCase() {
    std::map<std::string, std::set<std::string>> spellings;
    for (const auto& [name, found] : found_) {
      const std::string& project = found.cell.project;
      spellings[Lowercase(project)].insert(project);
    }
    for (const auto& [lowercase, projects] : spellings) {
      if (projects.size() < 2) continue;
      warnings_.push_back(
          fmt::format("the projects {} differ only in letter case, and are kept apart",
                      fmt::join(projects, " and ")));
    }
  }

  static std::map<int, fs::path> Numbered(const std::string& cell,
                                          const std::vector<fs::path>& paths) {
    std::map<int, fs::path> repeats;
    for (const fs::path& path : paths) {
      std::optional<int> number = RepeatOfFile(path.filename().string());
      if (!number && paths.size() == 1) number = 1;
      if (!number || *number < 1) {
        throw InputError(
            "{}: the name does not tell which repeat of {} this is; end it with a number from 1, "
            "as in output_3.csv",
            path.string(), cell);
      }
      const auto [first, is_new] = repeats.emplace(*number, path);
      if (!is_new) {
        throw InputError("{} and {} are both repeat {} of {}; rename or leave out one",
                         first->second.string(), path.string(), *number, cell);
      }
    }
    return repeats;
  }

  std::optional<CellName> given_;
  std::set<fs::path> folders_;
  std::set<fs::path> files_;
  std::map<std::string, Found> found_;
  std::vector<std::string> warnings_;
};

}  // namespace

bool IsCsv(const fs::path& path) {
  const std::string extension = Lowercase(path.extension().string());
  return extension == ".csv" || extension == ".tsv";
}

GinFiles FindGinFiles(const std::vector<fs::path>& paths, const std::optional<CellName>& cell) {
  GinFileFinder finder(cell);
  try {
    for (const fs::path& path : paths) finder.Add(path, paths.size() == 1);
  } catch (const fs::filesystem_error& error) {
    throw InputError("cannot read {}: {}", error.path1().string(), error.code().message());
  }
  return std::move(finder).Finish();
}

}  // namespace hotgrid
