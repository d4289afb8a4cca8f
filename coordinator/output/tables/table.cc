#include "coordinator/output/tables/table.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>

#include "common/csv.h"
#include "common/text.h"
#include "coordinator/output/tables/aligned.h"
#include "coordinator/output/tables/markup.h"
#include "coordinator/output/tables/words.h"

namespace hotgrid {
namespace {

template <typename... Handlers>
struct Overloaded : Handlers... {
  using Handlers::operator()...;
};
template <typename... Handlers>
Overloaded(Handlers...) -> Overloaded<Handlers...>;

void PrintCsv(const Table& table, std::ostream& out) {
  const Overloaded field{[](std::monostate) { return std::string(); },
                         [](const NotDefined&) { return std::string(); },
                         [](const std::string& text) { return CsvField(text); },
                         [](const NumericText& value) { return CsvField(value.text); },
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
                           [](const NotDefined&) { return Json(); },
                           [](const std::string& text) { return Json(ValidUtf8(text)); },
                           [](const NumericText& value) { return Json(value.text); },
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

// None unless `out` is a terminal that knows its size.
std::optional<size_t> TerminalWidthOf(const std::ostream& out) {
  winsize size{};
  if (&out != &std::cout || ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) {
    return std::nullopt;
  }
  return size.ws_col;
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
  return field.find_first_of(",\"\r\n") == std::string::npos ? field : CsvQuoted(field);
}

TextTable ForPeople(const Table& table) {
  TextTable text{.title = Printable(table.title),
                 .lines = {{}},
                 .is_numeric = std::vector<bool>(table.columns.size())};
  std::vector<std::string> reasons;
  const auto footnote = [&](const NotDefined& value) {
    const size_t index = std::ranges::find(reasons, value.reason) - reasons.begin();
    if (index == reasons.size()) reasons.push_back(value.reason);
    return fmt::format("n/a({})", index + 1);
  };
  for (const Column& column : table.columns) {
    text.lines[0].push_back(Printable(column.name));
    text.is_code.push_back(column.is_code);
  }
  for (const std::vector<Value>& row : table.rows) {
    std::vector<std::string>& line = text.lines.emplace_back();
    for (size_t i = 0; i < table.columns.size(); ++i) {
      const ShowNumber& show = table.columns[i].show;
      const Overloaded to_text{
          [](std::monostate) { return std::string(); },
          footnote,
          [&](uint64_t n) { return show ? show(static_cast<double>(n)) : std::to_string(n); },
          [&](double x) { return show ? show(x) : fmt::format("{:.3f}", x); },
          [&](const std::string& words) { return text.is_code[i] ? ForReading(words) : words; },
          [](const NumericText& value) { return value.text; }};
      line.push_back(Printable(std::visit(to_text, row.at(i))));
      if (holds_alternative<uint64_t>(row[i]) || holds_alternative<double>(row[i])) {
        text.is_numeric[i] = true;
      }
    }
  }
  for (size_t i = 0; i < reasons.size(); ++i) {
    text.notes.push_back(fmt::format("({}) undefined: {}.", i + 1, Printable(reasons[i])));
  }
  for (const std::string& note : table.notes) text.notes.push_back(Printable(note));
  for (const std::string& paragraph : table.lead) text.lead.push_back(Printable(paragraph));
  return text;
}

void Print(const Table& table, Format format, std::ostream& out) {
  switch (format) {
    case Format::kTable:
      PrintAligned(ForPeople(table), TerminalWidthOf(out), out);
      break;
    case Format::kCsv:
      PrintCsv(table, out);
      break;
    case Format::kJson:
      PrintJson(table, out);
      break;
    case Format::kMarkdown:
      PrintMarkdown(ForPeople(table), out);
      break;
    case Format::kLatex:
      PrintLatex(ForPeople(table), out);
  }
  // So that what is logged next comes after it.
  out.flush();
}

void PrintAll(const std::vector<Table>& tables, Format format, std::ostream& out) {
  for (const Table& table : tables) {
    if (&table != &tables.front()) out << "\n\n";
    Print(table, format, out);
  }
}

}  // namespace hotgrid
