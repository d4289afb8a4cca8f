#pragma once

#include <vector>

#include "coordinator/matrix/matrix.h"

namespace hotgrid {

// Reads one entry of `projects`. `matrix` must already have its file, JDKs and fleet. `tests` has
// the settings that all projects with tests share. Throws InputError.
Project ReadProject(const Yaml::Entry& entry, const Matrix& matrix, const proto::Workload& tests);

std::string RefOf(const Yaml& value);

// `place` is where the file is named.
void AddPatch(const fs::path& file, const Place& place, proto::Source& source);

// Whether a project's `source` is a git URL. Otherwise it is a folder.
bool IsGitUrl(std::string_view source);

}  // namespace hotgrid
