#pragma once

// The checksums of a store's tables, by which a changed value is noticed. SQLite keeps none. A
// table's checksum is the sum of the CRC-32 of its rows, so a write costs the same in a table of
// any size. Only store/ includes this header.

namespace hotgrid {

class Database;

// From now on, each statement on this connection updates the checksum of what it changes.
void MaintainChecksums(Database& db);

// Undoes MaintainChecksums. A rollback undoes this in turn.
void StopMaintainingChecksums(Database& db);

// Computes all checksums from the rows as they are. Call it inside a transaction.
void RecomputeChecksums(Database& db);

// Throws Database::DamageError unless each table matches its checksum.
void VerifyChecksums(Database& db);

// From now on, each table is verified, with its indexes, before a statement first reads it.
void VerifyTablesWhenRead(Database& db);

}  // namespace hotgrid
