#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/error.h"

namespace hotgrid {

// A position in a file. Lines and columns are counted from 1. With line 0, `file` is a flag.
struct Place {
  std::shared_ptr<const std::string> file;
  int line = 1;
  int column = 1;

  // Throws InputError, as in `study.yaml:14:5: unknown key "profiler"`.
  template <typename... Args>
  [[noreturn]] void Fail(fmt::format_string<Args...> format, Args&&... args) const {
    throw InputError("{}{}: {}", *file, line == 0 ? "" : fmt::format(":{}:{}", line, column),
                     fmt::format(format, std::forward<Args>(args)...));
  }
};

// A YAML value with its aliases and `<<` merges resolved. A scalar stays the text that was
// written, so that `1.10` is not 1.1.
struct Yaml {
  enum class Kind { kNull, kScalar, kList, kMap };
  struct Entry;

  Kind kind = Kind::kNull;
  Place place = {};
  // For a null: "null" or "~", or empty where nothing was written.
  std::string text = {};
  std::vector<Yaml> items = {};
  // In the file's order. Keys are scalars, and distinct.
  std::vector<Entry> entries;
};

struct Yaml::Entry {
  Yaml key;
  Yaml value;
};

inline constexpr size_t kMaxYamlBytes = 1 << 20;

// Parses a text file with one document (see DecodeText), in bounded time and memory. Throws
// InputError.
Yaml ParseYaml(std::string_view bytes, const std::string& file);

}  // namespace hotgrid
