#include "common/snapshot.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <utility>

#include "common/digest.h"
#include "common/error.h"
#include "common/tar.h"

namespace hotgrid {
namespace {

class SnapshotWriter {
 public:
  SnapshotWriter(const fs::path& root, SnapshotFilter leave_out,
                 const std::optional<fs::path>& archive)
      : root_(fs::canonical(root)), leave_out_(std::move(leave_out)) {
    if (!archive) return;
    file_ = Open(*archive, O_WRONLY | O_CREAT | O_TRUNC);
    tar_.emplace([this, path = *archive](std::string_view bytes) { WriteAll(file_, bytes, path); },
                 TarWriter::Compression::kNone);
  }

  Snapshot Write(const std::optional<fs::path>& git_folder) && {
    AddFolder(root_, "");
    snapshot_.digest = std::exchange(digest_, {}).Finish();
    Snapshot snapshot = std::exchange(snapshot_, {});
    leave_out_ = [](const fs::path& /*path*/, const fs::path& /*name*/) { return false; };
    if (git_folder) Add(*git_folder, ".git");
    if (tar_) tar_->Finish();
    return snapshot;
  }

 private:
  void AddFolder(const fs::path& folder, const fs::path& name) {
    open_folders_.push_back(folder);
    for (const fs::path& path : ListFolder(folder)) {
      const fs::path child = name / path.filename();
      if (!leave_out_(path, child)) Add(path, child);
    }
    open_folders_.pop_back();
  }

  void Add(const fs::path& path, const fs::path& name) {
    const fs::file_status status = fs::symlink_status(path);
    if (fs::is_symlink(status)) {
      AddLink(path, name);
    } else if (fs::is_directory(status)) {
      // Folders stay out of the digest: one may exist only to hold what is left out.
      if (tar_) tar_->Add({.kind = TarEntry::Kind::kFolder, .name = name});
      AddFolder(path, name);
    } else if (fs::is_regular_file(status)) {
      AddFile(path, name);
    }
  }

  void AddLink(const fs::path& path, const fs::path& name) {
    std::error_code dangling;
    const fs::path target = fs::canonical(path, dangling);
    if (!dangling && !IsWithin(target, root_)) {
      if (std::ranges::any_of(open_folders_, [&](auto& open) { return IsWithin(open, target); })) {
        throw InputError("the link {} leads to a folder that holds it", path.native());
      }
      snapshot_.followed_links.insert(name);
      return Add(target, name);
    }
    const fs::path text =
        dangling ? fs::read_symlink(path) : target.lexically_relative(root_ / name.parent_path());
    AddToDigest(name, "link", text.native());
    if (tar_) tar_->Add({.kind = TarEntry::Kind::kLink, .name = name, .target = text});
  }

  void AddFile(const fs::path& path, const fs::path& name) {
    const TarEntry entry = TarEntryOfFile(path, name);
    if (tar_) tar_->Add(entry);
    Digest content;
    uintmax_t read = 0;
    ReadPieces(path, [&](std::string_view piece) {
      content.Add(piece);
      read += piece.size();
      if (tar_) tar_->AddContent(piece);
    });
    if (read != entry.size) throw Error("{} changed while it was read; try again", path.native());
    AddToDigest(name, entry.is_executable ? "program" : "file", content.Finish());
  }

  void AddToDigest(const fs::path& name, std::string_view kind, std::string_view content) {
    digest_.AddField(name.native());
    digest_.AddField(kind);
    digest_.AddField(content);
    snapshot_.files.emplace(name, fmt::format("{} {}", kind, content));
  }

  fs::path root_;
  SnapshotFilter leave_out_;
  Descriptor file_;
  std::optional<TarWriter> tar_;
  Digest digest_;
  Snapshot snapshot_;
  std::vector<fs::path> open_folders_;
};

}  // namespace

Snapshot TakeSnapshot(const fs::path& folder, const SnapshotFilter& leave_out,
                      const std::optional<fs::path>& archive,
                      const std::optional<fs::path>& git_folder) {
  return SnapshotWriter(folder, leave_out, archive).Write(git_folder);
}

bool IsWithin(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

void RestoreSnapshot(const fs::path& archive, const fs::path& folder) {
  fs::create_directories(folder);
  try {
    ExtractTar(archive, folder, [](const TarEntry&) {});
  } catch (const InputError& error) {
    // The user did not write the archive, so a retry can help.
    throw Error("source archive: {}", error.what());
  }

  constexpr time_t kOneDay = 86'400;
  const time_t now = std::time(nullptr);
  for (const fs::path& path : fs::recursive_directory_iterator(folder)) {
    const bool is_compiled = path.extension() == ".class" || path.extension() == ".jar";
    const timespec time{.tv_sec = is_compiled ? now - kOneDay : now, .tv_nsec = 0};
    const std::array times = {time, time};
    if (utimensat(AT_FDCWD, path.c_str(), times.data(), AT_SYMLINK_NOFOLLOW) != 0) {
      throw SystemError("set the time of", path.native());
    }
  }
}

}  // namespace hotgrid
