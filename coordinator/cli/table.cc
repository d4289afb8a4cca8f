#include "coordinator/cli/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/text.h"

namespace hotgrid {
namespace {

template <typename... Handlers>
struct Overloaded : Handlers... {
  using Handlers::operator()...;
};
template <typename... Handlers>
Overloaded(Handlers...) -> Overloaded<Handlers...>;

size_t Width(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::string ForPeople(const Value& value, const Column& column) {
  return std::visit(
      Overloaded{[](std::monostate) { return std::string(); },
                 [](uint64_t number) { return std::to_string(number); },
                 [&](double x) { return column.show ? column.show(x) : fmt::format("{:.3f}", x); },
                 [](const std::string& text) { return Printable(text); }},
      value);
}

void PrintAligned(const Table& table, std::ostream& out) {
  const size_t count = table.columns.size();
  std::vector<std::vector<std::string>> lines(1);
  std::vector<bool> is_numeric(count);
  for (const Column& column : table.columns) lines[0].push_back(column.name);
  for (const std::vector<Value>& row : table.rows) {
    std::vector<std::string>& line = lines.emplace_back();
    for (size_t i = 0; i < count; ++i) {
      line.push_back(ForPeople(row.at(i), table.columns[i]));
      if (holds_alternative<uint64_t>(row[i]) || holds_alternative<double>(row[i])) {
        is_numeric[i] = true;
      }
    }
  }
  std::vector<size_t> widths(count);
  for (const std::vector<std::string>& line : lines) {
    for (size_t i = 0; i < count; ++i) widths[i] = std::max(widths[i], Width(line[i]));
  }
  for (const std::vector<std::string>& line : lines) {
    std::string text;
    for (size_t i = 0; i < count; ++i) {
      const std::string padding(widths[i] - Width(line[i]), ' ');
      text += (is_numeric[i] ? padding + line[i] : line[i] + padding) + "  ";
    }
    out << text.substr(0, text.find_last_not_of(' ') + 1) << '\n';
  }
}

void PrintCsv(const Table& table, std::ostream& out) {
  const Overloaded field{[](std::monostate) { return std::string(); },
                         [](const std::string& text) { return CsvField(text); },
                         [](auto number) { return fmt::format("{}", number); }};
  std::vector<std::string> fields;
  for (const Column& column : table.columns) fields.push_back(CsvField(column.name));
  out << Join(fields, ",") << '\n';
  for (const std::vector<Value>& row : table.rows) {
    fields.clear();
    for (const Value& value : row) fields.push_back(std::visit(field, value));
    out << Join(fields, ",") << '\n';
  }
}

void PrintJson(const Table& table, std::ostream& out) {
  using Json = nlohmann::ordered_json;
  const Overloaded to_json{[](std::monostate) { return Json(); },
                           [](const std::string& text) { return Json(ValidUtf8(text)); },
                           [](auto number) { return Json(number); }};
  std::string_view separator = "\n  ";
  out << '[';
  for (const std::vector<Value>& row : table.rows) {
    Json object;
    for (size_t i = 0; i < row.size(); ++i) {
      object[table.columns.at(i).name] = std::visit(to_json, row[i]);
    }
    out << std::exchange(separator, ",\n  ") << object.dump();
  }
  out << (table.rows.empty() ? "]\n" : "\n]\n");
}

}  // namespace

std::string Percent(double fraction) { return fmt::format("{:.1f}%", 100 * fraction); }

std::string Printable(std::string_view text) {
  std::string printable = ValidUtf8(text);
  std::ranges::replace_if(printable, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return printable;
}

std::string CsvField(std::string_view text) {
  std::string field = ValidUtf8(text);
  if (field.find_first_of("=+-@\t\r") == 0) field.insert(0, "'");
  if (field.find_first_of(",\"\r\n") == std::string::npos) return field;
  std::string quoted = "\"";
  for (const char c : field) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

void Print(const Table& table, Format format, std::ostream& out) {
  switch (format) {
    case Format::kTable:
      return PrintAligned(table, out);
    case Format::kCsv:
      return PrintCsv(table, out);
    case Format::kJson:
      return PrintJson(table, out);
  }
}

}  // namespace hotgrid
