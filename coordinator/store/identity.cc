#include "coordinator/store/identity.h"

#include <sys/stat.h>

#include <algorithm>
#include <fstream>
#include <vector>

#include "common/digest.h"
#include "coordinator/store/database.h"
#include "coordinator/store/identity.sql.h"
#include "coordinator/store/writer_lock.h"

namespace hotgrid {
namespace {

// Where `file` would be, had a folder on its path been given the name of one of its siblings.
std::vector<fs::path> PathsAfterRenamingAFolder(const fs::path& file) {
  std::vector<fs::path> paths;
  for (fs::path folder = file.parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    std::error_code unreadable;
    for (const fs::path& sibling : fs::directory_iterator(folder.parent_path(), unreadable)) {
      paths.push_back(sibling / file.lexically_relative(folder));
    }
  }
  return paths;
}

// Whether a store other than `store` may be the one that was last written. That one may have been
// renamed, or restored from a backup, since.
bool OriginalMayExist(const fs::path& store, const fs::path& last_path, ino_t last_inode) {
  const bool has_last_inode = InodeOf(store) == last_inode;
  std::vector<fs::path> candidates = PathsAfterRenamingAFolder(last_path);
  std::error_code error;
  for (const fs::path& folder : {last_path.parent_path(), store.parent_path()}) {
    const fs::directory_iterator files(folder, error);
    if (error == std::errc::permission_denied && !has_last_inode) return true;
    candidates.insert(candidates.end(), files, {});
  }
  return std::ranges::any_of(candidates, [&](const fs::path& file) {
    const bool fits = InodeOf(file) == last_inode || (file == last_path && !has_last_inode);
    return fits && !fs::equivalent(file, store, error) && IsStore(file);
  });
}

// Whether a move from `last_path` must have made a new file.
bool IsOnAnotherFileSystem(const fs::path& store, fs::path last_path) {
  struct stat here{};
  struct stat there{};
  while (stat(last_path.c_str(), &there) != 0 && last_path.has_relative_path()) {
    last_path = last_path.parent_path();
  }
  return stat(store.c_str(), &here) == 0 && here.st_dev != there.st_dev;
}

}  // namespace

// The application id is at byte 68.
bool IsStore(const fs::path& file) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) return false;
  // It may be open, and closing any descriptor of it would drop this process's locks.
  if (fs::exists(WriterLock::PathFor(file), ignored)) return true;
  std::string header(72, '\0');
  std::ifstream(file, std::ios::binary).read(header.data(), std::ssize(header));
  return header.starts_with("SQLite format 3") && header.ends_with("hotg");
}

std::optional<ino_t> InodeOf(const fs::path& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? std::optional(status.st_ino) : std::nullopt;
}

StoreIdentity FindIdentity(Database& db, const fs::path& store) {
  const auto rows = db.Rows<std::string, std::string, std::string, ino_t, bool>(sql::kRecordedFile);
  if (rows.empty()) throw db.DamageError("it has no id");
  const auto& [id, host, path, inode, has_open_jobs] = rows.front();
  const bool is_same_inode = InodeOf(store) == inode;
  if (is_same_inode && path == store) return {id, path, false, host == HostName()};

  bool keeps_id = has_open_jobs;
  if (!path.empty()) {
    // On another host, the original may be out of sight.
    const bool may_replace_it =
        host == HostName() && (path == store || IsOnAnotherFileSystem(store, path));
    const bool may_be_moved = is_same_inode || (has_open_jobs && may_replace_it);
    keeps_id = may_be_moved && !OriginalMayExist(store, path, inode);
  }
  return {keeps_id ? id : RandomId(), path, !keeps_id};
}

void RecordIdentity(Database& db, const fs::path& store, const StoreIdentity& identity) {
  if (identity.is_copy) db.Execute(sql::kChangeId, identity.id);
  db.Execute(sql::kRecordFile, HostName(), store.native(), InodeOf(store));
}

}  // namespace hotgrid
