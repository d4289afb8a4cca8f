#include "coordinator/store/database.h"

#include "coordinator/store/store.sql.h"

namespace hotgrid {

Database::Database(const fs::path& path, int open_flags)
    : connection_(path.native(), open_flags | SQLite::OPEN_NOMUTEX) {
  SetPatience(kPatience);
}

void Database::SetPatience(Duration patience) {
  connection_.setBusyTimeout(static_cast<int>(patience.count()));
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
  return texts_[id] = Value<std::string>(sql::kTextOfName, id).value();
}

}  // namespace hotgrid
