#include <algorithm>
#include <array>

#include "common/error.h"
#include "common/text.h"
#include "worker/project/build/patterns.h"
#include "worker/project/build/properties.h"
#include "worker/project/build/surefire.h"

namespace hotgrid {
namespace {

using Pair = std::pair<std::string_view, std::string_view>;

// Surefire's providers, and the runner's classes that do the same.
constexpr auto kFrameworks = std::to_array<Pair>({
    {"JUnit3Provider", "Junit3"},
    {"JUnit4Provider", "Junit4"},
    {"JUnitCoreProvider", "Junit4"},
    {"JUnitPlatformProvider", "JunitPlatform"},
    {"TestNGProvider", "TestNg"},
});

// A provider's lists, and the runner's settings for their items.
constexpr auto kListSettings = std::to_array<Pair>({
    {"groups", "include-group"},
    {"excludegroups", "exclude-group"},
    {"excludedgroups", "exclude-group"},
    {"includejunit5engines", "include-engine"},
    {"excludejunit5engines", "exclude-engine"},
    {"listener", "listener"},
});

std::string ValueOf(const Properties& properties, std::string_view key) {
  const auto found = properties.find(std::string(key));
  return found == properties.end() ? "" : found->second;
}

// The values of PREFIX0, PREFIX1 and so on.
std::vector<std::string> Numbered(const Properties& properties, std::string_view prefix) {
  std::vector<std::string> values;
  while (true) {
    const auto found = properties.find(fmt::format("{}{}", prefix, values.size()));
    if (found == properties.end()) return values;
    values.push_back(found->second);
  }
}

// The paths are absolute, and Surefire cuts them at each comma.
std::vector<std::string> SuiteFiles(const Properties& provider) {
  std::vector<std::string> files;
  for (const std::string& piece : Numbered(provider, "testSuiteXmlFiles")) {
    if (piece.starts_with('/') || files.empty()) {
      files.push_back(piece);
    } else {
      files.back() += "," + piece;
    }
  }
  return files;
}

// Surefire 2.12 and older leave it to the tests' JVM to find the classes.
std::vector<std::string> ScanTestClasses(const Properties& provider) {
  const fs::path folder = ValueOf(provider, "testClassesDirectory");
  if (!fs::is_directory(folder)) return {};
  const std::vector<std::string> includes = Numbered(provider, "includes");
  const std::vector<std::string> excludes = Numbered(provider, "excludes");
  const std::vector<std::string> requested = Numbered(provider, "specificTest");
  std::vector<std::string> classes;
  for (const fs::path& file : fs::recursive_directory_iterator(folder)) {
    if (file.extension() != ".class") continue;
    const std::string path = file.lexically_relative(folder);
    const auto matches = [&](const auto& pattern) { return SurefireMatchesFile(pattern, path); };
    if (std::ranges::none_of(includes, matches) || std::ranges::any_of(excludes, matches)) continue;
    if (!requested.empty() && std::ranges::none_of(requested, matches)) continue;
    std::ranges::replace(classes.emplace_back(fs::path(path).replace_extension()), '/', '.');
  }
  return classes;
}

std::vector<std::string> ReadNulTerminated(const fs::path& file) {
  const std::string text = ReadFile(file);
  const std::vector<std::string_view> pieces = Split(text, '\0');
  return {pieces.begin(), pieces.end() - 1};
}

// Surefire writes one argument on each line, and may quote it.
std::vector<std::string> ReadArgumentFile(const fs::path& file) {
  const std::string text = ReadFile(file);
  std::vector<std::string> arguments;
  for (const std::string_view line : Lines(text)) {
    std::string& argument = arguments.emplace_back();
    for (size_t i = 0; i < line.size(); ++i) {
      if (line[i] == '\\' && i + 1 < line.size()) {
        argument += line[++i];
      } else if (line[i] != '"') {
        argument += line[i];
      }
    }
  }
  return arguments;
}

// Leaves out Surefire's own jars, but not the launcher or the engines that it adds.
void AddLibraries(const std::vector<std::string>& entries, std::vector<fs::path>& path) {
  for (const std::string& entry : entries) {
    if (entry.empty() || entry.find("/org/apache/maven/surefire/") != std::string::npos) continue;
    if (std::ranges::count(path, fs::path(entry)) == 0) path.emplace_back(entry);
  }
}

// The arguments up to the main class. Where modules are used, they have both paths.
void ReadJvmArguments(const std::vector<std::string>& arguments, Suite& suite) {
  for (auto argument = arguments.begin(); argument != arguments.end(); ++argument) {
    if (*argument == "-jar" || argument->ends_with(".ForkedBooter")) return;
    const bool modules = *argument == "--module-path";
    if ((modules || *argument == "--class-path") && argument + 1 != arguments.end()) {
      const std::vector<std::string_view> entries = Split(*++argument, ':');
      AddLibraries({entries.begin(), entries.end()},
                   modules ? suite.module_path : suite.class_path);
    } else {
      suite.jvm_options.push_back(*argument);
    }
  }
}

void ReadProviderSettings(const Properties& provider, Suite& suite) {
  const std::string name = ValueOf(provider, "providerConfiguration");
  const auto* framework =
      std::ranges::find(kFrameworks, name.substr(name.rfind('.') + 1), &Pair::first);
  if (framework == kFrameworks.end()) {
    throw InputError(
        "cannot capture {}, whose Surefire provider is \"{}\"; use launcher: build-tool",
        suite.name, name);
  }
  suite.framework = framework->second;
  suite.candidates = Numbered(provider, "tc.");
  if (suite.candidates.empty() && SuiteFiles(provider).empty())
    suite.candidates = ScanTestClasses(provider);
  for (const auto& [key, kind] : kListSettings) {
    const std::string list = ValueOf(provider, key);
    for (const std::string_view item : Split(list, ',')) {
      if (Trim(item).empty()) continue;
      suite.settings.push_back({std::string(kind), std::string(Trim(item))});
    }
  }
  for (const auto& [key, value] : ParseProperties(ValueOf(provider, "configurationParameters"))) {
    suite.settings.push_back({"parameter", key, value});
  }
  for (const std::string& file : SuiteFiles(provider)) {
    suite.settings.push_back({"suite-file", file});
  }
  if (ValueOf(provider, "enableAssertions") == "true") {
    suite.jvm_options.insert(suite.jvm_options.begin(), "-ea");
  }
  suite.selects = [patterns = ValueOf(provider, "requestedTest")](const TestId& test) {
    return SurefireSelects(patterns, test);
  };
}

void ReadEnvironment(const fs::path& fork, Suite& suite) {
  for (const std::string& variable : ReadNulTerminated(fork / "environment")) {
    const size_t equals = variable.find('=');
    suite.env[variable.substr(0, equals)] = variable.substr(equals + 1);
  }
  suite.folder = ReadNulTerminated(fork / "folder").at(0);
}

}  // namespace

Suite ReadSurefireFork(const fs::path& fork, Suite suite) {
  ReadEnvironment(fork, suite);
  std::vector<std::string> arguments;
  // The provider's, and then the system properties if there are any.
  std::vector<Properties> files;
  size_t position = 0;
  for (const std::string& argument : ReadNulTerminated(fork / "arguments")) {
    const fs::path kept = fork / std::to_string(position++);
    if (!fs::exists(kept)) {
      arguments.push_back(argument);
    } else if (argument.starts_with('@')) {
      std::ranges::move(ReadArgumentFile(kept), std::back_inserter(arguments));
    } else {
      files.push_back(ParseProperties(ReadFile(kept)));
    }
  }
  if (files.empty()) {
    throw InputError("cannot capture how Surefire starts {}; use launcher: build-tool", suite.name);
  }

  ReadJvmArguments(arguments, suite);
  if (suite.module_path.empty()) {
    AddLibraries(Numbered(files[0], "classPathUrl."), suite.class_path);
    AddLibraries(Numbered(files[0], "surefireClassPathUrl."), suite.class_path);
  }
  ReadProviderSettings(files[0], suite);
  suite.settings.push_back({"input", "open"});
  files.resize(2);
  for (const auto& [name, value] : files[1]) {
    if (name != "maven.ext.class.path") suite.settings.push_back({"property", name, value});
  }
  return suite;
}

}  // namespace hotgrid
