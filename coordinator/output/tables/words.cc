#include "coordinator/output/tables/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "common/text.h"

namespace hotgrid {

std::string AsSentence(std::string clause) {
  if (clause.empty()) return clause;
  clause.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(clause.front())));
  return clause.ends_with('.') ? clause : clause + ".";
}

std::string ListInWords(std::vector<std::string> names, size_t most) {
  if (const size_t count = names.size(); count > most) {
    names.resize(most - 1);
    names.push_back(fmt::format("{} more", count - names.size()));
  }
  if (names.size() < 2) return Join(names, "");
  const std::string last = std::move(names.back());
  names.pop_back();
  return fmt::format("{} and {}", Join(names, ", "), last);
}

std::string ForReading(std::string_view label) {
  static constexpr auto kSpellings = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"?extends", "? extends "}, {"?super", "? super "}, {",", ", "}});
  const size_t start = label.find('(');
  // A native function is spelt with spaces already.
  if (start == std::string_view::npos || label.find(' ', start) != std::string_view::npos) {
    return std::string(label);
  }
  std::string text(label.substr(0, start));
  for (std::string_view rest = label.substr(start); !rest.empty();) {
    const auto spelling = std::ranges::find_if(
        kSpellings, [&](const auto& it) { return rest.starts_with(it.first); });
    const bool is_plain = spelling == kSpellings.end();
    text += is_plain ? rest.substr(0, 1) : spelling->second;
    rest.remove_prefix(is_plain ? 1 : spelling->first.size());
  }
  return text;
}

std::string WithoutPackage(const std::string& name) {
  const size_t end = std::min(name.find_first_of("( <"), name.size());
  for (size_t start = 0; start < end; start = std::min(name.find('.', start), end) + 1) {
    if (std::isupper(static_cast<unsigned char>(name[start])) != 0) return name.substr(start);
  }
  return name;
}

std::string WithShortPackage(const std::string& name) {
  const std::string rest = WithoutPackage(name);
  const std::string package = name.substr(0, name.size() - rest.size());
  std::string initials;
  for (const std::string_view part : Split(package, '.')) {
    if (part.empty()) continue;
    // A byte of another alphabet is no whole character.
    initials.append(part.substr(0, (part.front() & 0x80) == 0 ? 1 : part.size())).append(".");
  }
  return initials + rest;
}

std::map<std::string, std::string> ShortNamesOf(const std::set<std::string>& names,
                                                std::string (*shorten)(const std::string&)) {
  std::map<std::string, std::string> short_names;
  std::map<std::string, size_t> uses;
  for (const std::string& name : names) ++uses[short_names[name] = shorten(name)];
  for (auto& [name, short_name] : short_names) {
    if (uses[short_name] > 1) short_name = name;
  }
  return short_names;
}

}  // namespace hotgrid
