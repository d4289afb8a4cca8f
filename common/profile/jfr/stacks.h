#pragma once

#include "common/profile/builder.h"
#include "common/profile/jfr/chunk.h"

namespace hotgrid::jfr {

// Decodes the stacks of one scanned chunk, and adds their frames and methods to a profile.
class StackDecoder {
 public:
  // `stack_type` is the type of an event's stackTrace.
  StackDecoder(const Chunk& chunk, const Type& stack_type, ProfileBuilder& builder);

  // Returns a stack without frames if the chunk has no stack with this id.
  Stack Decode(uint64_t id);

  // The number of methods so far that have no name in the chunk. All become the method "[unnamed]".
  uint64_t unnamed_methods() const { return unnamed_methods_; }

 private:
  uint32_t FrameOf(uint64_t method_id, uint64_t line);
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
  // Indexes in the profile, by method id, by (method index, line) and by (method id, line).
  IdMap methods_;
  IdMap frames_;
  IdMap frames_by_id_;
  Values values_;
  uint64_t unnamed_methods_ = 0;
};

}  // namespace hotgrid::jfr
