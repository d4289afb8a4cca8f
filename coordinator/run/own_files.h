#pragma once

#include <set>
#include <vector>

#include "coordinator/matrix/matrix.h"

// Tells the files of hotgrid from those of a project that lie in the same folder. No file counts as
// hotgrid's by its name alone, unless hotgrid invented that name.

namespace hotgrid {

// Notes that hotgrid wrote these files, which their content cannot show. The stores of one folder
// share the list. Does nothing for an existing store on which no matrix has run, and only logs a
// failure.
void RecordOutputs(const fs::path& store, const std::vector<fs::path>& files);

// The files that standard output and standard error go to, also through pipes and `tee`.
std::vector<fs::path> RedirectedOutputs();

// The patches of the matrix's versions. They count as outputs, so that a new one in a project's
// folder does not change the baseline.
std::vector<fs::path> PatchFilesOf(const Matrix& matrix);

bool IsUnpackedPackage(const fs::path& folder);

// Each `path` is a file or a folder, in a canonical folder.
class OwnFiles {
 public:
  // The matrix must outlive it. `store` is empty if there is none yet.
  OwnFiles(const Matrix& matrix, const fs::path& store);

  // What no job may get: the matrix, a store, or keys that can control workers.
  bool IsPrivate(const fs::path& path) const;
  // A report, a package, a log, a recorded or redirected output, or a folder with only hotgrid's
  // files.
  bool IsOutput(const fs::path& path) const;

 private:
  const Matrix& matrix_;
  std::set<fs::path> outputs_;
};

}  // namespace hotgrid
