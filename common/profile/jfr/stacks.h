#pragma once

#include "common/profile/builder.h"
#include "common/profile/jfr/chunk.h"

namespace hotgrid::jfr {

// Decodes the stacks of one scanned chunk, and adds their frames and methods to a profile.
class StackDecoder {
 public:
  // `stack_type` is the type of an event's stackTrace.
  StackDecoder(const Chunk& chunk, const Type& stack_type, ProfileBuilder& builder);

  struct Stacks {
    // In the order of the chunk. A stack has no frames if the chunk has none with its id.
    std::vector<Stack> all;
    // For each id, an index into `all`.
    std::vector<uint32_t> indexes;
  };
  Stacks Decode(const std::vector<uint64_t>& ids);

  // The number of methods so far that have no name in the chunk. All become the method "[unnamed]".
  uint64_t unnamed_methods() const { return unnamed_methods_; }

 private:
  struct StoredFrame {
    uint64_t method = 0;
    uint64_t line = 0;
  };

  Stack ReadStack(Cursor cursor);
  std::vector<uint32_t> ReadFrames(Cursor& cursor);
  uint32_t FrameOf(StoredFrame frame);
  std::optional<Method> DecodeMethod(uint64_t id) const;
  std::optional<std::string> ClassName(const Type& class_type, uint64_t id) const;

  const Chunk& chunk_;
  const Type& stack_type_;
  ProfileBuilder& builder_;
  const size_t truncated_field_;
  const size_t frames_field_;
  const Type& frame_type_;
  const size_t method_field_;
  const size_t line_field_;
  // Indexes in the profile, by method id and by (method id, line).
  IdMap methods_;
  IdMap frames_;
  // Reused buffers.
  std::vector<StoredFrame> stored_;
  Values values_;
  uint64_t unnamed_methods_ = 0;
};

}  // namespace hotgrid::jfr
