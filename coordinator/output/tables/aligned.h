#pragma once

#include <optional>
#include <ostream>

#include "coordinator/output/tables/markup.h"

namespace hotgrid {

// Prints the table as plain text in columns.
//
// To fit into `width`, it first shortens packages to their initials and then wraps long texts. The
// columns that still have no room follow in another table. Without a width, each row is one line.
void PrintAligned(TextTable table, std::optional<size_t> width, std::ostream& out);

}  // namespace hotgrid
