#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string_view>

#include "common/archive.h"

namespace hotgrid::jfr {

struct ChunkHeader {
  static constexpr size_t kSize = 68;
  static constexpr size_t kSizeOfOracle = 16;

  // Includes the header.
  uint64_t size = 0;
  uint64_t last_checkpoint_offset = 0;
  uint64_t metadata_offset = 0;
  uint64_t start_nanos = 0;
  uint64_t duration_nanos = 0;
  uint64_t start_ticks = 0;
  uint64_t ticks_per_second = 0;
  bool finished = false;
  bool compressed = false;
  // It has the format 0.9, whose header has only the offset of the metadata. That has the rest.
  bool is_oracle = false;

  // Whether this chunk directly follows `previous` in the same JVM.
  bool Continues(const ChunkHeader& previous) const;
};

// Reads a recording chunk by chunk. Only one chunk is in memory at a time.
class ChunkStream {
 public:
  explicit ChunkStream(UnpackedFile& file) : file_(file) {}

  // Moves to the next chunk. False at the end.
  bool Next();

  const ChunkHeader& header() const { return header_; }
  // Includes the header, because offsets are relative to its start.
  std::string_view bytes() const { return {buffer_.get(), header_.size}; }
  // The number of the current chunk, starting at 1.
  int number() const { return number_; }
  // The JVM was still writing the last chunk.
  bool unfinished() const { return unfinished_; }

 private:
  void Reserve(size_t size);
  // Reads on until the buffer has the chunk's first `size` bytes.
  void ReadUpTo(uint64_t size);
  void ReadOracleChunk();

  UnpackedFile& file_;
  std::unique_ptr<char, decltype(&std::free)> buffer_{nullptr, std::free};
  size_t capacity_ = 0;
  size_t filled_ = 0;
  ChunkHeader header_;
  int number_ = 0;
  bool unfinished_ = false;
};

}  // namespace hotgrid::jfr
