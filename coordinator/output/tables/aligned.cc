#include "coordinator/output/tables/aligned.h"

#include <algorithm>
#include <map>
#include <set>

#include "common/text.h"
#include "coordinator/output/tables/words.h"

namespace hotgrid {
namespace {

constexpr size_t kGap = 2;
constexpr size_t kWidestParagraph = 100;
// A column is wrapped to this width before another gets a table of its own.
constexpr size_t kNarrowestName = 32;
constexpr size_t kNarrowestProse = 16;
constexpr size_t kMostLines = 4;

// The indexes of the columns that are printed side by side.
using Panel = std::set<size_t>;

// Breaks at a space, or else after a part of a name, or else anywhere. Later lines are indented.
std::vector<std::string> Wrapped(std::string_view text, size_t width) {
  std::vector<std::string> lines;
  std::string indent;
  do {
    size_t end = FirstCharacters(text, std::max(width, indent.size() + 1) - indent.size()).size();
    if (end < text.size() && text[end] != ' ') {
      size_t last = text.rfind(' ', end - 1);
      if (last == std::string_view::npos) last = text.find_last_of("./(", end - 1);
      if (last != std::string_view::npos) end = last + 1;
    }
    lines.push_back(indent + std::string(text.substr(0, end)));
    text = Trim(text.substr(end));
    if (!text.empty()) lines.back().erase(lines.back().find_last_not_of(' ') + 1);
    indent = "  ";
  } while (!text.empty());
  return lines;
}

// Unlike a cell, a paragraph keeps a long word whole, so that it can be copied.
void PrintParagraph(std::string_view text, size_t width, std::ostream& out) {
  size_t column = 0;
  for (const std::string_view word : Split(text, ' ')) {
    if (column > 0) {
      const bool fits = column + 1 + CountCharacters(word) <= width;
      out << (fits ? " " : "\n  ");
      column = fits ? column + 1 : 2;
    }
    out << word;
    column += CountCharacters(word);
  }
  out << '\n';
}

class Layout {
 public:
  Layout(TextTable& table, size_t room) : table_(table), room_(room) {
    Panel all;
    for (size_t i = 0; i < table.is_numeric.size(); ++i) all.insert(i);
    Measure();
    if (WidthOf(all, widths_) > room) ShortenPackages();
    for (const size_t i : all) narrowest_.push_back(NarrowestOf(i));
    SplitIntoPanels(all);
  }

  void Print(std::ostream& out) const {
    for (const Panel& panel : panels_) {
      if (&panel != &panels_.front()) out << '\n';
      const std::vector<size_t> widths = WidthsIn(panel);
      for (const auto& line : table_.lines) PrintLine(line, panel, widths, out);
    }
  }

 private:
  void Measure() {
    widths_.assign(table_.is_numeric.size(), 0);
    for (const auto& line : table_.lines) {
      for (size_t i = 0; i < line.size(); ++i)
        widths_[i] = std::max(widths_[i], CountCharacters(line[i]));
    }
  }

  static size_t WidthOf(const Panel& panel, const std::vector<size_t>& widths) {
    size_t width = 0;
    for (const size_t column : panel) width += widths[column] + (width > 0 ? kGap : 0);
    return width;
  }
  bool Fits(const Panel& panel) const { return WidthOf(panel, narrowest_) <= room_; }

  size_t NarrowestOf(size_t column) const {
    if (table_.is_numeric[column]) return widths_[column];
    const bool is_prose = !table_.is_code[column] && table_.lines[0][column] != "cell";
    return std::min(widths_[column], is_prose ? std::clamp(widths_[column] / kMostLines,
                                                           kNarrowestProse, 2 * kNarrowestName)
                                              : kNarrowestName);
  }

  void ShortenPackages() {
    for (size_t i = 0; i < table_.is_code.size(); ++i) {
      if (!table_.is_code[i]) continue;
      std::set<std::string> names;
      for (const auto& line : table_.lines) names.insert(line[i]);
      const std::map<std::string, std::string> shown = ShortNamesOf(names, WithShortPackage);
      for (auto& line : table_.lines) line[i] = shown.at(line[i]);
    }
    Measure();
  }

  // The columns that say what a row is about: its code, or else the texts that it starts with.
  Panel KeyColumns() const {
    const auto code = std::ranges::find(table_.is_code, true);
    if (code != table_.is_code.end()) return {static_cast<size_t>(code - table_.is_code.begin())};
    Panel keys = {0};
    for (size_t i = 1; i < widths_.size() && !table_.is_numeric[i]; ++i) {
      if (WidthOf(keys, narrowest_) + narrowest_[i] > 2 * room_ / 3) break;
      keys.insert(i);
    }
    return keys;
  }

  void SplitIntoPanels(const Panel& all) {
    if (Fits(all)) {
      panels_ = {all};
      return;
    }
    const Panel keys = KeyColumns();
    panels_ = {keys};
    for (const size_t column : all) {
      Panel wider = panels_.back();
      if (!wider.insert(column).second) continue;
      if (panels_.back() != keys && !Fits(wider)) panels_.push_back(keys);
      panels_.back().insert(column);
    }
  }

  // Takes from the columns that have the most to spare, until the panel fits.
  std::vector<size_t> WidthsIn(const Panel& panel) const {
    std::vector<size_t> widths = widths_;
    const auto spare = [&](size_t i) {
      return static_cast<double>(widths[i]) /
             static_cast<double>(std::max<size_t>(narrowest_[i], 1));
    };
    while (WidthOf(panel, widths) > room_) {
      const size_t widest = std::ranges::max(
          panel, {}, [&](size_t i) { return table_.is_numeric[i] ? 0 : spare(i); });
      if (table_.is_numeric[widest] || widths[widest] <= kNarrowestProse / 2) break;
      --widths[widest];
    }
    return widths;
  }

  void PrintLine(const std::vector<std::string>& line, const Panel& panel,
                 const std::vector<size_t>& widths, std::ostream& out) const {
    std::vector<std::string> printed(1);
    size_t start = 0;
    for (const size_t column : panel) {
      const std::vector<std::string> pieces = Wrapped(line[column], widths[column]);
      printed.resize(std::max(printed.size(), pieces.size()));
      for (size_t i = 0; i < pieces.size(); ++i) {
        const size_t indent =
            table_.is_numeric[column] ? widths[column] - CountCharacters(pieces[i]) : 0;
        printed[i] += std::string(start + indent - CountCharacters(printed[i]), ' ') + pieces[i];
      }
      start += widths[column] + kGap;
    }
    for (const std::string& text : printed) {
      out << text.substr(0, text.find_last_not_of(' ') + 1) << '\n';
    }
  }

  TextTable& table_;
  size_t room_;
  // Of each column's longest text.
  std::vector<size_t> widths_;
  // Of each column, if it is wrapped as far as it should be.
  std::vector<size_t> narrowest_;
  std::vector<Panel> panels_;
};

}  // namespace

void PrintAligned(TextTable table, std::optional<size_t> width, std::ostream& out) {
  const size_t room = width.value_or(UINT32_MAX);
  const size_t paragraph = std::min(room, kWidestParagraph);
  for (const std::string& text : table.lead) PrintParagraph(text, paragraph, out);
  if (!table.lead.empty()) out << '\n';
  if (!table.title.empty()) {
    PrintParagraph(table.title, room, out);
    out << std::string(std::min(CountCharacters(table.title), room), '-') << '\n';
  }
  Layout(table, room).Print(out);
  if (!table.notes.empty()) out << '\n';
  for (const std::string& note : table.notes) PrintParagraph(note, paragraph, out);
}

}  // namespace hotgrid
