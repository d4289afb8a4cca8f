#include "coordinator/matrix/values.h"

#include <google/protobuf/descriptor.h>

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "common/text.h"

namespace hotgrid {
namespace {

using Kind = Yaml::Kind;

std::string Describe(const Yaml& value) {
  switch (value.kind) {
    case Kind::kScalar:
      return fmt::format("\"{}\"", value.text);
    case Kind::kList:
      return "a list";
    case Kind::kMap:
      return "a map";
    case Kind::kNull:
      break;
  }
  return "nothing";
}

[[noreturn]] void FailExpecting(const Yaml& value, std::string_view expected) {
  value.place.Fail("expected {}, and found {}", expected, Describe(value));
}

[[noreturn]] void FailAsUnknown(const Yaml& word, std::string_view noun,
                                const std::vector<std::string>& known) {
  const std::string hint = DidYouMean(word.text, known);
  word.place.Fail("unknown {} \"{}\"{}", noun, word.text,
                  hint.empty() ? "; use one of " + Join(known, ", ") : hint);
}

std::vector<std::string> KeyNames(Section section) {
  std::vector<std::string> names;
  for (const MatrixKey& key : MatrixKeys().at(section)) names.emplace_back(key.name);
  return names;
}

const Yaml& EmptyMap() {
  static const Yaml empty{Kind::kMap, {std::make_shared<const std::string>("the defaults")}};
  return empty;
}

}  // namespace

std::string TextOf(const Yaml& value) {
  if (value.kind != Kind::kScalar || value.text.empty()) FailExpecting(value, "text");
  return value.text;
}

std::string PlainNameOf(const Yaml& value) {
  constexpr size_t kMaxLength = 100;
  std::string name = TextOf(value);
  const auto is_forbidden = [](unsigned char c) { return c == '/' || c < ' ' || c == 0x7F; };
  if (name.size() > kMaxLength || name.starts_with('.') || name.starts_with('-') ||
      std::ranges::any_of(name, is_forbidden)) {
    value.place.Fail(
        "a name has at most {} bytes, no \"/\" or control character, and no leading "
        "\".\" or \"-\"",
        kMaxLength);
  }
  return name;
}

bool BooleanOf(const Yaml& value) {
  const std::string word = Lowercase(value.text);
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  FailExpecting(value, "true or false");
}

uint32_t NumberOf(const Yaml& value, uint32_t min, uint32_t max) {
  const std::optional<uint32_t> number = ParseNumber<uint32_t>(value.text);
  if (!number || *number < min || *number > max) {
    FailExpecting(value, fmt::format("a whole number from {} to the limit of {}", min, max));
  }
  return *number;
}

Duration DurationOf(const Yaml& value) {
  const std::optional<Duration> duration = ParseDuration(value.text);
  if (!duration || *duration <= Duration::zero()) {
    FailExpecting(value, "a time of whole milliseconds with its unit, such as 10ms, 90s or 1h30m");
  }
  return *duration;
}

fs::path PathOf(const Yaml& value, const fs::path& base) {
  const std::string text = TextOf(value);
  const bool at_home = text == "~" || text.starts_with("~/");
  const fs::path path = at_home ? fs::path(EnvironmentValue("HOME") + text.substr(1)) : base / text;
  const fs::path normal = path.lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

void RefuseListWithoutBrackets(const Yaml& value) {
  if (value.text.find(',') == std::string::npos) return;
  value.place.Fail("\"{0}\" is one value; a list has brackets, as in [{0}]", value.text);
}

size_t ChoiceOf(const Yaml& value, std::string_view noun, const std::vector<std::string>& choices) {
  if (value.kind != Kind::kScalar) FailExpecting(value, "one of " + Join(choices, ", "));
  auto found = std::ranges::find(choices, value.text);
  if (found == choices.end()) found = std::ranges::find(choices, Lowercase(value.text));
  if (found == choices.end()) {
    RefuseListWithoutBrackets(value);
    FailAsUnknown(value, noun, choices);
  }
  return found - choices.begin();
}

size_t ChoiceOf(const Yaml& value, const MatrixKey& key) {
  return ChoiceOf(value, key.type.noun, key.type.choices);
}

std::span<const Yaml> ItemsOf(const Yaml& value) {
  return value.kind == Kind::kList ? std::span(value.items) : std::span(&value, 1);
}

std::vector<Yaml> ArgumentsOf(const Yaml& value) {
  if (value.kind == Kind::kList) return value.items;
  const std::string text = TextOf(value);
  if (text.find_first_of("'\"") != std::string::npos) {
    value.place.Fail("no shell reads these quotes; write a list, with an item for each argument");
  }
  std::vector<Yaml> words;
  std::istringstream stream(text);
  for (std::string word; stream >> word;) words.push_back({Kind::kScalar, value.place, word});
  return words;
}

KeyReader::KeyReader(const Yaml& map, Section section) : map_(map), section_(section) {
  if (map.kind != Kind::kMap) {
    FailExpecting(map, fmt::format("keys such as `{}: ...`", KeyNames(section).front()));
  }
  for (const auto& [key, value] : map.entries) {
    if (FindKey(section, key.text) == nullptr) FailAsUnknown(key, "key", KeyNames(section));
  }
}

KeyReader::KeyReader(const Yaml* map, Section section)
    : KeyReader(map != nullptr ? *map : EmptyMap(), section) {}

const Yaml* KeyReader::operator[](std::string_view key) const {
  const MatrixKey& known = GetKey(section_, key);
  for (const auto& [name, value] : map_.entries) {
    if (name.text != known.name) continue;
    if (value.kind != Kind::kNull) return &value;
    if (value.text.empty()) name.place.Fail("\"{}\" has no value; give it one, or remove it", key);
  }
  return nullptr;
}

Yaml KeyReader::ValueOrDefault(std::string_view key) const {
  if (const Yaml* value = (*this)[key]) return *value;
  const std::string_view text = GetKey(section_, key).default_value;
  if (text.empty()) throw std::logic_error(fmt::format("the key \"{}\" has no default", key));
  return {Kind::kScalar, map_.place, std::string(text)};
}

bool KeyReader::Boolean(std::string_view key) const { return BooleanOf(ValueOrDefault(key)); }

uint32_t KeyReader::Number(std::string_view key) const {
  const KeyType& type = GetKey(section_, key).type;
  return NumberOf(ValueOrDefault(key), type.min, type.max);
}

Duration KeyReader::Time(std::string_view key) const { return DurationOf(ValueOrDefault(key)); }

std::string KeyReader::Choice(std::string_view key) const {
  const MatrixKey& row = GetKey(section_, key);
  return row.type.choices[ChoiceOf(ValueOrDefault(key), row)];
}

int KeyReader::ChoiceIn(const google::protobuf::EnumDescriptor& type, std::string_view key) const {
  std::string name = Lowercase(type.name()) + "_" + Choice(key);
  std::ranges::replace(name, '-', '_');
  for (int i = 0; i < type.value_count(); ++i) {
    if (Lowercase(type.value(i)->name()) == name) return type.value(i)->number();
  }
  throw std::logic_error(fmt::format("{} lacks {}", type.full_name(), name));
}

std::string KeyReader::Text(std::string_view key) const {
  return HasValueOrDefault(key) ? TextOf(ValueOrDefault(key)) : "";
}

std::vector<std::string> KeyReader::TextList(std::string_view key) const {
  if (!HasValueOrDefault(key)) return {};
  const Yaml list = ValueOrDefault(key);
  std::vector<std::string> texts;
  for (const Yaml& item : ItemsOf(list)) texts.push_back(TextOf(item));
  return texts;
}

bool KeyReader::HasValueOrDefault(std::string_view key) const {
  return (*this)[key] != nullptr || !GetKey(section_, key).default_value.empty();
}

}  // namespace hotgrid
