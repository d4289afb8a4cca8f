#pragma once

#include <set>

#include "proto/recipe.pb.h"
#include "worker/profilers/jvm_facts.h"
#include "worker/project/suite/suite.h"

namespace hotgrid {

// Adds what the suite's build gives its JVMs besides options: the properties that Surefire sets
// after a JVM has started, and environment variables. The path of Maven's repository is replaced by
// a name, since the libraries are pinned by their content.
std::set<JvmFacts> WithBuildSettings(const std::set<JvmFacts>& jvms, const Suite& suite,
                                     const proto::Project& project);

}  // namespace hotgrid
