#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/profile/jfr/chunk_stream.h"
#include "common/profile/jfr/types.h"

namespace hotgrid::jfr {

// The events of a chunk, and the pools of constants that they refer to. Its ids mean nothing in
// another chunk.
class Chunk {
 public:
  // `bytes` must outlive it.
  Chunk(const ChunkHeader& header, std::string_view bytes);

  const Types& types() const { return types_; }

  // Gives each event, with a cursor at its first field, to `visit`. On the way it notes where the
  // constants are, without decoding them: they can be asked for once this has returned.
  void Scan(const std::function<void(const Type&, Cursor)>& visit);

  Cursor At(uint64_t offset) const;
  // Where a constant is written, if the chunk has it.
  std::optional<Cursor> Find(const Type& pool, uint64_t id) const;
  // The text that a field's value stands for: a string, or a constant that wraps one.
  std::optional<std::string> Text(const Field& field, uint64_t value, int depth = 0) const;

 private:
  void IndexConstants(Cursor checkpoint);

  ChunkHeader header_;
  std::string_view bytes_;
  Types types_;
  // For each type, the offsets of its constants.
  std::vector<IdMap> pools_;
};

}  // namespace hotgrid::jfr
