#include "common/profile/jfr/types.h"

#include <algorithm>

#include "common/error.h"

namespace hotgrid::jfr {
namespace {

// Far deeper than any JVM nests its structs.
constexpr int kMostNestedStructs = 16;

bool IsNumber(const Field& field) { return !field.array && field.layout.kind <= Layout::kVarint; }

void SkipField(Cursor& cursor, const Field& field, int depth);

void Skip(Cursor& cursor, Layout layout, const Type& type, int depth) {
  switch (layout.kind) {
    case Layout::kFixed:
      cursor.Bytes(layout.width);
      break;
    case Layout::kVarint:
      cursor.Varint();
      break;
    case Layout::kString:
      cursor.SkipString();
      break;
    case Layout::kBareUtf8:
    case Layout::kBareUtf16:
      ReadString(cursor, layout);
      break;
    case Layout::kStruct:
      // Every nested value must take a byte, or a few types could describe endless work.
      if (depth > kMostNestedStructs || (depth > 0 && type.fields.empty())) {
        cursor.Fail("a value has an impossible type");
      }
      for (const Field& field : type.fields) SkipField(cursor, field, depth + 1);
  }
}

void SkipField(Cursor& cursor, const Field& field, int depth) {
  const size_t count = field.array ? cursor.Length() : 1;
  if (field.layout.kind == Layout::kStruct && field.type->all_varints) {
    return cursor.SkipVarints(count * field.type->fields.size());
  }
  for (size_t i = 0; i < count; ++i) Skip(cursor, field.layout, *field.type, depth);
}

}  // namespace

bool Type::Has(std::string_view field) const {
  return std::ranges::find(fields, field, &Field::name) != fields.end();
}

size_t Type::IndexOf(std::string_view field) const {
  const auto found = std::ranges::find(fields, field, &Field::name);
  if (found == fields.end()) throw InputError("the type {} has no field {}", name, field);
  return found - fields.begin();
}

size_t Type::IndexOfNumber(std::string_view field) const {
  const size_t found = IndexOf(field);
  if (!IsNumber(fields[found])) throw InputError("the field {} of {} is not a number", field, name);
  return found;
}

Types::Types(std::vector<Type> described) : types_(std::move(described)) {
  for (uint32_t index = 0; Type& type : types_) {
    type.index = index++;
    indexes_.Add(type.id, type.index);
  }
  for (Type& type : types_) {
    for (Field& field : type.fields) {
      field.type = WithId(field.type_id);
      if (field.type == nullptr) {
        throw InputError("damaged metadata: {}.{} has an unknown type", type.name, field.name);
      }
      if (!field.pooled) field.layout = field.type->layout;
    }
    type.all_varints = !type.fields.empty() && std::ranges::all_of(type.fields, [](const Field& f) {
      return !f.array && f.layout.kind == Layout::kVarint;
    });
  }
}

uint64_t ReadValue(Cursor& cursor, const Field& field) {
  if (IsNumber(field)) {
    return field.layout.kind == Layout::kVarint ? cursor.Varint()
                                                : cursor.Fixed(field.layout.width);
  }
  const uint32_t offset = cursor.offset();
  SkipField(cursor, field, 1);
  return offset;
}

void ReadValues(Cursor& cursor, const Type& type, Values& values) {
  values.resize(type.fields.size());
  uint64_t* value = values.data();
  for (const Field& field : type.fields) *value++ = ReadValue(cursor, field);
}

StoredString ReadString(Cursor& cursor, Layout layout) {
  if (layout.kind == Layout::kString) return cursor.String();
  return {.text = layout.kind == Layout::kBareUtf8 ? cursor.BareUtf8() : cursor.BareUtf16()};
}

void SkipValue(Cursor& cursor, const Type& type) { Skip(cursor, type.layout, type, 0); }

}  // namespace hotgrid::jfr
