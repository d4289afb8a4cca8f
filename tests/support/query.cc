#include "tests/support/query.h"

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>

#include "common/text.h"
#include "coordinator/store/checksums.h"
#include "coordinator/store/database.h"

namespace hotgrid::testing {

std::vector<std::string> Query(const fs::path& store, const std::string& sql) {
  constexpr int kBusyMillis = 60'000;
  const SQLite::Database db(store.native(), SQLite::OPEN_READWRITE, kBusyMillis);
  SQLite::Statement statement(db, sql);
  std::vector<std::string> rows;
  while (statement.executeStep()) {
    std::vector<std::string> columns;
    for (int i = 0; i < statement.getColumnCount(); ++i) {
      columns.push_back(statement.getColumn(i).getString());
    }
    rows.push_back(Join(columns, "|"));
  }
  return rows;
}

void Alter(const fs::path& store, const std::string& sql) {
  Database db(store, SQLite::OPEN_READWRITE);
  MaintainChecksums(db);
  db.RunScript(sql.c_str());
}

}  // namespace hotgrid::testing
