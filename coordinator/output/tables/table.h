#pragma once

#include <cstdint>
#include <functional>
#include <ostream>
#include <string>
#include <variant>
#include <vector>

namespace hotgrid {

enum class Format { kTable, kCsv, kJson, kMarkdown, kLatex };

// CSV and JSON are for programs. They have every row, at full precision.
inline bool IsForPeople(Format format) { return format != Format::kCsv && format != Format::kJson; }

// The default number of rows of a long list, in the formats for people.
inline constexpr size_t kRowsForPeople = 20;

// An undefined figure. The formats for people show "n/a", with the reason below the table.
struct NotDefined {
  std::string reason;
};

// A text of numbers, such as a range. Rows are sorted by `order`.
struct NumericText {
  std::string text;
  double order = 0;
};

// std::monostate is a blank. It and NotDefined are empty in CSV, and null in JSON.
using Value = std::variant<std::monostate, NotDefined, uint64_t, double, std::string, NumericText>;

using ShowNumber = std::function<std::string(double)>;

struct Column {
  std::string name;
  // Formats a number for people. CSV and JSON always have full precision.
  ShowNumber show = {};
  // It names methods or tests. People get them in Java's spelling, and a narrow terminal gets
  // shorter packages.
  bool is_code = false;
};

inline Column CodeColumn(std::string name) { return {.name = std::move(name), .is_code = true}; }

struct Table {
  std::vector<Column> columns;
  std::vector<std::vector<Value>> rows = {};
  // For people only: a line above the table, and paragraphs below it.
  std::string title = {};
  std::vector<std::string> notes = {};
  // For people only: the answer in words, which comes before all else.
  std::vector<std::string> lead = {};
};

// 0.1234 as "12.3%".
std::string Percent(double fraction);

// Valid UTF-8 on one line, with control characters replaced by spaces.
std::string Printable(std::string_view text);

// A field of RFC 4180. Text that a spreadsheet would take for a formula gets a leading apostrophe.
std::string CsvField(std::string_view text);

// Formats each value for people. The reasons for undefined values are added to the notes.
struct TextTable;
TextTable ForPeople(const Table& table);

// JSON is a list with an object for each row. On a terminal, kTable fits its width.
void Print(const Table& table, Format format, std::ostream& out);

// Prints the tables one after the other. The format must be one for people.
void PrintAll(const std::vector<Table>& tables, Format format, std::ostream& out);

}  // namespace hotgrid
