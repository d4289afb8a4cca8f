#include "coordinator/store/format.h"

#include <algorithm>

#include "coordinator/store/checksums.h"
#include "coordinator/store/database.h"
#include "coordinator/store/format.sql.h"
#include "coordinator/store/migrations.sql.h"
#include "coordinator/store/schema.sql.h"
#include "coordinator/store/store.h"
#include "coordinator/store/views.sql.h"

namespace hotgrid {
namespace {

// A pragma takes no bound arguments.
void SetFormatVersion(Database& db, size_t version) {
  db.RunScript(fmt::format(sql::kSetFormatVersion, version).c_str());
}

std::vector<std::string> QueryNewStore(const char* sql) {
  Database model(":memory:", SQLite::OPEN_READWRITE);
  CreateFormat(model, 0);
  return model.Values<std::string>(sql);
}

}  // namespace

Store::Migrations Store::AllMigrations() {
  // docs/store.md says how to add one.
  static const std::vector<const char*> scripts = {sql::kToFormat2};
  return scripts;
}

void CreateFormat(Database& db, size_t version) {
  db.RunScript(sql::kTables);
  db.RunScript(sql::kViews);
  SetFormatVersion(db, version);
}

void MigrateFormat(Database& db, std::span<const char* const> scripts, size_t version) {
  for (const std::string& drop : QueryNewStore(sql::kStatementsThatDropViews)) {
    db.RunScript(drop.c_str());
  }
  for (const char* script : scripts) db.RunScript(script);
  db.RunScript(sql::kViews);
  RecomputeChecksums(db);
  SetFormatVersion(db, version);
}

std::set<std::string> OwnTables(Database& db) {
  static const std::vector<std::string> of_new_store = QueryNewStore(sql::kNamesOfTables);
  std::set<std::string> tables;
  std::ranges::set_intersection(of_new_store, db.Values<std::string>(sql::kNamesOfTables),
                                std::inserter(tables, tables.end()));
  return tables;
}

std::vector<std::string> MissingColumns(Database& db) {
  std::vector<std::string> missing;
  std::ranges::set_difference(QueryNewStore(sql::kColumnsOfTables),
                              db.Values<std::string>(sql::kColumnsOfTables),
                              std::back_inserter(missing));
  return missing;
}

}  // namespace hotgrid
