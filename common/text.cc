#include "common/text.h"

#include <fmt/core.h>
#include <fnmatch.h>
#include <unicode/utf8.h>

#include <algorithm>

namespace hotgrid {
namespace {

bool StartsCharacter(char byte) { return (byte & 0xC0) != 0x80; }

// The length of the UTF-8 character that starts `text`, or 0 if none does.
size_t CharacterLength(std::string_view text) {
  const auto size = static_cast<int32_t>(std::min<size_t>(text.size(), U8_MAX_LENGTH));
  int32_t length = 0;
  UChar32 code = 0;
  // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): it is inside ICU's macro.
  U8_NEXT(text.data(), length, size, code);
  return code < 0 ? 0 : length;
}

// Insertions, deletions, changes and swaps of neighbours that turn `a` into `b`.
size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector cost(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                             cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

}  // namespace

std::string_view Trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n\f\v";
  const size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (size_t end = text.find(separator); end != std::string_view::npos;
       end = text.find(separator)) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

std::vector<std::string_view> Lines(std::string_view text) {
  std::vector<std::string_view> lines = Split(text, '\n');
  if (lines.back().empty()) lines.pop_back();
  for (std::string_view& line : lines) {
    if (line.ends_with('\r')) line.remove_suffix(1);
  }
  return lines;
}

std::string Join(const std::vector<std::string>& pieces, std::string_view separator) {
  std::string joined;
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (i > 0) joined += separator;
    joined += pieces[i];
  }
  return joined;
}

std::string AbbreviatedList(const std::set<std::string>& names, std::string_view separator) {
  constexpr size_t kMaxNamed = 10;
  std::vector<std::string> named(names.begin(), names.end());
  if (named.size() <= kMaxNamed) return Join(named, separator);
  named.resize(kMaxNamed);
  return fmt::format("{} and {} more", Join(named, separator), names.size() - kMaxNamed);
}

bool MatchesGlob(std::string_view glob, std::string_view text) {
  std::string escaped;
  for (const char c : glob) {
    // No test's name has a zero byte, and fnmatch would stop at it.
    if (c == '\0') return false;
    if (c == '[' || c == '\\') escaped += '\\';
    escaped += c;
  }
  return fnmatch(escaped.c_str(), std::string(text).c_str(), 0) == 0;
}

bool IsNumberOrSize(std::string_view text) {
  if (text.size() > 1 && text.find_last_of("kKmMgGtT") == text.size() - 1) text.remove_suffix(1);
  return !text.empty() && text.find_first_not_of("0123456789.") == std::string_view::npos;
}

std::string Lowercase(std::string_view ascii) {
  std::string lower(ascii);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return lower;
}

std::string WithCommas(uint64_t number) {
  if (number < 1000) return std::to_string(number);
  return fmt::format("{},{:03}", WithCommas(number / 1000), number % 1000);
}

std::string Count(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string ValidUtf8(std::string_view text) {
  std::string valid;
  valid.reserve(text.size());
  while (!text.empty()) {
    const size_t length = CharacterLength(text);
    valid += length == 0 ? "\uFFFD" : text.substr(0, length);
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return valid;
}

size_t CountCharacters(std::string_view utf8) {
  return std::ranges::count_if(utf8, StartsCharacter);
}

std::string_view FirstCharacters(std::string_view utf8, size_t count) {
  for (size_t i = 0; i < utf8.size(); ++i) {
    if (StartsCharacter(utf8[i]) && count-- == 0) return utf8.substr(0, i);
  }
  return utf8;
}

std::string DidYouMean(std::string_view word, const std::vector<std::string>& candidates) {
  constexpr size_t kMaxEdits = 4;
  const std::string* closest = nullptr;
  size_t edits = std::clamp<size_t>(word.size() / 3, 1, kMaxEdits) + 1;
  for (const std::string& candidate : candidates) {
    if (word.size() > candidate.size() + kMaxEdits) continue;
    const size_t distance = EditDistance(Lowercase(word), Lowercase(candidate));
    if (distance < edits) {
      closest = &candidate;
      edits = distance;
    }
  }
  return closest == nullptr ? "" : fmt::format("; did you mean \"{}\"?", *closest);
}

}  // namespace hotgrid
