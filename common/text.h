#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace hotgrid {

// Removes leading and trailing ASCII white space.
std::string_view Trim(std::string_view text);

// Returns all pieces, including empty ones. They point into `text`.
std::vector<std::string_view> Split(std::string_view text, char separator);

// Splits at "\n" or "\r\n", and removes the line ends. A final line end does not add an empty line.
std::vector<std::string_view> Lines(std::string_view text);

std::string Join(const std::vector<std::string>& pieces, std::string_view separator);

// Joins the first ten, as in "a, b and 3 more".
std::string AbbreviatedList(const std::set<std::string>& names, std::string_view separator = ", ");

std::string Lowercase(std::string_view ascii);

// "1,231".
std::string WithCommas(uint64_t number);

// "1 repeat", "2 repeats".
std::string Count(uint64_t count, std::string_view noun);

// Replaces each byte that is not part of a UTF-8 character with U+FFFD.
std::string ValidUtf8(std::string_view text);

size_t CountCharacters(std::string_view utf8);
// All of the text, if it has no more than `count`.
std::string_view FirstCharacters(std::string_view utf8, size_t count);

// Returns `; did you mean "repeats"?` if a candidate is close to `word`, and otherwise "".
std::string DidYouMean(std::string_view word, const std::vector<std::string>& candidates);

// Whether the glob matches the whole text. "*" matches any characters, and "?" matches one byte. No
// other character is special.
bool MatchesGlob(std::string_view glob, std::string_view text);

// As in "2", "0.5" or "512m".
bool IsNumberOrSize(std::string_view text);

// Returns nothing unless all of `text` is one decimal number in the range of the type.
template <typename Number>
std::optional<Number> ParseNumber(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace hotgrid
