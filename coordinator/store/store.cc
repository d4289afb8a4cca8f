#include "coordinator/store/store.h"

#include <spdlog/spdlog.h>
#include <sqlite3.h>

#include "common/digest.h"
#include "common/error.h"
#include "coordinator/store/database.h"
#include "coordinator/store/schema.sql.h"
#include "coordinator/store/store.sql.h"
#include "coordinator/store/views.sql.h"

namespace hotgrid {
namespace {

// As store.sql stamps them.
constexpr int64_t kApplicationId = 1752134759;
constexpr int64_t kFormatVersion = 1;

// For a step that SQLite may refuse without harm.
void TryScript(Database& db, const char* sql) {
  try {
    db.RunScript(sql);
  } catch (const SQLite::Exception& error) {
    spdlog::debug("SQLite: {}", error.what());
  }
}

}  // namespace

// Every name of one file must lead to one lock.
Store::Store(const fs::path& path) : path_(fs::weakly_canonical(fs::absolute(path))) {}

Store::Store(Store&&) noexcept = default;

Store::~Store() {
  if (db_ && lock_) TryScript(*db_, sql::kFinishWriting);
}

bool Store::Connect() {
  try {
    // Even a reader may have to roll back what a killed writer left. SQLite falls back to
    // read-only where the file is protected.
    db_ = std::make_unique<Database>(path_, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
    const auto [application, version, tables] =
        db_->Rows<int64_t, int64_t, int64_t>(sql::kIdentify).at(0);
    if (application == 0 && version == 0 && tables == 0) return true;
    if (application != kApplicationId) {
      throw InputError("{} is an SQLite database, but not a hotgrid store", path_.native());
    }
    if (version != kFormatVersion) {
      throw InputError("{} has format version {}, and this hotgrid knows {}; use a newer hotgrid",
                       path_.native(), version, kFormatVersion);
    }
    id_ = db_->Value<std::string>(sql::kExperimentId).value_or("");
    return false;
  } catch (const SQLite::Exception& error) {
    if (error.getErrorCode() == SQLITE_BUSY) throw Error("{}: {}", path_.native(), error.what());
    throw InputError("cannot open the store {}: {}", path_.native(), error.what());
  }
}

Store Store::OpenToRead(const fs::path& path) {
  if (!fs::exists(path)) throw InputError("there is no store {}", path.native());
  Store store(path);
  if (store.Connect()) throw InputError("the store {} is empty", path.native());
  store.db_->RunScript(sql::kReadOnly);
  store.db_->RunScript(sql::kBeginReading);
  return store;
}

Store Store::OpenToWrite(const fs::path& path) {
  Store store(path);
  // What is not ours is refused before anything appears beside it.
  if (fs::exists(store.path_)) store.Connect();
  store.db_.reset();

  fs::create_directories(store.RunFolder());
  std::optional<FileLock> lock = FileLock::TryTake(store.RunFolder() / "lock");
  if (!lock) {
    throw Error("another hotgrid is writing to {}; `hotgrid status` shows its progress",
                path.native());
  }
  const bool is_new = store.Connect();
  store.lock_ = std::move(lock);
  if (is_new) {
    store.id_ = RandomId();
    store.Transaction([&] {
      for (const char* script : {sql::kTables, sql::kViews, sql::kStamp}) {
        store.db_->RunScript(script);
      }
      store.db_->Execute(sql::kAddExperiment, store.id_);
    });
  }
  store.db_->RunScript(sql::kStartWriting);
  return store;
}

void Store::Discard() && {
  db_.reset();
  fs::remove(path_);
  fs::remove(RunFolder() / "lock");
  // Stays if a worker's state is in it.
  std::error_code not_empty;
  fs::remove(RunFolder(), not_empty);
}

bool Store::IsPartOfOne(const fs::path& path) {
  for (const std::string_view suffix : {"", "-wal", "-shm", "-journal", ".run", ".recordings"}) {
    std::string_view name = path.native();
    if (!name.ends_with(suffix)) continue;
    name.remove_suffix(suffix.size());
    std::error_code ignored;
    if (fs::exists(fmt::format("{}.run/lock", name), ignored)) return true;
  }
  return false;
}

bool Store::IsBeingWritten() const { return FileLock::IsHeld(RunFolder() / "lock"); }

fs::path Store::RunFolder() const { return path_.native() + ".run"; }

fs::path Store::RecordingsFolder() const { return path_.native() + ".recordings"; }

void Store::Transaction(const std::function<void()>& changes) {
  if (in_transaction_) return changes();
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
    db_->ForgetNames();
    try {
      throw;
    } catch (const SQLite::Exception& error) {
      throw Error("cannot write to {}: {}", path_.native(), error.what());
    }
  }
}

}  // namespace hotgrid
