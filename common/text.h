#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hotgrid {

// Without leading and trailing ASCII white space.
std::string_view Trim(std::string_view text);

// Every piece, empty ones too. The pieces point into `text`.
std::vector<std::string_view> Split(std::string_view text, char separator);

// Without their "\n" or "\r\n". A final line end starts no further line.
std::vector<std::string_view> Lines(std::string_view text);

std::string Join(const std::vector<std::string>& pieces, std::string_view separator);

std::string Lowercase(std::string_view ascii);

// "1 repeat", "2 repeats".
std::string Count(uint64_t count, std::string_view noun);

// Valid UTF-8, with U+FFFD for each byte that is not part of a character.
std::string ValidUtf8(std::string_view text);

// `; did you mean "repeats"?` where one of the candidates is close to `word`, else nothing.
std::string DidYouMean(std::string_view word, const std::vector<std::string>& candidates);

// The decimal number that is all of `text`, if it fits.
template <typename Number>
std::optional<Number> ParseNumber(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace hotgrid
