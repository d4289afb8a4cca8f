#include "coordinator/store/database.h"

#include <sqlite3.h>
#include <unistd.h>

#include <set>

#include "coordinator/store/store.sql.h"

namespace hotgrid {

namespace {

// `system_error` is the errno behind a failure of input or output, or 0.
std::string DescribeFailure(const SQLite::Exception& error, int system_error) {
  switch (error.getErrorCode()) {
    case SQLITE_FULL:
      return "the disk is full";
    case SQLITE_BUSY:
    case SQLITE_PROTOCOL:
      return "another program has a transaction open on it, which must end first";
    case SQLITE_READONLY:
      return "it or its folder is read-only, or it was moved; check both, or give another --store";
    case SQLITE_NOMEM:
      return "there is not enough memory";
    case SQLITE_NOTADB:
      return "it is not an SQLite database";
    case SQLITE_CANTOPEN:
    case SQLITE_PERM:
      return fmt::format(
          "it or its journal cannot be opened{}; check the path and its permissions",
          system_error == 0 ? "" : ": " + std::generic_category().message(system_error));
    case SQLITE_IOERR:
      return "its file system fails" +
             (system_error == 0 ? "" : ": " + std::generic_category().message(system_error));
    default:
      return fmt::format("{}. If another program has changed the store, restore a copy",
                         error.what());
  }
}

SQLite::Database OpenConnection(const fs::path& path, int flags) {
  try {
    return {path.native(), flags | SQLite::OPEN_NOMUTEX};
  } catch (const SQLite::Exception& error) {
    const int system_error = access(path.c_str(), R_OK) != 0 ? errno
                             : fs::is_directory(path)        ? EISDIR
                                                             : 0;
    throw DatabaseError(path, error.getErrorCode(), DescribeFailure(error, system_error));
  }
}

sqlite3_file& FileOf(SQLite::Database& connection) {
  sqlite3_file* file = nullptr;
  sqlite3_file_control(connection.getHandle(), "main", SQLITE_FCNTL_FILE_POINTER,
                       static_cast<void*>(&file));
  return *file;
}

// SQLite names each table to an authorizer as it prepares a statement, also those behind a view.
std::set<std::string> TablesReadBy(SQLite::Database& connection, const char* sql) {
  std::set<std::string> tables;
  const auto note = [](void* found, int action, const char* table, const char* /*column*/,
                       const char* /*database*/, const char* /*view*/) {
    if (action == SQLITE_READ) static_cast<std::set<std::string>*>(found)->insert(table);
    return SQLITE_OK;
  };
  sqlite3_set_authorizer(connection.getHandle(), note, &tables);
  sqlite3_stmt* statement = nullptr;
  // The caller meets any error when it prepares the statement itself.
  sqlite3_prepare_v2(connection.getHandle(), sql, -1, &statement, nullptr);
  sqlite3_finalize(statement);
  sqlite3_set_authorizer(connection.getHandle(), nullptr, nullptr);
  return tables;
}

}  // namespace

Database::Database(const fs::path& path, int open_flags)
    : path_(path), connection_(OpenConnection(path, open_flags)) {
  SetBusyTimeout(kBusyTimeout);
}

std::string Database::StartOfFile() {
  // Two pages of the largest size. SQLite fills what a short file lacks with zeros.
  constexpr int kBytes = 128 << 10;
  std::string bytes(kBytes, '\0');
  sqlite3_file& file = FileOf(connection_);
  const int result = file.pMethods->xRead(&file, bytes.data(), kBytes, 0);
  if (result != SQLITE_OK && result != SQLITE_IOERR_SHORT_READ) {
    throw SystemError("read", path_.native());
  }
  return bytes;
}

uintmax_t Database::SizeOfFile() {
  sqlite3_int64 size = 0;
  sqlite3_file& file = FileOf(connection_);
  if (file.pMethods->xFileSize(&file, &size) != SQLITE_OK)
    throw SystemError("read", path_.native());
  return size;
}

void Database::SetBusyTimeout(Duration timeout) {
  connection_.setBusyTimeout(static_cast<int>(timeout.count()));
}

InputError Database::DamageError(std::string_view finding) {
  DisableCheckpointOnClose();
  // It would be applied to the copy too.
  std::string and_journal;
  for (const char* suffix : kJournalSuffixes) {
    const std::string journal = path_.native() + suffix;
    std::error_code missing;
    if (!fs::is_empty(journal, missing) && !missing) and_journal = " and remove " + journal;
  }
  return InputError(
      "the store {} is damaged: {}. It is left as it is; restore a copy{}, or save what you can "
      "with `.clone` in the sqlite3 shell",
      path_.native(), finding, and_journal);
}

void Database::DisableCheckpointOnClose() {
  sqlite3_db_config(connection_.getHandle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
}

void Database::Check(int result) {
  if (result != SQLITE_OK) Fail(SQLite::Exception(connection_.getHandle(), result));
}

void Database::Fail(const SQLite::Exception& error) {
  if (error.getErrorCode() == SQLITE_CORRUPT) throw DamageError(error.what());
  throw DatabaseError(path_, error.getErrorCode(),
                      DescribeFailure(error, sqlite3_system_errno(connection_.getHandle())));
}

void Database::WatchReads(std::function<void(const std::string&)> watcher) {
  statements_.clear();
  read_watcher_ = std::move(watcher);
}

void Database::AnnounceReads(const char* sql) {
  if (!read_watcher_ || std::exchange(is_announcing_, true)) return;
  try {
    for (const std::string& table : TablesReadBy(connection_, sql)) read_watcher_(table);
  } catch (...) {
    is_announcing_ = false;
    throw;
  }
  is_announcing_ = false;
}

SQLite::Statement& Database::StatementFor(const char* sql) {
  if (const auto known = statements_.find(std::string_view(sql)); known != statements_.end()) {
    return known->second;
  }
  AnnounceReads(sql);
  return statements_.try_emplace(sql, connection_, sql).first->second;
}

int64_t Database::Intern(const std::string& text) {
  if (const auto known = names_.find(text); known != names_.end()) return known->second;
  const std::optional<int64_t> stored = Value<int64_t>(sql::kFindName, text);
  const int64_t id = stored ? *stored : Insert(sql::kAddName, text);
  names_.emplace(text, id);
  return id;
}

const std::string& Database::NameOf(int64_t id) {
  if (const auto known = texts_.find(id); known != texts_.end()) return known->second;
  const std::optional<std::string> text = Value<std::string>(sql::kTextOfName, id);
  if (!text) throw DamageError("it lacks the name of a method or a test");
  return texts_[id] = *text;
}

}  // namespace hotgrid
