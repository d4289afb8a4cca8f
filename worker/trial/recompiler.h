#pragma once

#include <map>
#include <optional>
#include <set>

#include "worker/project/build/javac_batch.h"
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
  // Versions are compiled in batches, in the order of `expected`, which must outlive this.
  Recompiler(const Workspace& workspace, TestWorkload& baseline,
             std::vector<const proto::Lot::Candidate*> expected);

  // Returns nothing if the version needs a clean build. Throws BrokenVersion if it does not
  // compile.
  std::optional<VersionBuild> TryBuild(const proto::Lot::Candidate& candidate,
                                       const fs::path& storage);

 private:
  // Sources are relative to the checkout, and classes to their folder.
  using Files = std::set<fs::path>;

  // Its folder has a copy of the sources, and then the classes.
  struct JavacRun {
    const Compilation* compilation = nullptr;
    Files sources;
    fs::path folder;
    JavacResult result = {};
    // Of a version that compiles: its classes beside the baseline's, and how they differ.
    std::vector<FilePair> classes = {};
    BuildDifference difference = {};
  };

  // Compiles this version, the next few, and the same files of the baseline.
  void CompileBatchFrom(const proto::Lot::Candidate& candidate);
  void CompareBatchWithBaseline();
  // None if the version needs a clean build.
  std::optional<JavacRun> RunForVersion(const proto::Lot::Candidate& candidate);
  // Copies the sources as the checkout has them now.
  JavacRun NewRun(const Compilation& compilation, const Files& sources);
  // Returns the files that they change. None if they are not patches on top of the baseline.
  std::optional<Files> ApplyOwnPatches(const proto::Lot::Candidate& candidate);
  // Null unless one compilation has all the files.
  const Compilation* CompilationOf(const Files& sources) const;
  // The classes that the build made of the run's files. None if javac has not given the same.
  std::optional<Files> ClassesAsBuilt(const JavacRun& unchanged) const;

  const Workspace& workspace_;
  TestWorkload& baseline_;
  bool is_possible_;
  std::vector<const proto::Lot::Candidate*> expected_;
  // The latest batch, by the number of each version.
  std::map<uint32_t, std::optional<JavacRun>> batch_;
  size_t runs_so_far_ = 0;
  std::map<Files, std::optional<Files>> baseline_classes_;
};

}  // namespace hotgrid
