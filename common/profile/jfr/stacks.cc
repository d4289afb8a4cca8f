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

Stack StackDecoder::Decode(uint64_t id) {
  std::optional<Cursor> cursor = chunk_.Find(stack_type_, id);
  if (!cursor) return {};
  ReadValues(*cursor, stack_type_, values_);
  Stack stack{.truncated = values_[truncated_field_] != 0};
  Cursor frames = chunk_.At(values_[frames_field_]);
  stack.frames.resize(frames.Length());
  values_.resize(frame_type_.fields.size());
  for (uint32_t& frame : stack.frames) {
    if (frame_type_.all_varints) {
      for (uint64_t& value : values_) value = frames.Varint();
    } else {
      ReadValues(frames, frame_type_, values_);
    }
    const uint64_t method = values_[method_field_];
    const uint64_t line = values_[line_field_];
    // Nearly every pair fits into one key, and then takes one lookup in place of two.
    constexpr int kBitsOfLine = 20;
    const bool fits = line >> kBitsOfLine == 0 && method >> (64 - kBitsOfLine) == 0;
    frame = fits ? frames_by_id_.Get(method << kBitsOfLine | line,
                                     [&] { return FrameOf(method, line); })
                 : FrameOf(method, line);
  }
  std::erase(stack.frames, kLeftOut);
  return stack;
}

uint32_t StackDecoder::FrameOf(uint64_t method_id, uint64_t line) {
  const uint32_t method = methods_.Get(method_id, [&] {
    std::optional<Method> decoded = DecodeMethod(method_id);
    if (!decoded) ++unnamed_methods_;
    if (decoded && IsOfOraclesRecorder(decoded->class_name)) return kLeftOut;
    return builder_.AddMethod(std::move(decoded).value_or(Method{.name = "[unnamed]"}));
  });
  if (method == kLeftOut) return kLeftOut;
  // An unknown line is -1.
  const Frame frame{method, static_cast<uint32_t>(std::max(static_cast<int32_t>(line), 0))};
  return frames_.Get(uint64_t{frame.line} << 32 | method, [&] { return builder_.AddFrame(frame); });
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
