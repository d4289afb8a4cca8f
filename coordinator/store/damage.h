#pragma once

// Checks of a whole store. Both throw Database::DamageError, and change nothing. Only store/
// includes this header.

namespace hotgrid {

class Database;

// Runs SQLite's own checks, on a store of any format. Call it inside a transaction.
void CheckPages(Database& db);

// Checks that the tables are those of the newest format, that every reference leads to a row, and
// that the checksum of every compressed value matches.
void CheckContent(Database& db);

}  // namespace hotgrid
