#pragma once

#include <string>
#include <vector>

#include "worker/project/workspace.h"

namespace hotgrid {

struct JavacResult {
  // 0 is success, and 1 an error in the source. With any other, javac itself has failed.
  int status = -1;
  std::string output = {};
};

// Runs the build JDK's javac once with each list of arguments, in the project's folder. The runs
// share a JVM, since starting javac costs several times as much as compiling a file.
std::vector<JavacResult> RunJavacBatch(const Workspace& workspace,
                                       const std::vector<std::vector<std::string>>& runs);

}  // namespace hotgrid
