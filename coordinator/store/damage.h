#pragma once

// Checks of a whole store. All throw Database::DamageError, and change nothing. Only store/
// includes this header.

namespace hotgrid {

class Database;

// Runs SQLite's own checks, on a store of any format. Call it inside a transaction.
void CheckPages(Database& db);

// Checks that the tables are those of the newest format, and that each compressed value matches its
// checksum.
void CheckContent(Database& db);

// Checks that every reference leads to a row. Checksums that hotgrid has written make this
// needless.
void CheckReferences(Database& db);

}  // namespace hotgrid
