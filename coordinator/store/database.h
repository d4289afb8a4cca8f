#pragma once

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "common/duration.h"
#include "common/error.h"
#include "common/files.h"

namespace hotgrid {

// Bytes to bind as a BLOB. A plain string is bound as TEXT.
struct Blob {
  std::string_view bytes;
};

// SQLite keeps what is not yet, or no longer, in a database's file under its name with one of
// these.
inline constexpr std::array kJournalSuffixes = {"-wal", "-journal"};
// All files of a database: itself, its journals, and the index of its log.
inline constexpr std::array kDatabaseSuffixes = {"", "-wal", "-journal", "-shm"};

// SQLite has failed, for a reason other than damage.
class DatabaseError : public Error {
 public:
  DatabaseError(const fs::path& path, int code, std::string cause)
      : Error("cannot use the store {}: {}", path.native(), cause),
        code_(code),
        cause_(std::move(cause)) {}

  // SQLite's primary result code.
  int code() const { return code_; }
  // In a user's words, without the path.
  const std::string& cause() const { return cause_; }

 private:
  int code_;
  std::string cause_;
};

// A connection that runs the statements of our .sql files, and prepares each once. Arguments are
// bound in order to ?1, ?2 and so on; an empty optional is NULL. A statement that fails throws
// DatabaseError or DamageError. Not thread-safe. Only store/ includes this header.
class Database {
 public:
  // The default time that a statement waits for another process's transaction.
  static constexpr Duration kBusyTimeout = std::chrono::minutes(1);

  Database(const fs::path& path, int open_flags);

  const fs::path& path() const { return path_; }

  void SetBusyTimeout(Duration timeout);

  // These two look at the open file itself, past SQLite's cache and journal. Opening the file once
  // more would not do: closing it drops the locks of this process.
  std::string StartOfFile();
  uintmax_t SizeOfFile();

  // Sets the path that errors name. A temporary copy uses it to name the original.
  void SetReportedPath(const fs::path& original) { path_ = original; }

  // Throws as a statement does, unless a direct call of SQLite has returned SQLITE_OK.
  void Check(int result);

  // Returns the error to throw for a damaged store, and calls DisableCheckpointOnClose.
  InputError DamageError(std::string_view finding);
  // Closing will leave the files as they are, and not move the write-ahead log into the database.
  void DisableCheckpointOnClose();

  // Returns `decode(bytes)`. If that throws Error, reports `what` as damaged.
  auto Decode(const auto& decode, const std::string& bytes, std::string_view what) {
    try {
      return decode(bytes);
    } catch (const Error& error) {
      throw DamageError(fmt::format("{} cannot be read: {}", what, error.what()));
    }
  }

  // From now on, calls `watcher` with each table that a statement reads, before that statement
  // first runs. The watcher may run statements, and is not called for those.
  void WatchReads(std::function<void(const std::string&)> watcher);
  // Calls the watcher for a statement that is prepared outside this class.
  void AnnounceReads(const char* sql);

  // Runs any number of statements, without arguments.
  void RunScript(const char* sql) {
    Translating([&] { connection_.exec(sql); });
  }

  // For what the rest of this class cannot do, such as defining a function.
  SQLite::Database& connection() { return connection_; }

  // Returns how many rows it changed.
  template <typename... Args>
  int Execute(const char* sql, const Args&... args) {
    return Translating([&] { return Prepare(sql, args...).exec(); });
  }

  // Returns the id of the new row.
  template <typename... Args>
  int64_t Insert(const char* sql, const Args&... args) {
    Execute(sql, args...);
    return connection_.getLastInsertRowid();
  }

  // A NULL reads as 0 or "", unless the column's type is an optional.
  template <typename... Columns, typename... Args>
  std::vector<std::tuple<Columns...>> Rows(const char* sql, const Args&... args) {
    std::vector<std::tuple<Columns...>> rows;
    SQLite::Statement& statement = Prepare(sql, args...);
    while (Step(statement)) ReadRow(statement, rows.emplace_back());
    return rows;
  }

  // Calls `visit` for each row. Use it if the rows may not fit into memory together.
  template <typename... Columns>
  void ForEachRow(const char* sql, const auto& visit) {
    SQLite::Statement& statement = Prepare(sql);
    while (Step(statement)) {
      std::tuple<Columns...> row;
      ReadRow(statement, row);
      std::apply(visit, row);
    }
  }

  // The first column of every row.
  template <typename Column, typename... Args>
  std::vector<Column> Values(const char* sql, const Args&... args) {
    std::vector<Column> values;
    for (auto& [value] : Rows<Column>(sql, args...)) values.push_back(std::move(value));
    return values;
  }

  // The first column of the first row, unless there is none or it is NULL.
  template <typename Column, typename... Args>
  std::optional<Column> Value(const char* sql, const Args&... args) {
    auto values = Values<std::optional<Column>>(sql, args...);
    return values.empty() ? std::nullopt : std::move(values.front());
  }

  // Returns the id of `text` in the table of names, and adds it if it is new.
  int64_t Intern(const std::string& text);
  // Returns the text that has this id in the table of names.
  const std::string& NameOf(int64_t id);
  // Call it after a rollback, which may have removed names.
  void ClearNameCache() {
    names_.clear();
    texts_.clear();
  }

 private:
  // Returns `call()`, and turns SQLite's exceptions into ours.
  template <typename Call>
  std::invoke_result_t<Call> Translating(const Call& call) {
    try {
      return call();
    } catch (const SQLite::Exception& error) {
      Fail(error);
    }
  }
  [[noreturn]] void Fail(const SQLite::Exception& error);

  bool Step(SQLite::Statement& statement) {
    return Translating([&] { return statement.executeStep(); });
  }

  static void ReadRow(SQLite::Statement& statement, auto& row) {
    int index = 0;
    std::apply([&](auto&... columns) { (Read(statement.getColumn(index++), columns), ...); }, row);
  }

  SQLite::Statement& StatementFor(const char* sql);

  template <typename... Args>
  SQLite::Statement& Prepare(const char* sql, const Args&... args) {
    return Translating([&]() -> SQLite::Statement& {
      SQLite::Statement& statement = StatementFor(sql);
      statement.tryReset();
      [[maybe_unused]] int index = 0;
      (Bind(statement, ++index, args), ...);
      return statement;
    });
  }

  template <typename T>
  static void Bind(SQLite::Statement& statement, int index, const T& value) {
    if constexpr (std::is_same_v<T, Blob>) {
      // A null pointer would be NULL, not an empty BLOB.
      statement.bind(index, value.bytes.empty() ? "" : value.bytes.data(),
                     static_cast<int>(value.bytes.size()));
    } else if constexpr (std::is_integral_v<T>) {
      statement.bind(index, static_cast<int64_t>(value));
    } else if constexpr (requires { value.has_value(); }) {
      value ? Bind(statement, index, *value) : statement.bind(index);
    } else {
      statement.bind(index, value);
    }
  }

  template <typename T>
  static void Read(const SQLite::Column& column, T& value) {
    if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(column.getInt64());
    } else if constexpr (std::is_floating_point_v<T>) {
      value = column.getDouble();
    } else if constexpr (requires { value.has_value(); }) {
      if (!column.isNull()) Read(column, value.emplace());
    } else {
      value = column.getString();
    }
  }

  fs::path path_;
  SQLite::Database connection_;
  std::map<std::string, SQLite::Statement, std::less<>> statements_;
  std::function<void(const std::string&)> read_watcher_;
  bool is_announcing_ = false;
  std::unordered_map<std::string, int64_t> names_;
  std::unordered_map<int64_t, std::string> texts_;
};

// Reads a protobuf message that the store holds as a BLOB.
template <typename Message>
Message ParseStored(const std::string& bytes) {
  Message message;
  if (!message.ParseFromString(bytes)) {
    throw InputError("the store is damaged: a {} in it cannot be read. Restore a copy",
                     message.GetTypeName());
  }
  return message;
}

}  // namespace hotgrid
