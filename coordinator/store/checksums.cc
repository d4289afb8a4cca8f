#include "coordinator/store/checksums.h"

#include <endian.h>
#include <fmt/format.h>
#include <sqlite3.h>
#include <zlib.h>

#include <bit>
#include <set>
#include <span>

#include "common/text.h"
#include "coordinator/store/checksums.sql.h"
#include "coordinator/store/database.h"
#include "coordinator/store/format.h"

namespace hotgrid {
namespace {

void AppendWord(uint64_t word, std::string& bytes) {
  const uint64_t little_endian = htole64(word);
  bytes.append(reinterpret_cast<const char*>(&little_endian), sizeof little_endian);
}

// These bytes are part of the store's format.
void AppendValue(sqlite3_value* value, std::string& bytes) {
  const int type = sqlite3_value_type(value);
  bytes += static_cast<char>(type);
  if (type == SQLITE_INTEGER) {
    AppendWord(sqlite3_value_int64(value), bytes);
  } else if (type == SQLITE_FLOAT) {
    // SQLite stores -0.0 as 0.0, which is what the addition makes of it.
    AppendWord(std::bit_cast<uint64_t>(sqlite3_value_double(value) + 0.0), bytes);
  } else if (type != SQLITE_NULL) {
    const auto* content = static_cast<const char*>(sqlite3_value_blob(value));
    const int size = sqlite3_value_bytes(value);
    AppendWord(size, bytes);
    bytes.append(content, content + size);
  }
}

void RowChecksum(sqlite3_context* context, int count, sqlite3_value** values) {
  thread_local std::string bytes;
  bytes.clear();
  for (sqlite3_value* value : std::span(values, count)) AppendValue(value, bytes);
  const uLong crc = crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  sqlite3_result_int64(context, static_cast<int64_t>(crc));
}

void DefineRowChecksum(Database& db) {
  db.connection().createFunction("row_checksum", -1, /*abDeterministic=*/true, nullptr,
                                 RowChecksum);
}

// Tables that a user has added have no checksum.
std::set<std::string> TablesWithChecksums(Database& db) {
  std::set<std::string> tables = OwnTables(db);
  tables.erase("checksum");
  return tables;
}

// The SQL for the checksum of one of the table's rows, which the statement calls `row`.
std::string ChecksumOfRow(Database& db, const std::string& table, const std::string& row) {
  return "row_checksum(" + Join(db.Values<std::string>(sql::kChecksumArguments, table, row), ", ") +
         ")";
}

int64_t ComputeChecksum(Database& db, const std::string& table) {
  const std::string query = fmt::format(sql::kComputeChecksum, fmt::arg("table", table),
                                        fmt::arg("row", ChecksumOfRow(db, table, table)));
  return db.Value<int64_t>(query.c_str()).value();
}

void VerifyChecksum(Database& db, const std::string& table) {
  if (db.Value<int64_t>(sql::kStoredChecksum, table) == ComputeChecksum(db, table)) return;
  throw db.DamageError(fmt::format(
      "its table {} does not match its checksum, so a disk or another program has changed it",
      table));
}

void VerifyIndexes(Database& db, const std::string& table) {
  // The check of a table reads all its pages, which is slow for stacks. They have no index.
  if (!db.Value<bool>(sql::kHasIndex, table).value()) return;
  const std::string query = fmt::format(sql::kFirstIntegrityErrorOfTable, table);
  const auto finding = db.Value<std::string>(query.c_str()).value();
  if (finding != "ok") throw db.DamageError(Lines(finding).back());
}

}  // namespace

void MaintainChecksums(Database& db) {
  DefineRowChecksum(db);
  for (const std::string& table : TablesWithChecksums(db)) {
    db.RunScript(fmt::format(sql::kCreateChecksumTriggers, fmt::arg("table", table),
                             fmt::arg("new", ChecksumOfRow(db, table, "new")),
                             fmt::arg("old", ChecksumOfRow(db, table, "old")))
                     .c_str());
  }
}

void StopMaintainingChecksums(Database& db) {
  for (const std::string& table : TablesWithChecksums(db)) {
    db.RunScript(fmt::format(sql::kDropChecksumTriggers, table).c_str());
  }
}

void RecomputeChecksums(Database& db) {
  DefineRowChecksum(db);
  db.Execute(sql::kClearChecksums);
  for (const std::string& table : TablesWithChecksums(db)) {
    db.Execute(sql::kAddChecksum, table, ComputeChecksum(db, table));
  }
}

void VerifyChecksums(Database& db) {
  DefineRowChecksum(db);
  for (const std::string& table : TablesWithChecksums(db)) VerifyChecksum(db, table);
}

void VerifyTablesWhenRead(Database& db) {
  DefineRowChecksum(db);
  db.WatchReads([&db, unverified = TablesWithChecksums(db)](const std::string& table) mutable {
    if (!unverified.contains(table)) return;
    VerifyChecksum(db, table);
    VerifyIndexes(db, table);
    unverified.erase(table);
  });
}

}  // namespace hotgrid
