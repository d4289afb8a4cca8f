#include "coordinator/store/store.h"

#include <fcntl.h>
#include <spdlog/spdlog.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "common/digest.h"
#include "common/error.h"
#include "common/private_files.h"
#include "coordinator/store/checksums.h"
#include "coordinator/store/damage.h"
#include "coordinator/store/database.h"
#include "coordinator/store/file_modes.h"
#include "coordinator/store/format.h"
#include "coordinator/store/identity.h"
#include "coordinator/store/reading.h"
#include "coordinator/store/store.sql.h"
#include "coordinator/store/writer_lock.h"

namespace hotgrid {
namespace {

// As format.sql stamps it.
constexpr int64_t kApplicationId = 1752134759;

// Checking a larger store would make `status` slow.
constexpr uintmax_t kMaxBytesThatReadersCheck = 64 << 20;

constexpr size_t kFirstFormatWithChecksums = 2;

constexpr Duration kShortBusyTimeout(1000);

// For a step that SQLite may refuse without harm.
void TryScript(Database& db, const char* sql) {
  try {
    db.RunScript(sql);
  } catch (const Error& error) {
    spdlog::debug("{}", error.what());
  }
}

}  // namespace

// Every name of one file must lead to one lock.
Store::Store(const fs::path& path) : path_(fs::weakly_canonical(fs::absolute(path))) {}

Store::Store(Store&&) noexcept = default;

Store::~Store() {
  if (db_ && inode_ != 0) FinishWriting();
}

// The journal can be changed only while nobody is reading.
void Store::StartWriting() {
  db_->RunScript(sql::kStartWriting);
  const char* use_journal =
      IsOnLocalDisk(path_) ? sql::kUseWriteAheadLog : sql::kUseRollbackJournal;
  for (const Duration timeout : {kShortBusyTimeout, Database::kBusyTimeout}) {
    try {
      db_->SetBusyTimeout(timeout);
      db_->RunScript(use_journal);
      const auto [last, base] = db_->Rows<std::string, std::string>(sql::kCommitMarks).at(0);
      base_commit_ = Checkpoint({}) ? last : base;
      return;
    } catch (const DatabaseError& error) {
      if (error.code() != SQLITE_BUSY) throw;
      if (timeout == kShortBusyTimeout)
        spdlog::info("waiting for a reader of {} to finish", path_.native());
    }
  }
  throw Error("another program has a transaction open on {}; end it, and try again",
              path_.native());
}

void Store::ClaimId() {
  const StoreIdentity identity = FindIdentity(*db_, path_);
  id_ = identity.id;
  if (identity.is_recorded) return;

  // The embedded worker's state may have finished repeats, so it follows a file that was moved.
  const fs::path left = fs::path(identity.last_path.native() + ".run") / id_;
  std::error_code error;
  if (!identity.last_path.empty() && fs::exists(left, error) && !fs::exists(WorkerFolder())) {
    fs::rename(left, WorkerFolder(), error);
    if (error) {
      throw Error("{} was moved without its worker's state; move {} into {}, or remove it",
                  path_.native(), left.native(), RunFolder().native());
    }
  }
  Transaction([&] { RecordIdentity(*db_, path_, identity); });
}

void Store::FinishWriting() {
  try {
    // The file, or the name of its log, may now be another store's.
    if (!Displacement().empty()) return db_->DisableCheckpointOnClose();
    if (!Checkpoint(kShortBusyTimeout)) {
      spdlog::warn(
          "a reader or a full disk keeps the last changes in {0}-wal; copy it along with {0}",
          path_.native());
    }
    db_->SetBusyTimeout({});
    TryScript(*db_, sql::kUseRollbackJournal);
  } catch (const std::exception& error) {
    spdlog::warn("{0}-wal still belongs to {0}: {1}", path_.native(), error.what());
  }
}

bool Store::Checkpoint(Duration timeout) {
  bool is_whole = false;
  db_->SetBusyTimeout(timeout);
  try {
    const auto [was_held_up, logged, moved] = db_->Rows<bool, int, int>(sql::kCheckpoint).at(0);
    is_whole = !was_held_up || (logged >= 0 && moved == logged);
  } catch (const DatabaseError& error) {
    spdlog::debug("{}", error.what());
  }
  db_->SetBusyTimeout(Database::kBusyTimeout);
  return is_whole;
}

size_t Store::Connect(Access access, Migrations migrations, DamageCheck check) {
  // SQLite would take this for a new database, and delete the log.
  std::error_code missing;
  if (fs::is_empty(path_, missing) && fs::exists(path_.native() + "-wal")) {
    throw InputError("the store {0} is damaged: it is empty, though {0}-wal is there",
                     path_.native());
  }
  try {
    db_ = access == Access::kRead ? ConnectToRead(path_)
                                  : std::make_unique<Database>(path_, SQLite::OPEN_READWRITE);
    db_->RunScript(sql::kBeginReading);
    const size_t version = ReadVersion(migrations.size() + 1, check);
    db_->RunScript(sql::kCommit);
    return version;
  } catch (const DatabaseError& error) {
    if (error.code() == SQLITE_BUSY) throw;
    if (db_) db_->DisableCheckpointOnClose();
    if (error.code() == SQLITE_NOTADB) {
      throw InputError("{} is not a store, or its start is damaged: {}", path_.native(),
                       error.cause());
    }
    throw InputError("cannot open the store {}: {}", path_.native(), error.cause());
  }
}

size_t Store::ReadVersion(size_t newest, DamageCheck check) {
  const auto [application, version, tables] =
      db_->Rows<int64_t, int64_t, int64_t>(sql::kFileIdentity).at(0);
  if (application == 0 && version == 0 && tables == 0) return 0;
  if (application != kApplicationId) {
    throw InputError("{} is an SQLite database, but not a hotgrid store", path_.native());
  }
  if (version < 1) throw db_->DamageError("it has no format version");
  if (std::cmp_greater(version, newest)) {
    db_->DisableCheckpointOnClose();
    throw InputError("{} has format version {}, and this hotgrid knows {}; use a newer hotgrid",
                     path_.native(), version, newest);
  }
  if (check == DamageCheck::kFull) {
    CheckPages(*db_);
    if (std::cmp_equal(version, newest)) CheckContent(*db_);
  }
  if (std::cmp_less(version, kFirstFormatWithChecksums)) return version;
  // A migration computes the checksums anew, which would hide any damage.
  if (check == DamageCheck::kFull || std::cmp_less(version, newest)) {
    VerifyChecksums(*db_);
  } else if (check == DamageCheck::kWhenRead) {
    VerifyTablesWhenRead(*db_);
  }
  return version;
}

fs::path Store::BackUp(size_t version) {
  const std::string name = fmt::format("{}.format-{}", path_.native(), version);
  fs::path backup = name;
  for (int number = 2; fs::exists(backup); ++number) backup = fmt::format("{}.{}", name, number);

  const fs::path unfinished = RunFolder() / "backup";
  fs::remove(unfinished);
  OpenPrivately(unfinished);
  try {
    db_->Execute(sql::kCopyStoreTo, unfinished.native());
  } catch (const DatabaseError& error) {
    fs::remove(unfinished);
    throw Error("cannot back up {} before its migration: {}", path_.native(), error.cause());
  }
  if (fsync(Open(unfinished, O_RDONLY).get()) != 0) throw SystemError("write", backup.native());
  fs::rename(unfinished, backup);
  SyncFolder(backup.parent_path());
  return backup;
}

void Store::Migrate(Migrations migrations, size_t version) {
  Commit([&] {
    MigrateFormat(*db_, migrations.subspan(version - 1), migrations.size() + 1);
    CheckContent(*db_);
    CheckReferences(*db_);
  });
}

void Store::UseMigratedCopy(Migrations migrations, size_t version) {
  // The copy's file is removed with the folder, and stays readable while the connection is open.
  const TemporaryFolder folder;
  const fs::path copy = folder.path() / path_.filename();
  try {
    db_->Execute(sql::kCopyStoreTo, copy.native());
  } catch (const DatabaseError& error) {
    throw Error("cannot copy {} to {} for its migration: {}", path_.native(), copy.native(),
                error.cause());
  }
  db_->DisableCheckpointOnClose();
  db_ = std::make_unique<Database>(copy, SQLite::OPEN_READWRITE);
  db_->SetReportedPath(path_);
  Migrate(migrations, version);
}

Store Store::OpenToRead(const fs::path& path, Migrations migrations) {
  if (!fs::exists(path)) throw InputError("there is no store {}", path.native());
  Store store(path);
  std::error_code no_file;
  const bool is_small = fs::file_size(path, no_file) <= kMaxBytesThatReadersCheck;
  const size_t version = store.Connect(Access::kRead, migrations,
                                       is_small ? DamageCheck::kFull : DamageCheck::kWhenRead);
  if (version == 0) throw InputError("the store {} is empty", path.native());
  if (version <= migrations.size()) store.UseMigratedCopy(migrations, version);
  store.db_->RunScript(sql::kReadOnly);
  store.db_->RunScript(sql::kBeginReading);
  store.id_ = FindIdentity(*store.db_, store.path_).id;
  return store;
}

void Store::CreateFiles() {
  const auto require = [&](bool succeeded, int code) {
    if (succeeded) return;
    throw InputError("cannot write the store {}: {}", path_.native(),
                     std::generic_category().message(code));
  };
  const int writable = access(path_.c_str(), W_OK);
  require(writable == 0 || errno == ENOENT, errno);
  std::error_code failure;
  if (fs::create_directories(RunFolder(), failure)) chmod(RunFolder().c_str(), S_IRWXU);
  require(!failure, failure.value());

  lock_ = std::make_unique<WriterLock>(path_);
  if (fs::exists(path_)) return;
  // These are of a store that was deleted.
  for (const char* suffix : kDatabaseSuffixes) fs::remove(path_.native() + suffix);
  // A store has the values of `env`. SQLite gives its journals the same permissions.
  OpenPrivately(path_);
}

Store Store::OpenToWrite(const fs::path& path, Migrations migrations) {
  Store store(path);
  store.is_new_ = !fs::exists(path) && !fs::is_symlink(path);
  // A file that is not a store, or is damaged, is refused before we create anything beside it.
  const size_t found =
      fs::exists(store.path_) ? store.Connect(Access::kRead, migrations, DamageCheck::kFull) : 0;
  // Only the newest format can be checked in full.
  if (found != 0 && found <= migrations.size()) store.UseMigratedCopy(migrations, found);
  store.db_.reset();

  store.CreateFiles();
  RestrictStoreToOwner(store.path_);
  const size_t version = store.Connect(Access::kWrite, migrations, DamageCheck::kNone);
  const size_t newest = migrations.size() + 1;
  if (version == 0) {
    store.Commit([&] {
      CreateFormat(*store.db_, newest);
      store.db_->Execute(sql::kAddExperiment, RandomId());
      RecomputeChecksums(*store.db_);
    });
  } else if (version < newest) {
    const fs::path backup = store.BackUp(version);
    spdlog::info("migrating {} from format {} to {}; its backup is {}", path.native(), version,
                 newest, backup.native());
    store.Migrate(migrations, version);
  }
  store.inode_ = InodeOf(store.path_).value_or(0);
  store.StartWriting();
  MaintainChecksums(*store.db_);
  store.ClaimId();
  return store;
}

void Store::DiscardIfNewAndEmpty() && {
  if (!is_new_ || !Displacement().empty() || db_->Value<bool>(sql::kHasCells).value()) return;
  db_.reset();
  RemoveTree(WorkerFolder());
  RemoveTree(SourcesFolder());
  fs::remove(path_);
  fs::remove(WriterLock::PathFor(path_));
  // NFS keeps a removed file in its folder while it is open.
  lock_.reset();
  // The folder stays if it has the worker's state of an earlier store.
  std::error_code not_empty;
  fs::remove(RunFolder(), not_empty);
}

bool Store::IsStoreFile(const fs::path& path) {
  const std::string_view name = path.native();
  const auto follows_store = [&](std::string_view suffix) {
    return name.ends_with(suffix) && IsStore(name.substr(0, name.size() - suffix.size()));
  };
  return std::ranges::any_of(kDatabaseSuffixes, follows_store) ||
         std::ranges::any_of(std::array{".run", ".recordings", ".calibration"}, follows_store);
}

bool Store::IsBeingWritten() const {
  return WriterLock::StateOf(path_) != WriterLock::State::kFree;
}

fs::path Store::RunFolder() const { return path_.native() + ".run"; }

fs::path Store::RecordingsFolder() const { return path_.native() + ".recordings"; }

std::string Store::Displacement() const {
  const std::optional<ino_t> inode = InodeOf(path_);
  if (!inode) return "was deleted or moved";
  if (*inode != inode_ || db_->StartOfFile().find(base_commit_) == std::string::npos) {
    return "was replaced";
  }
  return lock_->IsOurs() ? "" : "lost its lock, which was removed or taken by another host,";
}

void Store::RequireInPlace() const {
  const std::string displacement = Displacement();
  if (displacement.empty()) return;
  throw Error(
      "the store {} {} while this command was writing it. Nothing more is stored; run the command "
      "again on the store that you mean to keep",
      path_.native(), displacement);
}

void Store::ReportingReplacement(const std::function<void()>& work) const {
  try {
    work();
  } catch (const InputError&) {
    RequireInPlace();
    throw;
  }
}

void Store::Transaction(const std::function<void()>& changes) {
  if (in_transaction_) return changes();
  RequireInPlace();
  std::string mark;
  Commit([&] {
    const std::optional<int64_t> before = db_->Value<int64_t>(sql::kTotalChanges);
    changes();
    if (db_->Value<int64_t>(sql::kTotalChanges) == before) return;
    mark = RandomId();
    db_->Execute(sql::kMarkCommit, mark, base_commit_);
  });
  if (mark.empty()) return;
  // The caller may now tell a worker to delete a result, so it must be in the file that users see.
  RequireInPlace();
  if (Checkpoint({})) base_commit_ = mark;
}

void Store::BulkTransaction(const std::function<void()>& changes) {
  Transaction([&] {
    StopMaintainingChecksums(*db_);
    changes();
    RecomputeChecksums(*db_);
    MaintainChecksums(*db_);
  });
}

void Store::Commit(const std::function<void()>& changes) {
  try {
    in_transaction_ = true;
    db_->RunScript(sql::kBeginWriting);
    changes();
    db_->RunScript(sql::kCommit);
    in_transaction_ = false;
  } catch (...) {
    in_transaction_ = false;
    // After some errors, such as a full disk, SQLite has already rolled back.
    TryScript(*db_, sql::kRollback);
    db_->ClearNameCache();
    try {
      throw;
    } catch (const DatabaseError& error) {
      const std::string message =
          fmt::format("cannot write to {}: {}", path_.native(), error.cause());
      const int code = error.code();
      if (code == SQLITE_FULL || code == SQLITE_IOERR || code == SQLITE_BUSY) {
        throw CannotStore("{}", message);
      }
      throw Error("{}", message);
    }
  }
}

}  // namespace hotgrid
