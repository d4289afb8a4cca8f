#include "coordinator/store/untrusted_store.h"

#include <sqlite3.h>

#include <map>

#include "coordinator/store/damage.h"
#include "coordinator/store/database.h"
#include "coordinator/store/reading.h"
#include "coordinator/store/untrusted_store.sql.h"
#include "coordinator/store/views.sql.h"

namespace hotgrid {
namespace {

std::map<std::string, std::string> ViewsOf(Database& db) {
  std::map<std::string, std::string> views;
  for (const auto& [name, text] : db.Rows<std::string, std::string>(sql::kDefinitionsOfViews)) {
    views.emplace(name, text);
  }
  return views;
}

std::map<std::string, std::string> OurViews() {
  Database model(":memory:", SQLite::OPEN_READWRITE);
  model.RunScript(sql::kViews);
  return ViewsOf(model);
}

void RejectExecutableSchema(const fs::path& path) {
  const std::unique_ptr<Database> connection = ConnectToRead(fs::canonical(path));
  Database& db = *connection;
  sqlite3_db_config(db.connection().getHandle(), SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
  db.RunScript(sql::kSetUntrustedMode);
  const auto refuse = [&](const char* what, const std::string& name) {
    throw InputError("{} has the {} \"{}\", which no store has", path.native(), what, name);
  };
  for (const std::string& name : db.Values<std::string>(sql::kTriggersAndVirtualTables)) {
    refuse("trigger or virtual table", name);
  }
  // A view in the place of a table could compute for ever.
  const std::map<std::string, std::string> ours = OurViews();
  for (const std::string& name : db.Values<std::string>(sql::kNamesOfViews)) {
    if (!ours.contains(name)) refuse("view", name);
  }
  for (const std::string& name : db.Values<std::string>(sql::kComputedColumns)) {
    refuse("computed column", name);
  }
}

}  // namespace

Store OpenUntrustedStore(const fs::path& path) {
  if (!fs::is_regular_file(path)) throw InputError("there is no store {}", path.native());
  try {
    RejectExecutableSchema(path);
    Store store = Store::OpenToRead(path);
    store.db().RunScript(sql::kSetUntrustedMode);
    CheckReferences(store.db());
    // Only now, since opening an older store makes its views anew.
    std::map<std::string, std::string> views = ViewsOf(store.db());
    for (const auto& [name, text] : OurViews()) {
      if (views[name] == text) continue;
      throw InputError("the view {} of {} is missing or altered", name, path.native());
    }
    if (const auto fault = store.db().Value<std::string>(sql::kFirstInvalidRow)) {
      throw InputError("{} is not as hotgrid wrote it: {}", path.native(), *fault);
    }
    return store;
  } catch (const DatabaseError& error) {
    throw InputError("{} is not a valid store: {}", path.native(), error.cause());
  }
}

}  // namespace hotgrid
