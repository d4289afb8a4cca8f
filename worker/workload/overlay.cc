#include "worker/workload/overlay.h"

#include "common/digest.h"

namespace hotgrid {
namespace {

bool IsFileOrLink(const fs::path& path) {
  const fs::file_status status = fs::symlink_status(path);
  return fs::is_regular_file(status) || fs::is_symlink(status);
}

bool IsFolder(const fs::path& path) { return fs::is_directory(fs::symlink_status(path)); }

// It keeps the time, or a build tool would compile again.
void CopyWithTime(const fs::path& from, const fs::path& to) {
  fs::create_directories(to.parent_path());
  fs::copy(from, to, fs::copy_options::copy_symlinks);
  if (!fs::is_symlink(to)) fs::last_write_time(to, fs::last_write_time(from));
}

bool AreAlike(const fs::path& first, const fs::path& second) {
  const fs::file_status a = fs::symlink_status(first);
  const fs::file_status b = fs::symlink_status(second);
  if (a.type() != b.type() || a.permissions() != b.permissions()) return false;
  if (fs::is_symlink(a)) return fs::read_symlink(first) == fs::read_symlink(second);
  return fs::file_size(first) == fs::file_size(second) &&
         DigestOfFile(first) == DigestOfFile(second);
}

}  // namespace

void Overlay::Add(const fs::path& name, const fs::path& file) {
  if (names_.insert(name).second && IsFileOrLink(file)) CopyWithTime(file, storage_ / name);
}

void Overlay::ApplyTo(const fs::path& folder) const {
  for (const fs::path& name : names_) RemoveTree(folder / name);
  for (const fs::path& name : names_) {
    if (IsFileOrLink(storage_ / name)) CopyWithTime(storage_ / name, folder / name);
  }
}

std::set<fs::path> DifferingFiles(const fs::path& first, const fs::path& second,
                                  const fs::path& part) {
  std::set<fs::path> names;
  if (part.filename() == ".git") return names;
  if ((IsFileOrLink(first / part) || IsFileOrLink(second / part)) &&
      !AreAlike(first / part, second / part)) {
    names.insert(part);
  }
  std::set<fs::path> children;
  for (const fs::path& folder : {first / part, second / part}) {
    if (!IsFolder(folder)) continue;
    for (const fs::path& child : ListFolder(folder)) children.insert(child.filename());
  }
  for (const fs::path& child : children) names.merge(DifferingFiles(first, second, part / child));
  return names;
}

}  // namespace hotgrid
