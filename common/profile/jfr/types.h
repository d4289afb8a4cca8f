#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/profile/id_map.h"
#include "common/profile/jfr/cursor.h"

// What the metadata of a chunk says: the types of its events and constants, and the order of their
// fields.

namespace hotgrid::jfr {

struct Type;

// How a value is encoded.
struct Layout {
  // A bare string is of the format 0.9: the metadata says how it is encoded, not its first byte.
  enum Kind { kFixed, kVarint, kString, kBareUtf8, kBareUtf16, kStruct };

  Kind kind = kStruct;
  // In bytes, for kFixed.
  uint32_t width = 0;

  bool is_string() const { return kind >= kString && kind <= kBareUtf16; }
};

struct Field {
  std::string name;
  uint64_t type_id = 0;
  const Type* type = nullptr;
  // It holds the id of an entry in its type's pool.
  bool pooled = false;
  bool array = false;
  // The layout of the value, or of each element of an array.
  Layout layout = {};
};

struct Type {
  std::string name;
  uint64_t id = 0;
  // Its index in Types::all().
  uint32_t index = 0;
  Layout layout = {};
  std::vector<Field> fields = {};
  // In bytes, of the id of a constant.
  uint32_t id_width = 8;
  // An event of the format 0.9, whose first field is not its duration yet but the time of its end.
  // The second is its start.
  bool starts_with_its_end = false;
  // It has fields, and each is one varint.
  bool all_varints = false;

  bool Has(std::string_view field) const;
  // Throws InputError if there is no such field.
  size_t IndexOf(std::string_view field) const;
  // Like IndexOf, but also throws unless the field is a number or the id of a constant.
  size_t IndexOfNumber(std::string_view field) const;
};

class Types {
 public:
  // Links each field to its type.
  explicit Types(std::vector<Type> described);
  Types(const Types&) = delete;
  Types& operator=(const Types&) = delete;

  const std::vector<Type>& all() const { return types_; }
  // Null if there is none.
  const Type* WithId(uint64_t id) const {
    const std::optional<uint32_t> index = indexes_.Find(id);
    return index ? &types_[*index] : nullptr;
  }

 private:
  std::vector<Type> types_;
  IdMap indexes_;
};

// For each field of a struct: its number or id, or else the offset at which its value is written.
using Values = std::vector<uint64_t>;

uint64_t ReadValue(Cursor& cursor, const Field& field);
void ReadValues(Cursor& cursor, const Type& type, Values& values);
StoredString ReadString(Cursor& cursor, Layout layout);
void SkipValue(Cursor& cursor, const Type& type);

}  // namespace hotgrid::jfr
