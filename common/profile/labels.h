#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "common/files.h"
#include "common/profile/java_sources.h"
#include "common/profile/profile.h"

namespace hotgrid {

// The locations of class files. Each entry is a folder of classes or a jar. Missing ones are
// ignored.
struct ClassPath {
  // The main classes that the project's build made.
  std::vector<fs::path> project = {};
  // Its test classes and libraries.
  std::vector<fs::path> others = {};
  // Used only to find the descriptors of HPROF's frames. Labels do not use the JDK's class files,
  // because a JDK method must have the same label on every JDK.
  fs::path jdk_home = {};
  // The project's files from before its build. Without them, no method lacks a declaration.
  std::optional<JavaSources> sources = {};
};

// Adds labels to the methods of profiles. It reads class files when it needs them, and caches them.
class Labeller {
 public:
  explicit Labeller(const ClassPath& class_path);
  ~Labeller();

  // Returns the profile with what the class files say of each method. A missing descriptor is
  // found from the frame's line number. A label that is already set is kept.
  Profile Label(Profile profile);

 private:
  class Classes;
  std::unique_ptr<Classes> classes_;
};

}  // namespace hotgrid
