#include "worker/workload/folder_backup.h"

#include <fcntl.h>

#include <array>

#include "common/error.h"

namespace hotgrid {
namespace {

constexpr char kGitFolder[] = ".git";

// All zero for a path that does not exist.
struct stat StatusOf(const fs::path& path) {
  struct stat status = {};
  if (lstat(path.c_str(), &status) != 0 && errno != ENOENT) {
    throw SystemError("examine", path.native());
  }
  return status;
}

// No program can write to a file and leave its change time as it was.
bool IsUnchanged(const struct stat& before, const struct stat& now) {
  return before.st_ino == now.st_ino && before.st_mode == now.st_mode &&
         before.st_size == now.st_size && before.st_ctim.tv_sec == now.st_ctim.tv_sec &&
         before.st_ctim.tv_nsec == now.st_ctim.tv_nsec &&
         before.st_mtim.tv_sec == now.st_mtim.tv_sec &&
         before.st_mtim.tv_nsec == now.st_mtim.tv_nsec;
}

bool CanBeCopied(const struct stat& status) {
  return S_ISREG(status.st_mode) || S_ISLNK(status.st_mode);
}

void Copy(const fs::path& from, const fs::path& to) {
  fs::copy(from, to, fs::copy_options::copy_symlinks);
}

void SetMode(const fs::path& path, mode_t mode) {
  fs::permissions(path, static_cast<fs::perms>(mode & ALLPERMS));
}

}  // namespace

FolderBackup::FolderBackup(const fs::path& folder, fs::path copy)
    : folder_(fs::canonical(folder)), copy_(std::move(copy)), root_(Save(folder_, copy_)) {}

void FolderBackup::Restore() {
  Restore(folder_, copy_, root_);
  if (overlay_ != nullptr) overlay_->ApplyTo(folder_);
}

std::set<fs::path> FolderBackup::Changes() const {
  std::set<fs::path> names;
  FindChanges({}, root_, names);
  return names;
}

void FolderBackup::FindChanges(const fs::path& name, const Entry& entry,
                               std::set<fs::path>& names) const {
  const struct stat now = StatusOf(folder_ / name);
  if (!S_ISDIR(entry.status.st_mode) || !S_ISDIR(now.st_mode)) {
    if (name.filename() != kGitFolder && !IsUnchanged(entry.status, now)) names.insert(name);
    return;
  }
  for (const fs::path& child : ListFolder(folder_ / name)) {
    if (!entry.children.contains(child.filename())) names.insert(name / child.filename());
  }
  for (const auto& [child, below] : entry.children) FindChanges(name / child, below, names);
}

FolderBackup::Entry FolderBackup::Save(const fs::path& path, const fs::path& copy) {
  Entry entry{StatusOf(path)};
  if (CanBeCopied(entry.status)) Copy(path, copy);
  if (!S_ISDIR(entry.status.st_mode)) return entry;
  fs::create_directories(copy);
  for (const fs::path& child : ListFolder(path)) {
    const fs::path name = child.filename();
    entry.children[name] = name == kGitFolder ? Entry() : Save(child, copy / name);
  }
  return entry;
}

void FolderBackup::Restore(const fs::path& path, const fs::path& copy, Entry& entry) {
  const struct stat now = StatusOf(path);
  if (S_ISDIR(entry.status.st_mode)) {
    if (!S_ISDIR(now.st_mode)) {
      RemoveTree(path);
      fs::create_directory(path);
    }
    const bool locked = now.st_mode != entry.status.st_mode || (~now.st_mode & S_IRWXU) != 0;
    if (locked) SetMode(path, S_IRWXU);
    RestoreChildren(path, copy, entry);
    if (locked) SetMode(path, entry.status.st_mode);
  } else if (CanBeCopied(entry.status) && !IsUnchanged(entry.status, now)) {
    RemoveTree(path);
    Copy(copy, path);
    // Otherwise a build tool would compile again.
    const std::array times = {entry.status.st_atim, entry.status.st_mtim};
    utimensat(AT_FDCWD, path.c_str(), times.data(), AT_SYMLINK_NOFOLLOW);
    entry.status = StatusOf(path);
  }
}

void FolderBackup::RestoreChildren(const fs::path& path, const fs::path& copy, Entry& entry) {
  for (const fs::path& child : ListFolder(path)) {
    if (!entry.children.contains(child.filename())) RemoveTree(child);
  }
  for (auto& [name, child] : entry.children) Restore(path / name, copy / name, child);
}

}  // namespace hotgrid
