#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace hotgrid::jfr {

// A string in a chunk: either its text, or the id of an entry in the string pool.
struct StoredString {
  std::string text = {};
  std::optional<uint64_t> id = {};
};

// Reads the primitive values of a chunk. A read past the end is an InputError.
class Cursor {
 public:
  // If `compressed` is true, integers have a variable length.
  Cursor(std::string_view chunk, bool compressed)
      : start_(chunk.data()), at_(start_), end_(start_ + chunk.size()), compressed_(compressed) {}

  // From the start of the chunk.
  uint32_t offset() const { return at_ - start_; }
  size_t left() const { return end_ - at_; }

  std::string_view Bytes(uint64_t count) {
    if (count > left()) Fail("a value runs past the end of its event");
    at_ += count;
    return {at_ - count, count};
  }

  // Big-endian.
  uint64_t Fixed(size_t width) {
    uint64_t value = 0;
    for (const unsigned char byte : Bytes(width)) value = value << 8 | byte;
    return value;
  }

  // An integer whose type has `width` bytes.
  uint64_t Integer(size_t width) { return compressed_ ? Varint() : Fixed(width); }
  uint64_t Int() { return Integer(4); }
  uint64_t Long() { return Integer(8); }

  // Eight bytes of seven bits, lowest first, and a ninth of eight.
  uint64_t Varint() {
    // A copy stays in a register, whereas each byte that is read might alias the member.
    const char* at = at_;
    uint64_t value = 0;
    for (int shift = 0; at != end_; shift += 7) {
      const uint64_t byte = static_cast<unsigned char>(*at++);
      if (byte < 0x80 || shift == 56) {
        at_ = at;
        return value | byte << shift;
      }
      value |= (byte & 0x7F) << shift;
    }
    Fail("a value runs past the end of its event");
  }

  // The number of items that follow, each of which takes at least a byte.
  size_t Length() {
    const uint64_t length = Int();
    if (length > left()) Fail("a list is longer than its event");
    return length;
  }

  StoredString String();
  std::string BareUtf8();
  std::string BareUtf16();
  void SkipString();
  void SkipVarints(uint64_t count);

  // Moves past the event that starts here, and returns a cursor over what follows its size.
  Cursor Event();

  [[noreturn]] void Fail(std::string_view cause) const;

 private:
  const char* start_;
  const char* at_;
  const char* end_;
  bool compressed_;
};

}  // namespace hotgrid::jfr
