#include <array>
#include <map>
#include <set>

#include "common/profile/jfr/metadata.h"

// The metadata lists producers. Each has structs, which are lists of values, and then events and
// pools, each of which is one of those structs. Numbers are big-endian and have a fixed width.

namespace hotgrid::jfr {
namespace {

// By the number of a value's data type.
constexpr std::array<Layout, 13> kPrimitives = {{{Layout::kFixed, 1},
                                                 {Layout::kFixed, 1},
                                                 {Layout::kFixed, 1},
                                                 {Layout::kFixed, 2},
                                                 {Layout::kFixed, 2},
                                                 {Layout::kFixed, 4},
                                                 {Layout::kFixed, 4},
                                                 {Layout::kFixed, 8},
                                                 {Layout::kFixed, 8},
                                                 {Layout::kFixed, 4},
                                                 {Layout::kFixed, 8},
                                                 {Layout::kBareUtf8},
                                                 {Layout::kBareUtf16}}};
enum DataType { kUnsignedInt = 6, kUnsignedLong = 8, kArray = 13, kStruct, kArrayOfStructs };

constexpr uint64_t kThreadPool = 7;
constexpr uint64_t kStackPool = 9;
constexpr uint64_t kLossEvent = 2;

constexpr uint64_t IdOfPrimitive(uint64_t data_type) { return uint64_t{2} << 32 | data_type; }
constexpr uint64_t IdOfStruct(uint64_t producer, uint64_t index) {
  return (3 + producer) << 32 | index;
}

// Of an event by its path, and of a field as "Pool.field".
std::string LaterName(const std::string& name, std::string_view otherwise) {
  static const std::map<std::string, std::string_view> names = {
      {"vm/prof/execution_sample", "jdk.ExecutionSample"},
      {"vm/gc/collector/garbage_collection", "jdk.GarbageCollection"},
      {"java/object_alloc_in_new_TLAB", "jdk.ObjectAllocationInNewTLAB"},
      {"java/object_alloc_outside_TLAB", "jdk.ObjectAllocationOutsideTLAB"},
      {"java/monitor_enter", "jdk.JavaMonitorEnter"},
      {"java/thread_park", "jdk.ThreadPark"},
      {"Thread.name", "javaName"},
      {"Method.class", "type"},
      {"Method.signature", "descriptor"},
      {".line", "lineNumber"}};
  const auto later = names.find(name);
  return std::string(later == names.end() ? otherwise : later->second);
}

class OracleTypes {
 public:
  explicit OracleTypes(Cursor& cursor) : cursor_(cursor) {
    for (uint64_t data_type = 0; const Layout layout : kPrimitives) {
      types_.push_back({.name = "a primitive", .id = IdOfPrimitive(data_type++), .layout = layout});
    }
    const size_t producers = cursor_.Length();
    for (size_t producer = 0; producer < producers; ++producer) ReadProducer(producer);
    Add({.name = "jdk.DataLoss", .id = kLossEvent},
        {Number("startTime"), Thread(), {"amount", kUnsignedInt}});
  }

  // Only the whole metadata says which kinds of content are pools.
  std::vector<Type> Finish() && {
    for (auto& [type, values] : unfinished_) {
      for (const Value& value : values) type.fields.push_back(FieldOf(value, type.name));
      types_.push_back(std::move(type));
    }
    return std::move(types_);
  }

 private:
  struct Value {
    std::string name;
    // Of each element, for an array.
    uint64_t data_type = 0;
    // What it means, such as a number of bytes or the id of an entry in a pool.
    uint64_t content = 0;
    bool array = false;
    std::optional<uint64_t> struct_id = {};
  };
  using Struct = std::vector<Value>;

  static Value Number(std::string name) { return {std::move(name), kUnsignedLong}; }
  static Value Thread() { return {"eventThread", kUnsignedInt, kThreadPool}; }

  void SkipStrings(size_t count) {
    for (; count > 0; --count) cursor_.Bytes(cursor_.Fixed(2));
  }

  void ReadProducer(uint64_t producer) {
    cursor_.Int();                  // Its id,
    SkipStrings(3);                 // name, description and URI,
    SkipStrings(cursor_.Length());  // and relations.
    structs_.clear();
    for (size_t left = cursor_.Length(); left > 0; --left) {
      Struct values;
      for (size_t fields = cursor_.Length(); fields > 0; --fields) {
        values.push_back(ReadValue(producer));
      }
      Add({.id = IdOfStruct(producer, structs_.size())}, values);
      structs_.push_back(std::move(values));
    }
    for (size_t left = cursor_.Length(); left > 0; --left) ReadEvent();
    for (size_t left = cursor_.Length(); left > 0; --left) ReadPool();
  }

  Value ReadValue(uint64_t producer) {
    Value value{.name = cursor_.BareUtf8()};
    SkipStrings(2);    // Its label and description.
    cursor_.Bytes(1);  // Whether it leads to another thread.
    value.data_type = cursor_.Fixed(1);
    value.content = cursor_.Int();
    const uint64_t inner = cursor_.Int();
    cursor_.Int();
    value.array = value.data_type == kArray || value.data_type == kArrayOfStructs;
    if (value.data_type == kStruct || value.data_type == kArrayOfStructs) {
      value.struct_id = IdOfStruct(producer, inner);
    } else if (value.array) {
      value.data_type = inner;
    }
    return value;
  }

  const Struct& ReadIndexOfStruct() {
    const uint64_t index = cursor_.Int();
    if (index >= structs_.size()) cursor_.Fail("the metadata refers to a struct that it lacks");
    return structs_[index];
  }

  void ReadEvent() {
    Type type{.id = cursor_.Int()};
    SkipStrings(2);  // Its label and description.
    const std::string path = cursor_.BareUtf8();
    type.name = LaterName(path, path);
    Struct values;
    type.starts_with_its_end = cursor_.Fixed(1) != 0;
    if (type.starts_with_its_end) values.push_back(Number("duration"));
    values.push_back(Number("startTime"));
    if (cursor_.Fixed(1) != 0) values.push_back(Thread());
    if (cursor_.Fixed(1) != 0) values.push_back({"stackTrace", kUnsignedLong, kStackPool});
    cursor_.Bytes(1);  // Whether it is periodic.
    const Struct& own = ReadIndexOfStruct();
    cursor_.Int();
    values.insert(values.end(), own.begin(), own.end());
    Add(std::move(type), std::move(values));
  }

  void ReadPool() {
    const uint64_t number = cursor_.Int();
    Type type{.name = cursor_.BareUtf8(), .id = IdOfOraclePool(number)};
    SkipStrings(1);
    type.id_width = LayoutOfId(cursor_.Fixed(1)).width;
    pools_.insert(number);
    Add(std::move(type), ReadIndexOfStruct());
  }

  Layout LayoutOfId(uint64_t data_type) const {
    if (data_type > kUnsignedLong) cursor_.Fail("the id of a constant is not a number");
    return kPrimitives[data_type];
  }

  // Many types can share a struct, so a short file could describe a great deal.
  void Add(Type type, Struct values) {
    for (const Value& value : values) size_ += sizeof(Field) + value.name.size();
    size_ += sizeof(Type);
    if (size_ > kMostItemsOfMetadata * sizeof(Field)) cursor_.Fail("the metadata is too large");
    unfinished_.emplace_back(std::move(type), std::move(values));
  }

  Field FieldOf(const Value& value, const std::string& owner) const {
    Field field{.name = LaterName(owner + "." + value.name, value.name),
                .type_id = value.struct_id.value_or(IdOfPrimitive(value.data_type)),
                .pooled = !value.struct_id && pools_.contains(value.content),
                .array = value.array};
    if (field.pooled) {
      field.type_id = IdOfOraclePool(value.content);
      field.layout = LayoutOfId(value.data_type);
    }
    return field;
  }

  Cursor& cursor_;
  std::vector<Type> types_;
  std::vector<std::pair<Type, Struct>> unfinished_;
  // Of the current producer.
  std::vector<Struct> structs_;
  std::set<uint64_t> pools_;
  size_t size_ = 0;
};

}  // namespace

OracleMetadata ReadOracleMetadata(Cursor event) {
  if (event.Int() != 0) event.Fail("the metadata is not where the header says");
  return {.types = OracleTypes(event).Finish(),
          .start_millis = event.Long(),
          .end_millis = event.Long(),
          .start_ticks = event.Long(),
          .ticks_per_second = event.Long(),
          .last_checkpoint_offset = event.Long()};
}

}  // namespace hotgrid::jfr
