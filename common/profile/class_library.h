#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "common/files.h"
#include "common/profile/class_file.h"

namespace hotgrid {

// The class files in a list of folders and jars. Each class is read once, on request.
class ClassLibrary {
 public:
  // Like a JVM, it ignores an entry that is missing or is neither a folder nor a jar.
  explicit ClassLibrary(const std::vector<fs::path>& entries);

  // Reads the named classes. Pass many names at once, because each call reads through the jars.
  // Throws InputError, naming the file, if a class is damaged.
  void Load(const std::set<std::string>& names);

  // Every definition of a loaded class, in the order of the entries. Within a multi-release entry
  // the base version is first, and the others follow by rising release.
  const std::vector<ClassFile>& Definitions(const std::string& name) const;

 private:
  // By class, then by release, which is 0 for the base version.
  using Found = std::map<std::pair<std::string, int>, ClassFile>;

  struct Entry {
    fs::path path;
    // The classes of a jar, once it has been read.
    std::optional<std::unordered_set<std::string>> contents = {};
  };

  static Found ReadFolder(const fs::path& folder, const std::set<std::string>& names);
  static Found ReadJar(Entry& jar, const std::set<std::string>& names);

  std::vector<Entry> entries_;
  std::unordered_map<std::string, std::vector<ClassFile>> loaded_;
};

// The names of all classes in the folders and jars.
std::set<std::string> ListClasses(const std::vector<fs::path>& entries);

}  // namespace hotgrid
