#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "common/duration.h"
#include "common/error.h"
#include "common/files.h"

namespace hotgrid {

class Database;
class WriterLock;

// A write failed for a reason that may pass, such as a full disk. The store is unchanged.
class CannotStore : public Error {
 public:
  using Error::Error;
};

// One SQLite file that holds an experiment. The other headers of store/ read and write its parts.
// Not thread-safe.
//
// Opening throws InputError, and does not change the file, if it is not a store, is damaged or has
// a newer format.
class Store {
 public:
  // SQL scripts that change the tables: the first from format 1 to 2, and so on. Tests pass their
  // own.
  using Migrations = std::span<const char* const>;
  static Migrations AllMigrations();

  // Opens a snapshot: what a run commits later is not seen. A store of an older format is read
  // through a temporary copy. In a large store, damage is found only when that part is read.
  static Store OpenToRead(const fs::path& path, Migrations migrations = AllMigrations());
  // Creates the store if it does not exist. Backs up and migrates a store of an older format.
  // Throws Error if another process, on any host, has it open to write.
  static Store OpenToWrite(const fs::path& path, Migrations migrations = AllMigrations());

  // Whether the path is a store, or one of the files and folders that a store keeps beside it.
  static bool IsStoreFile(const fs::path& path);

  Store(Store&&) noexcept;
  ~Store();

  const fs::path& path() const { return path_; }
  // Random. A store keeps it when it is moved, and a copy gets its own.
  const std::string& id() const { return id_; }
  // Whether some process has it open to write.
  bool IsBeingWritten() const;

  // The folder beside the store that has its lock, the embedded worker's state, and the archives of
  // sources during a run.
  fs::path RunFolder() const;
  fs::path WorkerFolder() const { return RunFolder() / id_; }
  fs::path SourcesFolder() const { return RunFolder() / "sources"; }
  // The folder beside the store for `keep_recordings`.
  fs::path RecordingsFolder() const;

  // Commits all that `changes` does, durably, or none of it if it throws. A nested transaction is
  // part of the outer one. Throws CannotStore if the disk fails, and as RequireInPlace does.
  void Transaction(const std::function<void()>& changes);
  // The same, but it computes the checksums once at its end, and not with each row. That is faster
  // for many rows. Use it only right after OpenToWrite has checked the store.
  void BulkTransaction(const std::function<void()>& changes);

  // Throws Error if the store was deleted, moved or overwritten since OpenToWrite.
  void RequireInPlace() const;
  // A file that was overwritten looks damaged to a connection that is still open. So if `work`
  // fails with an InputError, this throws as RequireInPlace does, and only otherwise that error.
  void ReportingReplacement(const std::function<void()>& work) const;

  // Call it when a command has failed. If OpenToWrite created the store and it still has no cell,
  // this removes it with its folders, so that later commands do not pick an empty store.
  void DiscardIfNewAndEmpty() &&;

  // Only store/ may use it.
  Database& db() const { return *db_; }

 private:
  explicit Store(const fs::path& path);

  enum class DamageCheck { kNone, kWhenRead, kFull };

  enum class Access { kRead, kWrite };

  // Returns the version of the file's format, or 0 if the file is empty.
  size_t Connect(Access access, Migrations migrations, DamageCheck check);
  size_t ReadVersion(size_t newest, DamageCheck check);
  fs::path BackUp(size_t version);
  void Migrate(Migrations migrations, size_t version);
  // Switches to a migrated temporary copy. The store's own file is not changed.
  void UseMigratedCopy(Migrations migrations, size_t version);
  void CreateFiles();
  void StartWriting();
  // Sets the id, and records that it belongs to this file.
  void ClaimId();
  void FinishWriting();
  // A transaction without the checks and marks that need the newest format.
  void Commit(const std::function<void()>& changes);
  // Moves the log into the file, so that the file alone is the whole store. Returns false if a
  // reader or the disk prevents that for now.
  bool Checkpoint(Duration timeout);
  // What has happened to the store since OpenToWrite, or "" if it is in place.
  std::string Displacement() const;

  fs::path path_;
  std::string id_;
  std::unique_ptr<WriterLock> lock_;
  std::unique_ptr<Database> db_;
  // A writer's file, and the mark of the last commit that is known to be in it and not just in its
  // log.
  uint64_t inode_ = 0;
  std::string base_commit_;
  bool is_new_ = false;
  bool in_transaction_ = false;
};

}  // namespace hotgrid
