#include "coordinator/exchange/gin_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "common/error.h"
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

class Finder {
 public:
  explicit Finder(std::optional<CellName> cell) : given_(std::move(cell)) {}

  // A merged list is read only if it is named `alone`, as a shell's pattern would not.
  void Add(const fs::path& path, bool alone) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error) throw InputError("cannot read {}: {}", path.string(), error.message());
    if (fs::is_directory(status)) return AddFolder(path);
    if (!alone && IsMergedList(path.filename().native())) return PassOver(path, kMerged);
    const auto cell = given_ ? given_ : CellOfPath(fs::absolute(path).parent_path());
    if (!cell) throw InputError("{}: its cell is not known; {}", path.string(), kHowToName);
    AddFile(path, *cell);
  }

  GinFiles Finish() && {
    if (found_.empty()) {
      warnings_.insert(warnings_.begin(), "found no Gin result files to import");
      throw InputError("{}", Join(warnings_, "\n  "));
    }
    WarnOfLetterCase();
    GinFiles files{.warnings = std::move(warnings_)};
    for (const auto& [name, paths] : found_) {
      files.cells.push_back({CellName::Parse(name), Numbered(name, paths)});
    }
    return files;
  }

 private:
  void AddFolder(const fs::path& folder) {
    if (!folders_.insert(fs::canonical(folder)).second) return;
    const std::optional<CellName> cell = given_ ? given_ : CellOfPath(folder);
    size_t csv_files = 0;
    std::vector<fs::path> subfolders;
    for (const fs::path& entry : ListFolder(folder)) {
      if (IsHidden(entry)) {
        if (fs::is_directory(entry)) PassOver(entry, "it is hidden");
      } else if (fs::is_directory(entry)) {
        subfolders.push_back(entry);
      } else if (IsMergedList(entry.filename().native())) {
        PassOver(entry, kMerged);
      } else if (IsCsv(entry)) {
        ++csv_files;
        if (cell) AddFile(entry, *cell);
      } else if (cell) {
        PassOver(entry, "it is no CSV file");
      }
    }
    if (csv_files == 0 && subfolders.empty()) PassOver(folder, "it has no CSV files");
    if (csv_files > 0 && !cell) {
      PassOver(folder, fmt::format("its name gives no cell for its {}; {}",
                                   Count(csv_files, "CSV file"), kHowToName));
    }
    // Several folders are likely several cells, which one name must not swallow.
    const bool descend = !given_ || (csv_files == 0 && subfolders.size() == 1);
    for (const fs::path& inner : subfolders) {
      descend ? AddFolder(inner) : PassOver(inner, "with --cell, name each folder to be read");
    }
  }

  void AddFile(const fs::path& file, const CellName& cell) {
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored)) {
      throw InputError("cannot read {}: it is no regular file", file.string());
    }
    // A file that is reached twice, through its folder and by its name, counts once.
    const fs::path place = fs::canonical(fs::absolute(file).parent_path()) / file.filename();
    if (files_.insert(place).second) found_[cell.Text()].push_back(file);
  }

  void PassOver(const fs::path& path, std::string_view reason) {
    warnings_.push_back(fmt::format("passed over {}: {}", path.string(), reason));
  }

  // `stats` pairs cells within a project, so a second spelling would lose pairs unnoticed.
  void WarnOfLetterCase() {
    std::map<std::string, std::set<std::string>> spellings;
    for (const auto& [name, paths] : found_) {
      const std::string project = CellName::Parse(name).project;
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
  std::map<std::string, std::vector<fs::path>> found_;
  std::vector<std::string> warnings_;
};

}  // namespace

bool IsCsv(const fs::path& path) {
  const std::string extension = Lowercase(path.extension().string());
  return extension == ".csv" || extension == ".tsv";
}

GinFiles FindGinFiles(const std::vector<fs::path>& paths, const std::optional<CellName>& cell) {
  Finder finder(cell);
  try {
    for (const fs::path& path : paths) finder.Add(path, paths.size() == 1);
  } catch (const fs::filesystem_error& error) {
    throw InputError("cannot read {}: {}", error.path1().string(), error.code().message());
  }
  return std::move(finder).Finish();
}

}  // namespace hotgrid
