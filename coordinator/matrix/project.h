#pragma once

#include <vector>

#include "coordinator/matrix/matrix.h"

namespace hotgrid {

// One entry of `projects`. Paths start at `base`. `tests` has the matrix's settings for a workload
// of tests. It reads the patches, and checks that a local source is there.
Project ReadProject(const Yaml::Entry& entry, const fs::path& base,
                    const std::vector<NamedJdk>& jdks, const proto::Workload& tests);

bool IsGitUrl(std::string_view source);

}  // namespace hotgrid
