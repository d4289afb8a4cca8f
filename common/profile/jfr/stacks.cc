#include "common/profile/jfr/stacks.h"

#include <algorithm>

#include "common/error.h"
#include "common/profile/java_names.h"

namespace hotgrid::jfr {
namespace {

// In place of the index of a method or frame that stacks go without.
constexpr uint32_t kLeftOut = UINT32_MAX - 1;

// Mission Control shows no frame of the packages below that of Oracle's recorder. Neither do we,
// so that both give one list.
bool IsOfOraclesRecorder(std::string_view class_name) {
  constexpr std::string_view kPackage = "oracle.jrockit.jfr.";
  return class_name.starts_with(kPackage) && class_name.rfind('.') >= kPackage.size();
}

}  // namespace

StackDecoder::StackDecoder(const Chunk& chunk, const Type& stack_type, ProfileBuilder& builder)
    : chunk_(chunk),
      stack_type_(stack_type),
      builder_(builder),
      truncated_field_(stack_type.IndexOfNumber("truncated")),
      frames_field_(stack_type.IndexOf("frames")),
      frame_type_(*stack_type.fields[frames_field_].type),
      method_field_(frame_type_.IndexOfNumber("method")),
      line_field_(frame_type_.IndexOfNumber("lineNumber")) {
  const Field& frames = stack_type.fields[frames_field_];
  if (!frames.array || frames.pooled) throw InputError("a stack is not a list of frames");
}

// Most of the time goes into waiting for memory, so this and every later pass over the stacks take
// them in the order in which they lie there.
StackDecoder::Stacks StackDecoder::Decode(const std::vector<uint64_t>& ids) {
  constexpr uint32_t kMissing = 0;
  std::vector<std::pair<uint32_t, uint32_t>> offsets_and_places;
  for (uint32_t i = 0; i < ids.size(); ++i) {
    const std::optional<Cursor> cursor = chunk_.Find(stack_type_, ids[i]);
    offsets_and_places.emplace_back(cursor ? cursor->offset() : kMissing, i);
  }
  std::ranges::sort(offsets_and_places);
  Stacks stacks{.all = {}, .indexes = std::vector<uint32_t>(ids.size())};
  stacks.all.reserve(ids.size());
  for (const auto& [offset, place] : offsets_and_places) {
    stacks.indexes[place] = stacks.all.size();
    stacks.all.push_back(offset == kMissing ? Stack() : ReadStack(chunk_.At(offset)));
  }
  return stacks;
}

Stack StackDecoder::ReadStack(Cursor cursor) {
  Stack stack;
  for (size_t i = 0; i < stack_type_.fields.size(); ++i) {
    if (i == frames_field_) {
      stack.frames = ReadFrames(cursor);
    } else if (const uint64_t value = ReadValue(cursor, stack_type_.fields[i]);
               i == truncated_field_) {
      stack.truncated = value != 0;
    }
  }
  return stack;
}

std::vector<uint32_t> StackDecoder::ReadFrames(Cursor& cursor) {
  // Nearly every frame fits into one key, and then takes one lookup in place of two.
  constexpr int kBitsOfLine = 20;
  const auto key_of = [](StoredFrame frame) { return frame.method << kBitsOfLine | frame.line; };
  stored_.resize(cursor.Length());
  values_.resize(frame_type_.fields.size());
  for (StoredFrame& frame : stored_) {
    if (frame_type_.all_varints) {
      for (uint64_t& value : values_) value = cursor.Varint();
    } else {
      ReadValues(cursor, frame_type_, values_);
    }
    // An unknown line is -1.
    frame = {values_[method_field_],
             static_cast<uint64_t>(std::max(static_cast<int32_t>(values_[line_field_]), 0))};
    frames_.Prefetch(key_of(frame));
  }

  std::vector<uint32_t> frames;
  frames.reserve(stored_.size());
  for (const StoredFrame frame : stored_) {
    const bool fits = frame.line >> kBitsOfLine == 0 && frame.method >> (64 - kBitsOfLine) == 0;
    const uint32_t index =
        fits ? frames_.Get(key_of(frame), [&] { return FrameOf(frame); }) : FrameOf(frame);
    if (index != kLeftOut) frames.push_back(index);
  }
  return frames;
}

uint32_t StackDecoder::FrameOf(StoredFrame frame) {
  const uint32_t method = methods_.Get(frame.method, [&] {
    std::optional<Method> decoded = DecodeMethod(frame.method);
    if (!decoded) ++unnamed_methods_;
    if (decoded && IsOfOraclesRecorder(decoded->class_name)) return kLeftOut;
    return builder_.AddMethod(std::move(decoded).value_or(Method{.name = "[unnamed]"}));
  });
  if (method == kLeftOut) return kLeftOut;
  return builder_.AddFrame({method, static_cast<uint32_t>(frame.line)});
}

std::optional<Method> StackDecoder::DecodeMethod(uint64_t id) const {
  const Type& type = *frame_type_.fields[method_field_].type;
  std::optional<Cursor> cursor = chunk_.Find(type, id);
  if (!cursor) return std::nullopt;
  Values values;
  ReadValues(*cursor, type, values);
  const auto text = [&](std::string_view field) {
    const size_t index = type.IndexOf(field);
    return chunk_.Text(type.fields[index], values[index]);
  };
  const size_t class_field = type.IndexOfNumber("type");
  const auto class_name = ClassName(*type.fields[class_field].type, values[class_field]);
  const auto name = text("name");
  if (!class_name || !name) return std::nullopt;
  return Method{StableClassName(*class_name), *name, text("descriptor").value_or("")};
}

std::optional<std::string> StackDecoder::ClassName(const Type& class_type, uint64_t id) const {
  std::optional<Cursor> cursor = chunk_.Find(class_type, id);
  if (!cursor) return std::nullopt;
  Values values;
  ReadValues(*cursor, class_type, values);
  const size_t name = class_type.IndexOf("name");
  return chunk_.Text(class_type.fields[name], values[name]);
}

}  // namespace hotgrid::jfr
