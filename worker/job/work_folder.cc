#include "worker/job/work_folder.h"

#include <spdlog/spdlog.h>

#include "common/digest.h"
#include "common/private_files.h"

namespace hotgrid {
namespace {

void RemoveUnlessInUse(const fs::path& folder) {
  std::error_code none;
  if (fs::exists(folder / "lock", none) && FileLock::IsHeld(folder / "lock")) return;
  // A killed worker has left its temporary folder too.
  if (const fs::path alias = fs::read_symlink(folder / "alias", none); !none) {
    fs::remove(alias / "scratch", none);
    fs::remove(alias, none);
  }
  RemoveTree(folder);
}

}  // namespace

WorkFolder::WorkFolder(const fs::path& parent) : path_(parent / RandomId()) {
  for (const fs::path& other : ListFolder(parent)) RemoveUnlessInUse(other);
  fs::create_directories(path_ / "scratch");
  RestrictToOwner(parent);
  lock_ = FileLock::TryTake(path_ / "lock");
  fs::create_directory_symlink(alias(), path_ / "alias");
  fs::create_directory_symlink(path_ / "scratch", scratch());
}

void WorkFolder::Remove() {
  // NFS keeps a removed file in its folder while it is open.
  lock_.reset();
  std::error_code error;
  fs::remove_all(path_, error);
  if (error) spdlog::warn("cannot remove {}: {}", path_.native(), error.message());
  // It stays if another attempt is open.
  fs::remove(path_.parent_path(), error);
}

}  // namespace hotgrid
