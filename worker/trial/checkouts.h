#pragma once

#include <functional>
#include <map>

#include "worker/trial/subject.h"

// The checkouts of a lot's baseline and of its versions.

namespace hotgrid {

// A workspace with its own copy of the job, which a trial may change.
struct OwnWorkspace {
  OwnWorkspace(const Workspace& model, proto::Job own_job);
  OwnWorkspace(const OwnWorkspace&) = delete;
  OwnWorkspace& operator=(const OwnWorkspace&) = delete;

  proto::Job job;
  Workspace workspace;
};

// Checks the baseline out. A lot may have several subjects, and `name` keeps their folders apart.
std::unique_ptr<OwnWorkspace> CheckOutBaseline(const LotContext& context, const std::string& name);

// The baseline's job with the version's source.
proto::Job JobOfVersion(const proto::Job& baseline, const proto::Lot::Candidate& candidate);

// For each file of a checkout, a text that changes when it does.
using SourceFiles = std::map<std::string, std::string>;
SourceFiles SourceFilesOf(const fs::path& checkout);

struct VersionInPlace {
  const Workspace& workspace;
  // The folder that has the baseline's files meanwhile.
  fs::path baseline;
  // The files of the source that the version adds, edits or removes.
  std::set<std::string> changed_sources;
};

// Checks the version out at the baseline's own path, calls `build`, and puts the baseline's files
// back. `sources` are those of the baseline before its build. If the checkout or `build` fails in a
// way that will last, it throws BrokenVersion.
void WithVersionInPlace(const Workspace& baseline, const SourceFiles& sources,
                        const proto::Lot::Candidate& candidate, const fs::path& archives,
                        const std::function<void(const VersionInPlace&)>& build);

// Throws Error if the disk is full. Call it before blaming a version for a failure.
void RequireDiskSpace(const Workspace& workspace);

// The path relative to the checkout. None if it is outside.
std::optional<fs::path> NameInCheckout(const Workspace& workspace, const fs::path& path);

}  // namespace hotgrid
