#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "common/profile/profile.h"

namespace hotgrid {

// The store's integers are signed.
inline constexpr uint64_t kLargestCount = INT64_MAX;

inline bool IsPastLimit(Tally sum) {
  return sum.samples > kLargestCount || sum.weight > kLargestCount;
}

struct ParsedCount {
  uint64_t value = 0;
  // Empty, or why the text is no count, to follow its quotation: "is negative".
  std::string_view fault = {};
};

// A whole number as people and spreadsheets write it: 1234, 1,234, 1 234, 1'234, 1234.0 or
// 1.234E+03.
// `decimal_mark` is the file's. With ".", 1.234 could be a fraction and is refused; with ",", it is
// 1234.
ParsedCount ParseCount(std::string_view text, char decimal_mark);

// The decimal mark that a count gives away: "," for 1.234.567 or 12,0. Nothing for 1234 or 1.234.
std::optional<char> DecimalMarkOf(std::string_view count);

}  // namespace hotgrid
