#pragma once

#include <map>
#include <optional>
#include <set>

#include "worker/trial/subject.h"
#include "worker/workload/test_workload.h"

namespace hotgrid {

// Builds a version from the baseline's build, by running javac on its changed files alone.
//
// That gives the classes of a clean build if javac, on the same files unchanged, gives the
// baseline's classes, and if the change leaves all that other files compile against as it was. It
// checks both.
class Recompiler {
 public:
  Recompiler(const Workspace& workspace, TestWorkload& baseline);

  // Returns nothing if the version needs a clean build. Throws BrokenVersion if it does not
  // compile.
  std::optional<VersionBuild> TryBuild(const proto::Lot::Candidate& candidate,
                                       const fs::path& storage);

 private:
  // Sources are relative to the checkout, and classes to their folder.
  using Files = std::set<fs::path>;

  // Returns the files that they change. None if they are not patches on top of the baseline.
  std::optional<Files> ApplyOwnPatches(const proto::Lot::Candidate& candidate);
  // Null unless one compilation has all the files.
  const Compilation* CompilationOf(const Files& sources) const;
  Shell::Outcome Compile(const Compilation& compilation, const Files& sources,
                         const fs::path& output) const;
  // The classes that the build made of these files. None if javac does not give the same.
  const std::optional<Files>& BaselineClassesOf(const Compilation& compilation,
                                                const Files& sources);

  const Workspace& workspace_;
  TestWorkload& baseline_;
  bool is_possible_;
  std::map<Files, std::optional<Files>> baseline_classes_;
};

}  // namespace hotgrid
