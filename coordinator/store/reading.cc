#include "coordinator/store/reading.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <map>
#include <thread>

#include "common/digest.h"
#include "coordinator/store/database.h"
#include "coordinator/store/store.sql.h"
#include "coordinator/store/writer_lock.h"

namespace hotgrid {
namespace {

// The journals that have content, by their suffixes.
using Journals = std::map<std::string_view, std::string>;

Journals ReadJournals(const fs::path& store) {
  Journals journals;
  for (const char* suffix : kJournalSuffixes) {
    const std::string path = store.native() + suffix;
    if (access(path.c_str(), R_OK) != 0 && errno == EACCES) throw SystemError("read", path);
    std::string content = TryReadFile(path).value_or("");
    // SQLite never applies a rollback journal whose header is still zero, so later commits may have
    // passed it by.
    if (suffix == std::string_view("-journal") && content.starts_with('\0')) continue;
    if (!content.empty()) journals[suffix] = std::move(content);
  }
  return journals;
}

// Copies the store and its journals as they were at one moment, which is what a power cut would
// leave. It takes no lock: it tries until a second reading finds the same bytes.
Journals CopyAtOneMoment(const fs::path& store, const fs::path& copy) {
  const auto deadline = std::chrono::steady_clock::now() + Database::kBusyTimeout;
  while (std::chrono::steady_clock::now() < deadline) {
    Digest digest;
    const Descriptor file = Open(copy, O_WRONLY | O_CREAT | O_TRUNC);
    ReadPieces(store, [&](std::string_view piece) {
      digest.Add(piece);
      WriteAll(file, piece, copy);
    });
    Journals journals = ReadJournals(store);
    if (ReadJournals(store) == journals && DigestOfFile(store) == digest.Finish()) {
      for (const auto& [suffix, content] : journals) {
        WriteFile(copy.native() + std::string(suffix), content);
      }
      return journals;
    }
    std::this_thread::sleep_for(Duration(20));
  }
  throw Error("{} keeps changing while it is copied for reading; try again when the run is quieter",
              store.native());
}

// SQLite applies a journal to whichever file has its name. `start` is the start of that file as it
// was before, and `db` has the journal applied.
bool JournalBelongs(std::string_view suffix, const std::string& start, Database& db) {
  const bool is_log = suffix == "-wal";
  // This byte of the header is 2 for as long as a file has a write-ahead log.
  constexpr size_t kWriteVersion = 18;
  if (is_log && (start.size() <= kWriteVersion || start[kWriteVersion] != 2)) return false;
  if (!db.Value<bool>(sql::kHasCommitMarks).value()) return true;
  for (const auto& [last, base] : db.Rows<std::string, std::string>(sql::kCommitMarks)) {
    // A log leads from its base to its last commit, and a rollback journal back to the last one.
    if (start.find(is_log ? base : last) == std::string::npos) return false;
  }
  return true;
}

std::unique_ptr<Database> ConnectToCopy(const fs::path& store) {
  // The copy is removed with the folder, and stays readable while the connection is open.
  const TemporaryFolder folder;
  const fs::path copy = folder.path() / "copy.db";
  const Journals journals = CopyAtOneMoment(store, copy);
  auto db = std::make_unique<Database>(copy, SQLite::OPEN_READWRITE);
  db->SetReportedPath(store);
  const std::string start = db->StartOfFile();
  for (const auto& [suffix, content] : journals) {
    if (JournalBelongs(suffix, start, *db)) continue;
    throw InputError(
        "{0}{1} belongs to another version of {0}, and both are left as they are. If you have "
        "restored the store from a backup, remove {0}{1}",
        store.native(), suffix);
  }
  db->RunScript(sql::kUseRollbackJournal);
  return db;
}

bool CanReadInPlace(const fs::path& store) {
  if (!IsOnLocalDisk(store)) return false;
  switch (WriterLock::StateOf(store)) {
    case WriterLock::State::kLocked:
      return true;
    case WriterLock::State::kHeldUnseen:
      return false;
    case WriterLock::State::kFree:
      break;
  }
  return ReadJournals(store).empty();
}

}  // namespace

bool IsOnLocalDisk(const fs::path& file) {
  constexpr uint32_t kZfs = 0x2fc12fc1;
  constexpr uint32_t kBcachefs = 0xca451a4e;
  constexpr std::array<uint32_t, 8> kLocalTypes = {EXT4_SUPER_MAGIC,
                                                   XFS_SUPER_MAGIC,
                                                   BTRFS_SUPER_MAGIC,
                                                   F2FS_SUPER_MAGIC,
                                                   TMPFS_MAGIC,
                                                   OVERLAYFS_SUPER_MAGIC,
                                                   kZfs,
                                                   kBcachefs};
  struct statfs system{};
  return statfs(file.c_str(), &system) == 0 &&
         std::ranges::count(kLocalTypes, static_cast<uint32_t>(system.f_type)) > 0;
}

std::unique_ptr<Database> ConnectToRead(const fs::path& store) {
  // SQLite falls back to read-only where the file is protected, and refuses what is no file.
  if (!fs::is_regular_file(store) || CanReadInPlace(store)) {
    return std::make_unique<Database>(store, SQLite::OPEN_READWRITE);
  }
  return ConnectToCopy(store);
}

}  // namespace hotgrid
