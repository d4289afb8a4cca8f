#include "common/files.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <memory>

#include "common/abrupt_exit.h"
#include "common/error.h"
#include "common/sleep.h"
#include "common/text.h"

namespace hotgrid {
namespace {

void CreateFoldersDurably(const fs::path& folder) {
  if (fs::exists(folder)) return;
  CreateFoldersDurably(folder.parent_path());
  fs::create_directory(folder);
  SyncFolder(folder.parent_path());
}

void MakeRemovable(const fs::path& folder) {
  fs::permissions(folder, fs::perms::owner_all, fs::perm_options::add);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (!entry.is_symlink() && entry.is_directory()) MakeRemovable(entry.path());
  }
}

fs::path PlainTemporaryRoot() {
  constexpr size_t kLongest = 60;
  const std::string root = EnvironmentValue("TMPDIR");
  const bool plain = std::ranges::all_of(root, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '/' || c == '_' || c == '-' || c == '.';
  });
  return plain && root.starts_with('/') && root.size() <= kLongest ? root : "/tmp";
}

struct flock WholeFile() { return {.l_type = F_WRLCK, .l_whence = SEEK_SET}; }

}  // namespace

Descriptor::~Descriptor() {
  if (is_open()) close(fd_);
}

Descriptor Open(const fs::path& path, int flags) {
  Descriptor file(open(path.c_str(), flags | O_CLOEXEC, 0666));
  if (!file.is_open()) throw SystemError("open", path.native());
  return file;
}

void ReadPieces(const fs::path& path, const std::function<void(std::string_view)>& consume) {
  constexpr size_t kPieceSize = 1 << 20;
  const Descriptor file = Open(path, O_RDONLY);
  const auto buffer = std::make_unique_for_overwrite<char[]>(kPieceSize);
  while (const ssize_t size = read(file.get(), buffer.get(), kPieceSize)) {
    if (size < 0 && errno != EINTR) throw SystemError("read", path.native());
    if (size > 0) consume({buffer.get(), static_cast<size_t>(size)});
  }
}

std::string ReadFile(const fs::path& path) {
  std::string content;
  ReadPieces(path, [&](std::string_view piece) { content += piece; });
  return content;
}

std::optional<std::string> TryReadFile(const fs::path& path) {
  try {
    return ReadFile(path);
  } catch (const Error&) {
    return std::nullopt;
  }
}

void WriteAll(const Descriptor& file, std::string_view content, const fs::path& path) {
  while (!content.empty()) {
    const ssize_t written = write(file.get(), content.data(), content.size());
    if (written < 0 && errno != EINTR) throw SystemError("write", path.native());
    if (written > 0) content.remove_prefix(written);
  }
}

void WriteFile(const fs::path& path, std::string_view content) {
  if (path.has_parent_path()) fs::create_directories(path.parent_path());
  // A link, a device or a folder is not ours to delete.
  std::optional<Unfinished> unfinished;
  if (const auto old = fs::symlink_status(path); !fs::exists(old) || fs::is_regular_file(old)) {
    unfinished.emplace(path);
  }
  WriteAll(Open(path, O_WRONLY | O_CREAT | O_TRUNC), content, path);
}

DurableFile::DurableFile(fs::path path) : path_(std::move(path)) {
  path_ = fs::absolute(path_);
  CreateFoldersDurably(path_.parent_path());
  unfinished_ = fmt::format("{}.{}{}", path_.native(), syscall(SYS_gettid), kUnfinishedSuffix);
  MarkUnfinished(unfinished_);
  file_ = Open(unfinished_, O_WRONLY | O_CREAT | O_TRUNC);
}

DurableFile::~DurableFile() {
  unlink(unfinished_.c_str());
  MarkFinished(unfinished_);
}

void DurableFile::Append(std::string_view content) { WriteAll(file_, content, path_); }

void DurableFile::Commit() {
  if (fsync(file_.get()) != 0) throw SystemError("write", path_.native());
  fs::rename(unfinished_, path_);
  SyncFolder(path_.parent_path());
}

void WriteDurably(const fs::path& path, std::string_view content) {
  DurableFile file(path);
  file.Append(content);
  file.Commit();
}

void SyncFolder(const fs::path& folder) {
  if (fsync(Open(folder, O_RDONLY | O_DIRECTORY).get()) != 0) {
    throw SystemError("sync", folder.native());
  }
}

std::vector<fs::path> ListFolder(const fs::path& folder) {
  if (!fs::is_directory(folder)) return {};
  std::vector<fs::path> entries(fs::directory_iterator{folder}, fs::directory_iterator{});
  std::ranges::sort(entries);
  return entries;
}

void RemoveTree(const fs::path& tree) {
  std::error_code error;
  fs::remove_all(tree, error);
  if (!error) return;
  if (fs::is_directory(fs::symlink_status(tree))) MakeRemovable(tree);
  fs::remove_all(tree);
}

std::string EnvironmentValue(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

fs::path CacheFolder() {
  const fs::path cache = EnvironmentValue("XDG_CACHE_HOME");
  return (cache.empty() ? fs::path(EnvironmentValue("HOME")) / ".cache" : cache) / "hotgrid";
}

std::optional<fs::path> FindOnPath(std::string_view name, std::string_view path) {
  for (const std::string_view folder : Split(path, ':')) {
    const fs::path candidate = fs::path(folder) / name;
    if (access(candidate.c_str(), X_OK) == 0 && fs::is_regular_file(candidate)) {
      return fs::absolute(candidate);
    }
  }
  return std::nullopt;
}

TemporaryFolder::TemporaryFolder() : TemporaryFolder(PlainTemporaryRoot()) {}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
  fs::create_directories(parent);
  std::string name = parent / "hotgrid-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw SystemError("create", name);
  path_ = name;
  MarkUnfinished(path_);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  MarkFinished(path_);
}

std::optional<FileLock> FileLock::TryTake(const fs::path& path) {
  Descriptor file = Open(path, O_RDWR | O_CREAT);
  struct flock lock = WholeFile();
  if (fcntl(file.get(), F_OFD_SETLK, &lock) == 0) return FileLock(std::move(file));
  if (errno == EAGAIN || errno == EACCES) return std::nullopt;
  throw SystemError("lock", path.native());
}

FileLock FileLock::Take(const fs::path& path, const std::stop_token& stop) {
  fs::create_directories(path.parent_path());
  while (!stop.stop_requested()) {
    if (std::optional<FileLock> lock = TryTake(path)) return std::move(*lock);
    Sleep(std::chrono::milliseconds(200), stop);
  }
  throw Interrupted();
}

bool FileLock::IsHeld(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct flock lock = WholeFile();
  return file.is_open() && fcntl(file.get(), F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

}  // namespace hotgrid
