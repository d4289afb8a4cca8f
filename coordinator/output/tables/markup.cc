#include "coordinator/output/tables/markup.h"

#include <algorithm>
#include <map>

#include "common/text.h"

namespace hotgrid {
namespace {

using Line = std::vector<std::string>;

size_t Width(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xC0) != 0x80; });
}

void PrintWrapped(std::string_view text, std::ostream& out) {
  constexpr size_t kWidth = 100;
  size_t column = 0;
  for (const std::string_view word : Split(text, ' ')) {
    if (column > 0) {
      const bool fits = column + 1 + Width(word) <= kWidth;
      out << (fits ? " " : "\n  ");
      column = fits ? column + 1 : 2;
    }
    out << word;
    column += Width(word);
  }
  out << '\n';
}

std::string JoinEscaped(Line line, std::string (*escape)(std::string_view),
                        std::string_view separator) {
  for (std::string& text : line) text = escape(text);
  return Join(line, separator);
}

}  // namespace

void PrintAligned(const TextTable& table, std::ostream& out) {
  for (const std::string& paragraph : table.lead) PrintWrapped(paragraph, out);
  if (!table.lead.empty()) out << '\n';
  if (!table.title.empty()) {
    out << table.title << '\n' << std::string(Width(table.title), '-') << '\n';
  }
  std::vector<size_t> widths(table.is_numeric.size());
  for (const Line& line : table.lines) {
    for (size_t i = 0; i < line.size(); ++i) widths[i] = std::max(widths[i], Width(line[i]));
  }
  for (const Line& line : table.lines) {
    std::string text;
    for (size_t i = 0; i < line.size(); ++i) {
      const std::string padding(widths[i] - Width(line[i]), ' ');
      text += (table.is_numeric[i] ? padding + line[i] : line[i] + padding) + "  ";
    }
    out << text.substr(0, text.find_last_not_of(' ') + 1) << '\n';
  }
  if (!table.notes.empty()) out << '\n';
  for (const std::string& note : table.notes) PrintWrapped(note, out);
}

void PrintMarkdown(const TextTable& table, std::ostream& out) {
  for (const std::string& paragraph : table.lead) out << EscapeMarkdown(paragraph) << "\n\n";
  if (!table.title.empty()) out << "## " << EscapeMarkdown(table.title) << "\n\n";
  for (const Line& line : table.lines) {
    out << "| " << JoinEscaped(line, EscapeMarkdown, " | ") << " |\n";
    if (&line != &table.lines.front()) continue;
    for (const bool numeric : table.is_numeric) out << (numeric ? "|---:" : "|---");
    out << "|\n";
  }
  for (const std::string& note : table.notes) out << '\n' << EscapeMarkdown(note) << '\n';
}

void PrintLatex(const TextTable& table, std::ostream& out) {
  constexpr size_t kRowsOnPage = 40;
  constexpr std::string_view kBegin = R"tex(\begin{table}[p]
\scriptsize
\setlength{\tabcolsep}{3pt}
\def\fit{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}}
\ifdefined\resizebox\else\def\fit{}\fi
)tex";
  for (const std::string& paragraph : table.lead) out << EscapeLatex(paragraph) << "\n\n";
  std::string alignment;
  for (const bool numeric : table.is_numeric) alignment += numeric ? 'r' : 'l';
  const auto print_row = [&](size_t row) {
    out << JoinEscaped(table.lines[row], EscapeLatex, " & ") << " \\\\\n";
  };
  size_t row = 1;
  do {
    out << kBegin;
    if (!table.title.empty()) {
      out << "\\caption{" << EscapeLatex(table.title) << (row > 1 ? " (continued)" : "") << "}\n";
    }
    out << "\\fit{\\begin{tabular}{" << alignment << "}\n\\hline\n";
    print_row(0);
    out << "\\hline\n";
    for (const size_t end = std::min(row + kRowsOnPage, table.lines.size()); row < end; ++row) {
      print_row(row);
    }
    out << "\\hline\n\\end{tabular}}\n";
    if (row == table.lines.size()) {
      for (const std::string& note : table.notes) out << "\\par " << EscapeLatex(note) << '\n';
    }
    out << "\\end{table}\n";
  } while (row < table.lines.size());
}

std::string EscapeMarkdown(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    // Not every renderer takes a backslash before these three.
    if (c == '<' || c == '>' || c == '&') {
      escaped += c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;";
      continue;
    }
    if (std::string_view("\\`*_[]|#~$").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string EscapeLatex(std::string_view text) {
  // Brackets and a star would be read as arguments of the line break before them.
  static const std::map<char, std::string_view> replacements = {{'\\', "\\textbackslash{}"},
                                                                {'{', "\\{"},
                                                                {'}', "\\}"},
                                                                {'$', "\\$"},
                                                                {'&', "\\&"},
                                                                {'#', "\\#"},
                                                                {'_', "\\_"},
                                                                {'%', "\\%"},
                                                                {'^', "\\textasciicircum{}"},
                                                                {'~', "\\textasciitilde{}"},
                                                                {'<', "\\textless{}"},
                                                                {'>', "\\textgreater{}"},
                                                                {'|', "\\textbar{}"},
                                                                {'"', "\\texttt{\"}"},
                                                                {'`', "\\textasciigrave{}"},
                                                                {'[', "{[}"},
                                                                {']', "{]}"},
                                                                {'*', "{*}"}};
  std::string escaped;
  for (const char c : text) {
    if (c == '-' && escaped.ends_with('-')) escaped += "{}";
    const auto replacement = replacements.find(c);
    escaped += replacement == replacements.end() ? std::string_view(&c, 1) : replacement->second;
  }
  return escaped;
}

}  // namespace hotgrid
