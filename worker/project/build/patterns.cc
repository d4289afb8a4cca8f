#include "worker/project/build/patterns.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <regex>
#include <span>

#include "common/error.h"
#include "common/text.h"

namespace hotgrid {
namespace {

std::string_view WithoutPackage(std::string_view class_name) {
  return class_name.substr(class_name.rfind('.') + 1);
}

std::string AsPath(std::string_view name) {
  std::string path(name);
  std::ranges::replace(path, '.', '/');
  return path;
}

// Surefire finds a class at any depth, and takes its name, its source file or its class file.
bool MatchesClass(std::string_view pattern, std::string_view class_name) {
  for (const std::string_view extension : {".java", ".class", ".*"}) {
    if (pattern.ends_with(extension)) pattern.remove_suffix(extension.size());
  }
  std::string glob = AsPath(pattern);
  for (size_t at = glob.find("**/"); at != std::string::npos; at = glob.find("**/")) {
    glob.replace(at, 3, "*");
  }
  return pattern.empty() || MatchesGlob("*/" + glob, "/" + AsPath(class_name));
}

// Compares a path with a pattern, part by part. The part "**" matches any number of parts.
bool MatchesParts(std::span<const std::string_view> globs,
                  std::span<const std::string_view> parts) {
  if (globs.empty()) return parts.empty();
  if (globs[0] == "**") {
    return MatchesParts(globs.subspan(1), parts) ||
           (!parts.empty() && MatchesParts(globs, parts.subspan(1)));
  }
  return !parts.empty() && MatchesGlob(globs[0], parts[0]) &&
         MatchesParts(globs.subspan(1), parts.subspan(1));
}

bool MatchesRegex(std::string_view pattern, const std::string& text) {
  try {
    return pattern.empty() || std::regex_match(text, std::regex(pattern.begin(), pattern.end()));
  } catch (const std::regex_error&) {
    throw InputError("cannot apply Surefire's %regex[{}]; use launcher: build-tool", pattern);
  }
}

struct SurefirePattern {
  bool is_regex = false;
  std::string_view classes;
  std::string_view methods;

  explicit SurefirePattern(std::string_view text) {
    constexpr std::string_view kRegex = "%regex[";
    is_regex = text.starts_with(kRegex) && text.ends_with(']');
    if (is_regex) text = text.substr(kRegex.size(), text.size() - kRegex.size() - 1);
    const size_t hash = text.find('#');
    classes = text.substr(0, hash);
    if (hash != std::string_view::npos) methods = text.substr(hash + 1);
  }

  bool Matches(const TestId& test) const {
    if (is_regex) {
      return MatchesRegex(classes, AsPath(test.class_name) + ".class") &&
             MatchesRegex(methods, test.method);
    }
    const auto matches_method = [&](std::string_view glob) {
      // What follows a bracket chooses among invocations, but we run a method as a whole.
      return glob.empty() || MatchesGlob(glob.substr(0, glob.find('[')), test.method);
    };
    return (MatchesClass(classes, test.class_name) || MatchesClass(classes, test.root)) &&
           std::ranges::any_of(Split(methods, '+'), matches_method);
  }
};

}  // namespace

bool SurefireSelects(std::string_view patterns, const TestId& test) {
  if (patterns.find('#') == std::string_view::npos) return true;
  bool some_methods_are_included = false;
  bool included = false;
  for (std::string_view text : Split(patterns, ',')) {
    text = Trim(text);
    if (text.empty()) continue;
    const bool excludes = text.starts_with('!');
    const SurefirePattern pattern(text.substr(excludes ? 1 : 0));
    if (excludes) {
      if (!pattern.methods.empty() && pattern.Matches(test)) return false;
    } else {
      some_methods_are_included |= !pattern.methods.empty();
      included |= pattern.Matches(test);
    }
  }
  return included || !some_methods_are_included;
}

bool SurefireMatchesFile(std::string_view pattern, const std::string& path) {
  const SurefirePattern parsed(pattern);
  if (parsed.is_regex) return MatchesRegex(parsed.classes, path);
  std::string glob(pattern);
  if (glob.ends_with(".java")) glob.replace(glob.rfind('.'), std::string::npos, ".class");
  if (glob.ends_with('/')) glob += "**";
  return MatchesParts(Split(glob, '/'), Split(path, '/'));
}

bool GradleMatches(std::string_view pattern, const TestId& test) {
  const bool simple = !pattern.empty() && std::isupper(static_cast<unsigned char>(pattern[0])) != 0;
  const std::string_view glob = pattern.substr(0, pattern.find('['));
  return std::ranges::any_of(std::array{test.class_name, test.root}, [&](const std::string& full) {
    const std::string name(simple ? WithoutPackage(full) : full);
    return MatchesGlob(glob, name) ||
           (full == test.class_name && MatchesGlob(glob, name + "." + test.method));
  });
}

}  // namespace hotgrid
