#include "common/profile/jfr/metadata.h"

#include <map>

#include "common/error.h"
#include "common/text.h"

namespace hotgrid::jfr {
namespace {

// Far deeper than any JVM nests its metadata.
constexpr int kMaxDepth = 16;

// The metadata is a tree of elements, as XML is, over a table of strings.
class Metadata {
 public:
  struct Element {
    std::string_view tag;
    std::string_view name, id, type, pooled, dimension;
    std::vector<Element> fields;
  };

  explicit Metadata(Cursor event) : cursor_(event) {
    if (cursor_.Long() != 0) cursor_.Fail("the metadata is not where the header says");
    for (int i = 0; i < 3; ++i) cursor_.Long();  // Its time, duration and number.
    strings_.resize(CountItems());
    for (std::string& string : strings_) string = cursor_.String().text;
    ReadElement(0);
  }

  const std::vector<Element>& classes() const { return classes_; }

 private:
  size_t CountItems() {
    const size_t count = cursor_.Length();
    items_ += count;
    if (items_ > kMostItemsOfMetadata) cursor_.Fail("the metadata is too large");
    return count;
  }

  std::string_view ReadString() {
    const uint64_t index = cursor_.Int();
    if (index >= strings_.size()) cursor_.Fail("the metadata refers to a string that it lacks");
    return strings_[index];
  }

  Element ReadElement(int depth) {
    if (depth > kMaxDepth) cursor_.Fail("the metadata is nested too deeply");
    Element element{.tag = ReadString()};
    for (size_t left = cursor_.Length(); left > 0; --left) {
      const std::string_view key = ReadString();
      const std::string_view value = ReadString();
      if (key == "name") element.name = value;
      if (key == "id") element.id = value;
      if (key == "class") element.type = value;
      if (key == "constantPool") element.pooled = value;
      if (key == "dimension") element.dimension = value;
    }
    for (size_t left = CountItems(); left > 0; --left) {
      Element child = ReadElement(depth + 1);
      if (child.tag == "field") {
        element.fields.push_back(std::move(child));
      } else if (child.tag == "class") {
        classes_.push_back(std::move(child));
      }
    }
    return element;
  }

  Cursor cursor_;
  size_t items_ = 0;
  std::vector<std::string> strings_;
  std::vector<Element> classes_;
};

Layout LayoutOf(std::string_view type, bool compressed) {
  static const std::map<std::string_view, uint32_t> widths = {
      {"boolean", 1}, {"byte", 1},  {"char", 2}, {"short", 2},
      {"int", 4},     {"float", 4}, {"long", 8}, {"double", 8}};
  if (type == "java.lang.String") return {Layout::kString};
  const auto found = widths.find(type);
  if (found == widths.end()) return {Layout::kStruct};
  const bool varint = compressed && found->second > 1 && type != "float" && type != "double";
  return {varint ? Layout::kVarint : Layout::kFixed, found->second};
}

uint64_t ParseId(std::string_view text) {
  const std::optional<int64_t> id = ParseNumber<int64_t>(text);
  if (!id) throw InputError("damaged metadata: the id of a type is not a number");
  return *id;
}

}  // namespace

std::vector<Type> ReadMetadata(Cursor event, bool compressed) {
  const Metadata metadata(event);
  const Layout id_layout = LayoutOf("long", compressed);
  std::vector<Type> types;
  for (const Metadata::Element& element : metadata.classes()) {
    Type& type = types.emplace_back(Type{.name = std::string(element.name),
                                         .id = ParseId(element.id),
                                         .layout = LayoutOf(element.name, compressed)});
    for (const Metadata::Element& field : element.fields) {
      type.fields.push_back({.name = std::string(field.name),
                             .type_id = ParseId(field.type),
                             .pooled = field.pooled == "true",
                             .array = field.dimension == "1",
                             .layout = id_layout});
    }
  }
  return types;
}

}  // namespace hotgrid::jfr
