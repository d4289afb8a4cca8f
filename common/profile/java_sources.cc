#include "common/profile/java_sources.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "common/text.h"

namespace hotgrid {
namespace {

bool IsIdentifierByte(unsigned char c) {
  return std::isalnum(c) != 0 || c == '_' || c == '$' || c >= 0x80;
}

// A declaration has a type before its name, where a call has punctuation or one of a few keywords.
bool EndsWithType(std::string_view text) {
  constexpr auto kKeywords =
      std::to_array<std::string_view>({"assert", "else", "new", "return", "throw", "yield"});
  if (text.empty() || IsIdentifierByte(text.back())) return false;
  text = Trim(text);
  if (text.ends_with(']') || text.ends_with('>')) return !text.ends_with("->");
  const std::string_view word(std::find_if_not(text.rbegin(), text.rend(), IsIdentifierByte).base(),
                              text.end());
  return !word.empty() && std::ranges::count(kKeywords, word) == 0;
}

bool DeclaresMethod(std::string_view source, std::string_view name) {
  for (size_t at = source.find(name); at != source.npos; at = source.find(name, at + 1)) {
    if (Trim(source.substr(at + name.size())).starts_with('(') &&
        EndsWithType(source.substr(0, at))) {
      return true;
    }
  }
  return false;
}

}  // namespace

JavaSources::JavaSources(const fs::path& folder) {
  for (const fs::directory_entry& entry :
       fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
    if (entry.path().extension() == ".java") files_.emplace(entry.path().filename(), entry.path());
  }
}

bool JavaSources::Declare(const Method& method) const {
  std::string ending = "/" + method.class_name;
  std::ranges::replace(ending, '.', '/');
  ending += ".java";
  const auto [first, last] = files_.equal_range(fs::path(ending).filename());
  return std::any_of(first, last, [&](const auto& file) {
    return file.second.native().ends_with(ending) &&
           DeclaresMethod(TryReadFile(file.second).value_or(""), method.name);
  });
}

}  // namespace hotgrid
