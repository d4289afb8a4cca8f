#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

// Creates and migrates the tables and views of a store. Only store/ includes this header.

namespace hotgrid {

class Database;

// Makes an empty database a store of this version. Call it inside a transaction.
void CreateFormat(Database& db, size_t version);

// Runs the scripts that lead to this version, and makes the views and the checksums anew. Call it
// inside a transaction.
void MigrateFormat(Database& db, std::span<const char* const> scripts, size_t version);

// The tables that both this store and a new one have.
std::set<std::string> OwnTables(Database& db);

// The columns that a new store has and this one lacks, as "table.column".
std::vector<std::string> MissingColumns(Database& db);

}  // namespace hotgrid
