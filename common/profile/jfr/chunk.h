#pragma once

#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "common/profile/jfr/chunk_stream.h"
#include "common/profile/jfr/types.h"

namespace hotgrid::jfr {

// The pooled strings that were read from one JVM's chunks, by id. JDK 8 can refer to such a string
// again, two chunks later, without writing it again.
using KnownStrings = std::unordered_map<uint64_t, std::string>;

// The events of one chunk, and the constant pools that they refer to. Except for the ids of
// strings, an id is valid only within its chunk.
class Chunk {
 public:
  // `bytes` and `strings` must outlive it.
  Chunk(const ChunkHeader& header, std::string_view bytes, KnownStrings& strings);

  const Types& types() const { return types_; }

  // Calls `visit` for each event with its type (null if the metadata lacks it) and a cursor at its
  // first field. Also indexes the constants, so Find() and Text() work only after this returns.
  void Scan(const std::function<void(const Type*, Cursor)>& visit);

  Cursor At(uint64_t offset) const;
  // Returns a cursor at a constant, or nothing if the chunk does not have it.
  std::optional<Cursor> Find(const Type& pool, uint64_t id) const;
  // Returns the text of a field whose value is a string, or a constant that wraps a string.
  std::optional<std::string> Text(const Field& field, uint64_t value, int depth = 0) const;
  // Converts a duration. Returns nothing if it is out of range.
  std::optional<uint64_t> Nanoseconds(uint64_t ticks) const;

 private:
  void IndexConstants(Cursor checkpoint);
  void IndexOracleConstants(Cursor checkpoint);
  std::optional<std::string> PooledString(const Type& pool, uint64_t id) const;

  ChunkHeader header_;
  std::string_view bytes_;
  KnownStrings& strings_;
  Types types_;
  // For each type, the offsets of its constants.
  std::vector<IdMap> pools_;
};

}  // namespace hotgrid::jfr
