#include "common/private_files.h"

#include <fcntl.h>
#include <spdlog/spdlog.h>
#include <sys/stat.h>

#include <atomic>

#include "common/error.h"

namespace hotgrid {

void RestrictToOwner(const fs::path& path) {
  constexpr fs::perms kOfOthers = fs::perms::group_all | fs::perms::others_all;
  std::error_code error;
  const fs::perms mode = fs::status(path, error).permissions();
  if (error || (mode & kOfOthers) == fs::perms::none) return;
  fs::permissions(path, kOfOthers, fs::perm_options::remove, error);
  // Where one file fails, the next thousand will too.
  static std::atomic_flag has_warned;
  if (!error || has_warned.test_and_set()) return;
  spdlog::warn("other users may read the values of `env` in {}: cannot change its mode: {}",
               path.native(), error.message());
}

Descriptor OpenPrivately(const fs::path& path) {
  Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!file.is_open()) throw SystemError("write", path.native());
  return file;
}

void WritePrivately(const fs::path& file, std::string_view content) {
  DurableFile output(file);
  RestrictToOwner(file.parent_path());
  output.Append(content);
  output.Commit();
  RestrictToOwner(file);
}

}  // namespace hotgrid
