#include "worker/job/jvm_settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <functional>
#include <map>
#include <optional>

#include "common/digest.h"
#include "common/text.h"

namespace hotgrid {
namespace {

using Setting = proto::JvmSetting;

// The value of an option that has none, and all that is shown of a digest.
constexpr char kIsSet[] = "set";

struct JvmOption {
  std::string name;
  // Its value, unless that may be a secret.
  std::optional<std::string> plain_value;
  // It replaces an earlier option of its name. Others, such as -javaagent, add up.
  bool overrides = false;
};

JvmOption ParseJvmOption(const std::string& text) {
  if (text.starts_with("-D")) return {text.substr(0, text.find('=')), std::nullopt, true};
  if (text.starts_with("-XX:+")) return {"-XX:" + text.substr(5), "on", true};
  if (text.starts_with("-XX:-")) return {"-XX:" + text.substr(5), "off", true};
  const bool is_long = text.starts_with("-XX:") || text.starts_with("--");
  const size_t end = text.find_first_of(is_long ? "=" : "=:/0123456789");
  if (end == std::string::npos) return {text, kIsSet};
  const std::string name = text.substr(0, end);
  const std::string value = text.substr(is_long ? end + 1 : end);
  if (IsNumberOrSize(value)) return {name, value, true};
  return {name, std::nullopt};
}

// JMH gives each JVM a new temporary file, with the same content.
bool IsJmhCompilerHints(std::string_view option) {
  return option.starts_with("-XX:CompileCommandFile=") && option.ends_with("compilecommand");
}

std::string WithoutPercentEscapes(std::string text) {
  for (size_t at = text.find('%'); at != std::string::npos; at = text.find('%', at + 1)) {
    unsigned char byte = 0;
    const std::string_view digits = std::string_view(text).substr(at + 1, 2);
    const char* end = std::from_chars(digits.begin(), digits.end(), byte, 16).ptr;
    if (end - digits.begin() == 2) text.replace(at, 3, 1, static_cast<char>(byte));
  }
  return text;
}

std::string WithFolderNames(std::string text, const std::vector<FolderName>& folders) {
  if (text.find("file:") != std::string::npos) text = WithoutPercentEscapes(text);
  for (const auto& [folder, name] : folders) {
    const std::string path = (folder / "").parent_path();
    if (path.size() <= 1) continue;
    for (size_t at = text.find(path); at != std::string::npos; at = text.find(path, at)) {
      const auto next = static_cast<unsigned char>(text[at + path.size()]);
      const bool is_whole = std::isalnum(next) == 0 && next != '-' && next != '_' && next != '.';
      if (is_whole) text.replace(at, path.size(), name);
      at += is_whole ? name.size() : path.size();
    }
  }
  return text;
}

struct SettingValue {
  Setting::Kind kind;
  std::string text;
};

SettingValue ValueOf(const InheritedVariable& variable) {
  // Any of a user's secrets may be among the watched. So few digits cannot confirm a guess at one.
  constexpr size_t kWatchedDigits = 4;
  switch (variable.treatment) {
    case InheritedVariable::Treatment::kPinnedAndShown:
      return {Setting::KIND_PLAIN, '"' + ValidUtf8(variable.value) + '"'};
    case InheritedVariable::Treatment::kPinned:
      return {Setting::KIND_DIGEST, DigestOf(variable.value)};
    case InheritedVariable::Treatment::kWatched:
      break;
  }
  return {Setting::KIND_WATCHED, DigestOf(variable.value).substr(0, kWatchedDigits)};
}

std::map<std::string, SettingValue> ValuesOf(const JvmFacts& jvm,
                                             const std::vector<FolderName>& folders) {
  std::map<std::string, SettingValue> values = {
      {"the number of usable processors", {Setting::KIND_PLAIN, std::to_string(jvm.processors)}},
      {"the usable memory", {Setting::KIND_BYTES, std::to_string(jvm.memory_bytes)}},
      {"the maximum heap", {Setting::KIND_BYTES, std::to_string(jvm.max_heap_bytes)}},
      {"the collector", {Setting::KIND_PLAIN, jvm.collector}}};
  if (jvm.quota_percent > 0) {
    values["the CPU quota"] = {Setting::KIND_PLAIN, fmt::format("{}%", jvm.quota_percent)};
  }
  for (const auto& [name, value] : jvm.build_variables) {
    if (IsSetByLaunchers(name)) continue;
    values[ValidUtf8("the build's variable " + name)] = {Setting::KIND_DIGEST,
                                                         DigestOf(WithFolderNames(value, folders))};
  }
  for (const std::string& raw : jvm.options) {
    if (IsJmhCompilerHints(raw)) continue;
    const std::string text = WithFolderNames(raw, folders);
    const JvmOption option = ParseJvmOption(text);
    SettingValue& value = values[ValidUtf8(option.name)];
    if (option.overrides || value.text == option.plain_value) value.text.clear();
    value = option.plain_value && value.text.empty()
                ? SettingValue{Setting::KIND_PLAIN, *option.plain_value}
                : SettingValue{Setting::KIND_DIGEST, DigestOf(value.text + text)};
  }
  return values;
}

// A setting that no JVM has is returned with the one value "".
Setting FindSetting(const JvmSettings& settings, const std::string& name) {
  const auto found = std::ranges::find(settings, name, &Setting::name);
  if (found != settings.end()) return *found;
  Setting unset;
  unset.set_name(name);
  unset.add_values("");
  return unset;
}

uint64_t BytesOf(const std::string& value) { return ParseNumber<uint64_t>(value).value_or(0); }

std::string ShownValues(const Setting& setting) {
  std::set<std::string> shown;
  for (const std::string& value : setting.values()) {
    shown.insert(value.empty()                           ? "unset"
                 : setting.kind() == Setting::KIND_PLAIN ? value
                 : setting.kind() == Setting::KIND_BYTES
                     ? fmt::format("{} MiB", BytesOf(value) >> 20)
                     : kIsSet);
  }
  return Join({shown.begin(), shown.end()}, " or ");
}

// The kernel keeps a little more or less memory for itself after each boot or update.
bool HasSimilarSizes(const Setting& a, const Setting& b) {
  constexpr uint64_t kTolerancePercent = 2;
  return std::ranges::all_of(a.values(), [&](const std::string& one) {
    return std::ranges::any_of(b.values(), [&](const std::string& other) {
      const auto [low, high] = std::minmax({BytesOf(one), BytesOf(other)});
      return high - low <= high / 100 * kTolerancePercent;
    });
  });
}

bool IsSameSetting(const Setting& pinned, const Setting& now) {
  if (pinned.kind() == Setting::KIND_VARYING) return ShownValues(pinned) == ShownValues(now);
  if (pinned.kind() == Setting::KIND_BYTES) {
    return HasSimilarSizes(pinned, now) && HasSimilarSizes(now, pinned);
  }
  return std::ranges::equal(pinned.values(), now.values());
}

struct SettingChange {
  Setting was;
  Setting is;

  bool IsOfDigestOnly() const {
    return was.kind() == Setting::KIND_DIGEST && ShownValues(was) == ShownValues(is);
  }
  bool IsOfWatchedVariable() const {
    return was.kind() == Setting::KIND_WATCHED || is.kind() == Setting::KIND_WATCHED;
  }
};

std::vector<SettingChange> AllChangesOf(const JvmSettings& pinned, const JvmSettings& now) {
  std::set<std::string> names;
  for (const Setting& setting : pinned) names.insert(setting.name());
  for (const Setting& setting : now) names.insert(setting.name());
  std::vector<SettingChange> changes;
  for (const std::string& name : names) {
    SettingChange change{FindSetting(pinned, name), FindSetting(now, name)};
    if (!IsSameSetting(change.was, change.is)) changes.push_back(std::move(change));
  }
  return changes;
}

std::vector<SettingChange> ChangesOf(const JvmSettings& pinned, const JvmSettings& now) {
  std::vector<SettingChange> changes = AllChangesOf(pinned, now);
  std::erase_if(changes, std::mem_fn(&SettingChange::IsOfWatchedVariable));
  return changes;
}

}  // namespace

JvmSettings SettingsOf(const std::set<JvmFacts>& jvms, const std::vector<FolderName>& folders,
                       const std::vector<InheritedVariable>& variables) {
  struct Seen {
    Setting::Kind kind = Setting::KIND_PLAIN;
    std::set<std::string> values;
    size_t jvms = 0;
  };
  std::map<std::string, Seen> all;
  for (const JvmFacts& jvm : jvms) {
    for (const auto& [name, value] : ValuesOf(jvm, folders)) {
      Seen& seen = all[name];
      if (value.kind != Setting::KIND_PLAIN) seen.kind = value.kind;
      seen.values.insert(value.text);
      ++seen.jvms;
    }
  }
  for (const InheritedVariable& variable : variables) {
    const SettingValue value = ValueOf(variable);
    const std::string label = value.kind == Setting::KIND_WATCHED ? "" : "the variable ";
    all[ValidUtf8(label + variable.name)] = {value.kind, {value.text}, jvms.size()};
  }
  JvmSettings settings;
  for (const auto& [name, seen] : all) {
    Setting& setting = *settings.Add();
    setting.set_name(name);
    setting.set_kind(seen.kind);
    if (seen.jvms < jvms.size()) setting.add_values("");
    for (const std::string& value : seen.values) setting.add_values(value);
  }
  return settings;
}

std::vector<std::string> DescribeChanges(const JvmSettings& pinned, const JvmSettings& now) {
  std::vector<std::string> phrases;
  for (const SettingChange& change : ChangesOf(pinned, now)) {
    phrases.push_back(change.IsOfDigestOnly()
                          ? change.was.name() + " has another value"
                          : fmt::format("{} was {} and is now {}", change.was.name(),
                                        ShownValues(change.was), ShownValues(change.is)));
  }
  return phrases;
}

std::vector<std::string> ChangedWatchedVariables(const JvmSettings& pinned,
                                                 const JvmSettings& now) {
  std::vector<std::string> names;
  for (const SettingChange& change : AllChangesOf(pinned, now)) {
    if (change.IsOfWatchedVariable()) names.push_back(change.was.name());
  }
  return names;
}

bool MayDifferByChance(const JvmSettings& pinned, const JvmSettings& now) {
  const std::vector<SettingChange> changes = ChangesOf(pinned, now);
  return !changes.empty() && std::ranges::all_of(changes, &SettingChange::IsOfDigestOnly);
}

std::vector<std::string> MarkVarying(JvmSettings& pinned, const JvmSettings& first,
                                     const JvmSettings& second) {
  const auto differ = [](const Setting& was, const Setting& is) {
    return !IsSameSetting(was, is) && SettingChange{was, is}.IsOfDigestOnly();
  };
  std::vector<std::string> names;
  for (Setting& setting : pinned) {
    const Setting one = FindSetting(first, setting.name());
    const Setting two = FindSetting(second, setting.name());
    if (!differ(setting, one) || !differ(setting, two) || !differ(one, two)) continue;
    setting.set_kind(Setting::KIND_VARYING);
    names.push_back(setting.name());
  }
  return names;
}

}  // namespace hotgrid
