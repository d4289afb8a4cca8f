#include "common/profile/jfr/cursor.h"

#include <endian.h>

#include <bit>
#include <cstring>

#include "common/error.h"
#include "common/profile/java_names.h"
#include "common/text_decoder.h"

namespace hotgrid::jfr {
namespace {

enum Encoding { kNull, kEmpty, kPooled, kUtf8, kUtf16, kLatin1 };

}  // namespace

StoredString Cursor::String() {
  const uint64_t encoding = Fixed(1);
  switch (encoding) {
    case kNull:
    case kEmpty:
      return {};
    case kPooled:
      return {.id = Long()};
    case kUtf8:
      return {.text = FromModifiedUtf8(Bytes(Length()))};
    case kUtf16:
      return {.text = BareUtf16()};
    case kLatin1: {
      std::u16string units(Length(), 0);
      for (char16_t& unit : units) unit = Fixed(1);
      return {.text = FromUtf16(units)};
    }
    default:
      Fail("a string has an unknown encoding");
  }
}

std::string Cursor::BareUtf8() { return FromModifiedUtf8(Bytes(Fixed(2))); }

std::string Cursor::BareUtf16() {
  std::u16string units(Length(), 0);
  for (char16_t& unit : units) unit = Integer(2);
  return FromUtf16(units);
}

void Cursor::SkipString() {
  if (left() > 0 && (*at_ == kUtf8 || *at_ == kLatin1)) {
    ++at_;
    Bytes(Length());
  } else {
    String();
  }
}

// Most of a recording is stacks that nobody asks for, so this takes eight bytes at a time.
void Cursor::SkipVarints(uint64_t count) {
  constexpr uint64_t kLowBits = 0x0101010101010101;
  const char* at = at_;
  while (count >= 8 && end_ - at > 8) {
    uint64_t word = 0;
    std::memcpy(&word, at, sizeof word);
    // The low bit of each byte that ends an integer. With none, this one has nine bytes.
    const uint64_t ends = ~le64toh(word) >> 7 & kLowBits;
    count -= ends == 0 ? 1 : ends * kLowBits >> 56;
    at += ends == 0 ? 9 : 8 - std::countl_zero(ends) / 8;
  }
  at_ = at;
  for (; count > 0; --count) Varint();
}

Cursor Cursor::Event() {
  Cursor event = *this;
  const uint64_t size = event.Int();
  if (size > left() || at_ + size <= event.at_) Fail("an event has an impossible size");
  at_ += size;
  event.end_ = at_;
  return event;
}

void Cursor::Fail(std::string_view cause) const {
  throw InputError("damaged at byte {}: {}", offset(), cause);
}

}  // namespace hotgrid::jfr
