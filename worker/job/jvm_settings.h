#pragma once

#include <set>
#include <string>
#include <vector>

#include "common/files.h"
#include "proto/job.pb.h"
#include "worker/job/inherited_variables.h"
#include "worker/profilers/jvm_facts.h"

// Turns what a repeat's JVMs had into the settings that a cell pins, and compares those.

namespace hotgrid {

using JvmSettings = google::protobuf::RepeatedPtrField<proto::JvmSetting>;

// A folder whose path may differ between attempts, and the text that replaces it in an option.
struct FolderName {
  fs::path path;
  std::string name;
};

// The folders are replaced in the order given.
JvmSettings SettingsOf(const std::set<JvmFacts>& jvms, const std::vector<FolderName>& folders,
                       const std::vector<InheritedVariable>& variables = {});

// A phrase for each pinned setting that differs. It has no value that may be a secret.
std::vector<std::string> DescribeChanges(const JvmSettings& pinned, const JvmSettings& now);

// The names of the variables that differ, and that are not known to matter.
std::vector<std::string> ChangedWatchedVariables(const JvmSettings& pinned, const JvmSettings& now);

// Whether the two differ, and only in values that may be made up anew for each build or run, such
// as a timestamp or a process id. One more build and run tell: see MarkVarying.
bool MayDifferByChance(const JvmSettings& pinned, const JvmSettings& now);

// Takes the settings of the runs of two consecutive builds. Marks each such value that differs in
// all three as varying, and returns the names of their options.
std::vector<std::string> MarkVarying(JvmSettings& pinned, const JvmSettings& first,
                                     const JvmSettings& second);

}  // namespace hotgrid
