#pragma once

#include <cstdint>
#include <functional>
#include <ostream>
#include <string>
#include <variant>
#include <vector>

namespace hotgrid {

enum class Format { kTable, kCsv, kJson };

// std::monostate is a value that is missing: empty in a table and in CSV, null in JSON.
using Value = std::variant<std::monostate, uint64_t, double, std::string>;

struct Column {
  std::string name;
  // How Format::kTable shows a double. CSV and JSON always have full precision.
  std::function<std::string(double)> show = {};
};

struct Table {
  std::vector<Column> columns;
  std::vector<std::vector<Value>> rows = {};
};

// 0.1234 as "12.3%".
std::string Percent(double fraction);

// Valid UTF-8 on one line, with nothing that a terminal would obey.
std::string Printable(std::string_view text);

// A field of RFC 4180. Text that a spreadsheet would take for a formula gets a leading apostrophe.
std::string CsvField(std::string_view text);

// JSON is a list with an object for each row.
void Print(const Table& table, Format format, std::ostream& out);

}  // namespace hotgrid
