#include "coordinator/output/tables/markup.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "common/text.h"

namespace hotgrid {
namespace {

using Line = std::vector<std::string>;

std::string JoinEscaped(Line line, std::string (*escape)(std::string_view),
                        std::string_view separator) {
  for (std::string& text : line) text = escape(text);
  return Join(line, separator);
}

// In a paragraph, backticks enclose code.
template <typename ShowCode>
std::string Paragraph(std::string_view text, std::string (*escape)(std::string_view),
                      const ShowCode& show_code) {
  const std::vector<std::string_view> pieces = Split(text, '`');
  if (pieces.size() % 2 == 0 || text.find("``") != std::string_view::npos) return escape(text);
  std::string paragraph;
  for (size_t i = 0; i < pieces.size(); ++i) {
    paragraph += i % 2 == 0 ? escape(pieces[i]) : show_code(pieces[i]);
  }
  return paragraph;
}

std::string MarkdownParagraph(std::string_view text) {
  return Paragraph(text, EscapeMarkdown,
                   [](std::string_view code) { return fmt::format("`{}`", code); });
}

std::string LatexParagraph(std::string_view text) {
  return Paragraph(text, EscapeLatex, [](std::string_view code) {
    return fmt::format("\\texttt{{{}}}", EscapeLatex(code));
  });
}

}  // namespace

void PrintMarkdown(const TextTable& table, std::ostream& out) {
  for (const std::string& paragraph : table.lead) out << MarkdownParagraph(paragraph) << "\n\n";
  if (!table.title.empty()) out << "## " << EscapeMarkdown(table.title) << "\n\n";
  for (const Line& line : table.lines) {
    out << "| " << JoinEscaped(line, EscapeMarkdown, " | ") << " |\n";
    if (&line != &table.lines.front()) continue;
    for (const bool numeric : table.is_numeric) out << (numeric ? "|---:" : "|---");
    out << "|\n";
  }
  for (const std::string& note : table.notes) out << '\n' << MarkdownParagraph(note) << '\n';
}

void PrintLatex(const TextTable& table, std::ostream& out) {
  constexpr size_t kRowsOnPage = 40;
  constexpr std::string_view kBegin = R"tex(\begin{table}[p]
\scriptsize
\setlength{\tabcolsep}{3pt}
\def\fit{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}}
\ifdefined\resizebox\else\def\fit{}\fi
)tex";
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
      // Outside the float, the lead would become part of the paper's own text.
      for (const std::vector<std::string>* texts : {&table.lead, &table.notes}) {
        for (const std::string& text : *texts) out << "\\par " << LatexParagraph(text) << '\n';
      }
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
