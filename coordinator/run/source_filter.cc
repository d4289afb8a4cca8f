#include "coordinator/run/source_filter.h"

#include <algorithm>

#include "common/error.h"
#include "common/snapshot.h"
#include "common/text.h"
#include "coordinator/model/package_names.h"

namespace hotgrid {
namespace {

std::set<fs::path> PackedSourcePaths(const fs::path& folder) {
  if (!IsUnpackedPackage(folder)) return {};
  const std::string checksums = ReadFile(folder / package::kChecksumsFile);
  std::set<fs::path> paths;
  for (const std::string_view line : Lines(checksums)) {
    const size_t gap = line.find(std::string("  ") + package::kSourcesFolder);
    if (gap == std::string_view::npos) continue;
    for (fs::path name = line.substr(gap + 2); !name.empty(); name = name.parent_path()) {
      paths.insert(folder / name);
    }
  }
  return paths;
}

}  // namespace

SourceFilter::SourceFilter(const Matrix& matrix, const Project& project, const fs::path& store,
                           Git::Runner git)
    : matrix_(matrix),
      project_(project),
      git_(std::move(git)),
      own_(matrix, store),
      packed_(PackedSourcePaths(matrix.file.parent_path())) {}

bool SourceFilter::Excludes(const fs::path& path, const fs::path& name) {
  const bool is_ignored = git_.Ignores(path) || ignored_names_.contains(name.parent_path());
  if (is_ignored) ignored_names_.insert(name);
  if (IsFromPackage(path)) return false;

  const auto& includes = project_.include_ignored;
  // The key names it, or something inside it.
  const bool is_named = std::ranges::any_of(includes, [&](auto& it) { return IsWithin(it, name); });
  const bool is_in_named =
      std::ranges::any_of(includes, [&](auto& it) { return IsWithin(name, it); });
  const bool is_folder = fs::is_directory(fs::symlink_status(path));
  const std::string shown = name.native() + (is_folder ? "/" : "");

  const bool is_unlisted = path.filename() == ".git" || path == matrix_.file;
  const bool is_private = is_unlisted || own_.IsPrivate(path);
  if (is_private && is_named) {
    throw InputError(
        "`include_ignored` cannot bring in {}: no job gets the matrix, a store, certificates "
        "or more of .git than its history",
        shown);
  }
  if (is_private || (!is_named && own_.IsOutput(path))) {
    if (!is_unlisted) paths_.own.insert(shown);
    return true;
  }
  if (is_ignored && !is_named && !is_in_named) {
    paths_.ignored.insert(shown);
    return true;
  }
  if (is_ignored && !is_folder) paths_.included.insert(shown);
  return false;
}

// A packed source may have files that git ignores here, and links, which have no checksum.
bool SourceFilter::IsFromPackage(const fs::path& path) const {
  return packed_.contains(path) || (packed_.contains(path.parent_path()) && fs::is_symlink(path));
}

}  // namespace hotgrid
