#include "common/profile/jfr/chunk.h"

#include "common/error.h"
#include "common/profile/jfr/metadata.h"

namespace hotgrid::jfr {
namespace {

constexpr uint64_t kMetadataEvent = 0;
constexpr uint64_t kCheckpointEvent = 1;

// A symbol wraps a string once. A damaged type could wrap itself.
constexpr int kMaxWrappers = 4;
// The most that a class file allows a name, and so the most that a frame can repeat.
constexpr size_t kLongestText = 65535;

}  // namespace

Chunk::Chunk(const ChunkHeader& header, std::string_view bytes, KnownStrings& strings)
    : header_(header),
      bytes_(bytes),
      strings_(strings),
      types_(header.is_oracle
                 ? ReadOracleMetadata(At(header.metadata_offset).Event()).types
                 : ReadMetadata(At(header.metadata_offset).Event(), header.compressed)),
      pools_(types_.all().size()) {}

void Chunk::Scan(const std::function<void(const Type*, Cursor)>& visit) {
  bool found_last_checkpoint = header_.last_checkpoint_offset == 0;
  const bool is_oracle = header_.is_oracle;
  for (Cursor events = At(is_oracle ? ChunkHeader::kSizeOfOracle : ChunkHeader::kSize);
       events.left() > 0;) {
    const uint32_t offset = events.offset();
    Cursor event = events.Event();
    const uint64_t id = is_oracle ? event.Int() : event.Long();
    if (id == kCheckpointEvent) {
      found_last_checkpoint = found_last_checkpoint || offset == header_.last_checkpoint_offset;
      is_oracle ? IndexOracleConstants(event) : IndexConstants(event);
    } else if (id != kMetadataEvent) {
      visit(types_.WithId(id), event);
    }
  }
  if (!found_last_checkpoint)
    throw InputError("damaged: its constants are not where the header says");
}

void Chunk::IndexConstants(Cursor checkpoint) {
  for (int i = 0; i < 3; ++i) checkpoint.Long();  // Its time, duration and link to the one before.
  checkpoint.Bytes(1);                            // Why it was written.
  for (size_t pools = checkpoint.Length(); pools > 0; --pools) {
    const Type* type = types_.WithId(checkpoint.Long());
    for (size_t constants = checkpoint.Length(); constants > 0; --constants) {
      if (type == nullptr) checkpoint.Fail("a constant has a type that the metadata lacks");
      const uint64_t id = checkpoint.Long();
      pools_[type->index].Add(id, checkpoint.offset());
      SkipValue(checkpoint, *type);
    }
  }
  if (checkpoint.left() > 0) checkpoint.Fail("the constants do not fill their event");
}

void Chunk::IndexOracleConstants(Cursor checkpoint) {
  for (int i = 0; i < 2; ++i) checkpoint.Long();  // Its time and link to the one before.
  while (checkpoint.left() > 0) {
    const Type* type = types_.WithId(IdOfOraclePool(checkpoint.Int()));
    if (type == nullptr) checkpoint.Fail("a constant has a type that the metadata lacks");
    for (size_t constants = checkpoint.Length(); constants > 0; --constants) {
      const uint64_t id = checkpoint.Fixed(type->id_width);
      pools_[type->index].Add(id, checkpoint.offset());
      SkipValue(checkpoint, *type);
    }
  }
}

Cursor Chunk::At(uint64_t offset) const {
  Cursor cursor(bytes_, header_.compressed);
  cursor.Bytes(offset);
  return cursor;
}

std::optional<Cursor> Chunk::Find(const Type& pool, uint64_t id) const {
  const std::optional<uint32_t> offset = pools_[pool.index].Find(id);
  return offset ? std::optional(At(*offset)) : std::nullopt;
}

std::optional<std::string> Chunk::Text(const Field& field, uint64_t value, int depth) const {
  const Type& type = *field.type;
  const bool wraps = type.layout.kind == Layout::kStruct && type.fields.size() == 1;
  if (field.array || depth > kMaxWrappers || (!wraps && !type.layout.is_string())) {
    throw InputError("the field {} is not text", field.name);
  }
  std::optional<Cursor> cursor = field.pooled ? Find(type, value) : At(value);
  // The id 0 stands for null.
  if (!cursor) return value == 0 ? std::optional<std::string>("") : std::nullopt;
  if (wraps) {
    Values values;
    ReadValues(*cursor, type, values);
    return Text(type.fields[0], values[0], depth + 1);
  }
  StoredString string = ReadString(*cursor, type.layout);
  std::optional<std::string> text =
      string.id ? PooledString(type, *string.id) : std::move(string.text);
  if (text && text->size() > kLongestText) cursor->Fail("a name is impossibly long");
  return text;
}

std::optional<std::string> Chunk::PooledString(const Type& pool, uint64_t id) const {
  if (std::optional<Cursor> cursor = Find(pool, id)) return strings_[id] = cursor->String().text;
  const auto known = strings_.find(id);
  return known == strings_.end() ? std::nullopt : std::optional(known->second);
}

std::optional<uint64_t> Chunk::Nanoseconds(uint64_t ticks) const {
  if (header_.ticks_per_second == 0) return std::nullopt;
  const long double nanos = static_cast<int64_t>(ticks) * 1e9L / header_.ticks_per_second;
  // The clocks of two cores can differ a little, so that a short wait seems to end before it began.
  if (nanos < -1e9L || nanos >= 0x1p63L) return std::nullopt;
  return nanos < 0 ? 0 : static_cast<uint64_t>(nanos);
}

}  // namespace hotgrid::jfr
