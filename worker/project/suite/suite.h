#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "common/files.h"
#include "worker/project/java/records.h"
#include "worker/project/suite/test_id.h"

namespace hotgrid {

// A group of tests that a build runs together, and how it starts their JVM. That is one execution
// of Surefire, or one Test task of Gradle. With `launcher: build-tool`, only the first five fields
// are set.
struct Suite {
  // The module's folder relative to the project; empty for the root module.
  std::string module;
  // Its position among the module's suites, from 0.
  uint32_t index = 0;
  // Its name in the build tool.
  std::string name;
  std::vector<fs::path> class_path;
  // The build starts a new JVM after this many test classes. 0: never.
  uint32_t classes_per_jvm = 0;

  std::vector<fs::path> module_path;
  std::vector<std::string> jvm_options;
  // The JVM's working folder.
  fs::path folder;
  // The JVM's complete environment.
  std::map<std::string, std::string> env;
  // The runner's class for the test framework, such as "Junit4".
  std::string framework;
  // The classes that the build passes to the framework.
  std::vector<std::string> candidates;
  // For the runner: system properties, groups, listeners and the like.
  std::vector<Record> settings;
  // The build's filter on test methods. Null if it has none.
  std::function<bool(const TestId&)> selects;
  // It runs another suite's classes with a second framework, so it is normal that it has no tests.
  bool may_be_empty = false;

  // The module path and then the class path, which is the order in which a JVM searches.
  std::vector<fs::path> Libraries() const {
    std::vector<fs::path> all = module_path;
    all.insert(all.end(), class_path.begin(), class_path.end());
    return all;
  }
  bool HasSetting(std::string_view kind) const {
    return std::ranges::any_of(settings, [&](const Record& setting) { return setting[0] == kind; });
  }
  // The text after "pkg.Class.method" in the name of each of its tests.
  std::string NameSuffix() const { return module.empty() ? "" : " [" + module + "]"; }
};

}  // namespace hotgrid
