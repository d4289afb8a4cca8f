#pragma once

#include <string>
#include <vector>

#include "coordinator/matrix/matrix.h"

// Reads versions, and the rule by which they are judged. Each function throws InputError.

namespace hotgrid {

// `projects` is the value of that key, and `matrix` has those projects already.
std::vector<Project> ReadVersions(const Yaml& projects, const Matrix& matrix);

// Versions that the command line adds.
struct VersionFlags {
  // May be empty if the matrix has one project.
  std::string project;
  std::vector<std::string> patches;
  std::vector<std::string> refs;
};
std::vector<Project> VersionsOfFlags(const VersionFlags& flags, const Matrix& matrix);

// `judge` is the value of that key, or null.
void ReadRule(const Yaml* judge, Matrix& matrix);

// Refuses a `judge.by` that the project's workload cannot be measured by.
void RequireMeasurable(const Matrix& matrix, const Project& project);

}  // namespace hotgrid
