#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/profile/profile.h"
#include "worker/project/workspace.h"

namespace hotgrid {

// How one build differs from another, apart from debugging information.
struct BuildDifference {
  // By the name of each file that differs: a digest of the second build's. Empty if it is gone.
  std::map<std::string, std::string> files = {};
  // The methods of the first build that the second has changed or removed.
  std::vector<Method> methods = {};
  // Other source files may compile differently against the second build's classes.
  bool changes_interface = false;

  // The same for two versions if and only if they differ in the same way. Empty if they do not.
  std::string Digest() const;
};

// A file of two builds. Either path may lead to nothing.
struct FilePair {
  std::string name;
  fs::path first;
  fs::path second;
};

BuildDifference CompareBuilds(const Workspace& workspace, const std::vector<FilePair>& files);

// The same for many pairs of builds, with one JVM for all.
std::vector<BuildDifference> CompareEach(const Workspace& workspace,
                                         const std::vector<std::vector<FilePair>>& builds);

}  // namespace hotgrid
