#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace hotgrid {

struct DecodedText {
  // Valid UTF-8 without a byte order mark, and with plain spaces for those that only look like one.
  std::string text;
  // The bytes were in no Unicode encoding, and were taken for Windows-1252.
  bool guessed = false;
};

// Reads UTF-8, and UTF-16 or UTF-32 in either byte order, with or without a mark. Throws
// InputError, which names `file`, for bytes that are no text or that stop within a character.
DecodedText DecodeText(std::string bytes, std::string_view file);

std::string WithSpacesFor(std::initializer_list<std::string_view> characters, std::string text);

}  // namespace hotgrid
