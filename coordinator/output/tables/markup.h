#pragma once

#include <ostream>
#include <string>
#include <string_view>
#include <vector>

// Prints a table of strings as Markdown or LaTeX.

namespace hotgrid {

struct TextTable {
  // The title and the notes may be empty.
  std::string title;
  std::vector<std::string> notes;
  // Paragraphs before the title.
  std::vector<std::string> lead = {};
  // The first is the header.
  std::vector<std::vector<std::string>> lines = {};
  // For each column. Numbers are aligned to the right.
  std::vector<bool> is_numeric = {};
  std::vector<bool> is_code = {};
};

void PrintMarkdown(const TextTable& table, std::ostream& out);
// Prints floats that need no LaTeX package, each short enough for a page. If the document uses
// graphicx, a wide table shrinks to fit.
void PrintLatex(const TextTable& table, std::ostream& out);

// These escape every character that has a special meaning in the format.
std::string EscapeMarkdown(std::string_view text);
std::string EscapeLatex(std::string_view text);

}  // namespace hotgrid
