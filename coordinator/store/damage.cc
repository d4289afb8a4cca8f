#include "coordinator/store/damage.h"

#include "common/compression.h"
#include "common/text.h"
#include "coordinator/store/damage.sql.h"
#include "coordinator/store/database.h"
#include "coordinator/store/format.h"

namespace hotgrid {

void CheckPages(Database& db) {
  const auto bytes = db.Value<uintmax_t>(sql::kBytesOfPages).value();
  // SQLite reads zeros for the missing end of a page.
  if (!fs::exists(db.path().native() + "-wal") && db.SizeOfFile() < bytes) {
    throw db.DamageError("its end is cut off");
  }
  const auto finding = db.Value<std::string>(sql::kFirstIntegrityError).value();
  if (finding != "ok") throw db.DamageError(Lines(finding).back());
}

void CheckContent(Database& db) {
  if (const std::vector<std::string> missing = MissingColumns(db); !missing.empty()) {
    throw db.DamageError("it lacks the column " + missing.front());
  }
  db.ForEachRow<std::string, std::string>(sql::kCompressedValues,
                                          [&](const std::string& what, const std::string& bytes) {
                                            db.Decode(Decompress, bytes, what);
                                          });
}

void CheckReferences(Database& db) {
  for (const std::string& table : OwnTables(db)) {
    const auto dangling = db.Value<std::string>(sql::kFirstDanglingReference, table);
    if (dangling) throw db.DamageError(*dangling);
  }
}

}  // namespace hotgrid
