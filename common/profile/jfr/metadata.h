#pragma once

#include <vector>

#include "common/profile/jfr/types.h"

namespace hotgrid::jfr {

// A JDK's metadata has a few thousand strings, types and fields.
inline constexpr size_t kMostItemsOfMetadata = 1 << 20;

// Of the formats 1 and 2. `event` is the metadata event, after its size.
std::vector<Type> ReadMetadata(Cursor event, bool compressed);

// Of the format 0.9, which Oracle's JDK 7 and 8 wrote.
struct OracleMetadata {
  // Those that a profile needs have the names and fields of the later formats.
  std::vector<Type> types;
  uint64_t start_millis = 0;
  uint64_t end_millis = 0;
  uint64_t start_ticks = 0;
  uint64_t ticks_per_second = 0;
  uint64_t last_checkpoint_offset = 0;
};
OracleMetadata ReadOracleMetadata(Cursor event);

// That format numbers its pools apart from its events. This is the id of a pool's type.
constexpr uint64_t IdOfOraclePool(uint64_t number) { return uint64_t{1} << 32 | number; }

}  // namespace hotgrid::jfr
