#include "common/profile/class_library.h"

#include <algorithm>

#include "common/archive.h"
#include "common/error.h"
#include "common/text.h"

namespace hotgrid {
namespace {

constexpr std::string_view kSuffix = ".class";
constexpr std::string_view kVersions = "META-INF/versions/";

// The class and the release of a path in a jar. The class is empty for any other file.
std::pair<std::string, int> ClassAt(std::string_view path) {
  if (!path.ends_with(kSuffix)) return {};
  path.remove_suffix(kSuffix.size());
  int release = 0;
  if (path.starts_with(kVersions)) {
    path.remove_prefix(kVersions.size());
    const std::optional<int> number = ParseNumber<int>(path.substr(0, path.find('/')));
    if (!number) return {};
    release = *number;
    path.remove_prefix(path.find('/') + 1);
  }
  std::string name(path);
  std::ranges::replace(name, '/', '.');
  return {name, release};
}

ClassFile Parse(std::string_view path, std::string_view bytes) {
  try {
    return ParseClassFile(bytes);
  } catch (const InputError& error) {
    throw InputError("{}: {}", path, error.what());
  }
}

}  // namespace

ClassLibrary::ClassLibrary(const std::vector<fs::path>& entries) {
  for (const fs::path& path : entries) entries_.push_back({path});
}

void ClassLibrary::Load(const std::set<std::string>& names) {
  std::set<std::string> missing;
  for (const std::string& name : names) {
    if (!name.empty() && !loaded_.contains(name)) missing.insert(name);
  }
  if (missing.empty()) return;

  std::unordered_map<std::string, std::vector<ClassFile>> definitions;
  for (const std::string& name : missing) definitions[name];
  for (Entry& entry : entries_) {
    Found found;
    if (fs::is_directory(entry.path)) found = ReadFolder(entry.path, missing);
    if (fs::is_regular_file(entry.path)) found = ReadJar(entry, missing);
    for (auto& [key, file] : found) definitions[key.first].push_back(std::move(file));
  }
  loaded_.merge(definitions);
}

const std::vector<ClassFile>& ClassLibrary::Definitions(const std::string& name) const {
  static const std::vector<ClassFile> none;
  const auto found = loaded_.find(name);
  return found == loaded_.end() ? none : found->second;
}

ClassLibrary::Found ClassLibrary::ReadFolder(const fs::path& folder,
                                             const std::set<std::string>& names) {
  std::map<int, fs::path> roots = {{0, folder}};
  for (const fs::path& root : ListFolder(folder / kVersions)) {
    if (const auto release = ParseNumber<int>(root.filename().native())) roots[*release] = root;
  }
  Found found;
  for (const std::string& name : names) {
    std::string relative = name;
    std::ranges::replace(relative, '.', '/');
    for (const auto& [release, root] : roots) {
      const std::string path = fmt::format("{}/{}{}", root.native(), relative, kSuffix);
      std::error_code ignored;
      if (fs::is_regular_file(path, ignored)) found[{name, release}] = Parse(path, ReadFile(path));
    }
  }
  return found;
}

ClassLibrary::Found ClassLibrary::ReadJar(Entry& jar, const std::set<std::string>& names) {
  const auto in_jar = [&](const std::string& name) { return jar.contents->contains(name); };
  if (jar.contents && std::ranges::none_of(names, in_jar)) return {};

  std::unordered_set<std::string> contents;
  Found found;
  const auto wants = [&](const std::string& path) {
    return names.contains(*contents.insert(ClassAt(path).first).first);
  };
  try {
    ReadZip(jar.path, wants, [&](const std::string& path, std::string_view bytes) {
      found[ClassAt(path)] = Parse(path, bytes);
    });
  } catch (const InputError& error) {
    throw InputError("{}: {}", jar.path.native(), error.what());
  }
  jar.contents = std::move(contents);
  return found;
}

std::set<std::string> ListClasses(const std::vector<fs::path>& entries) {
  std::set<std::string> names;
  const auto add = [&](const std::string& path) {
    names.insert(ClassAt(path).first);
    return false;
  };
  for (const fs::path& entry : entries) {
    if (fs::is_regular_file(entry)) ReadZip(entry, add, {});
    if (!fs::is_directory(entry)) continue;
    for (const fs::path& file : fs::recursive_directory_iterator(entry)) {
      add(file.lexically_relative(entry));
    }
  }
  names.erase("");
  return names;
}

}  // namespace hotgrid
