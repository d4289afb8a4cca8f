#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "common/snapshot.h"
#include "coordinator/matrix/matrix.h"
#include "coordinator/run/source_filter.h"
#include "coordinator/store/pins.h"

namespace hotgrid {

// The exact version of a project's source, and how a worker gets it.
struct ResolvedSource {
  proto::Source source;
  // The ref to pin, if the version is a commit.
  std::optional<Ref> ref = {};
  // The worker clones `git_url`. If that is empty, it gets `archive`.
  std::string git_url = {};
  fs::path archive = {};
  std::string archive_digest = {};
  // The files that were read: those of a folder, or of a commit that was archived.
  Snapshot snapshot = {};
  // Empty for a commit.
  FilteredPaths filtered = {};
  // Of a folder that is copied as it is.
  std::set<std::string> empty_submodules = {};
  // Why the source could not be resolved, or empty. A failure affects only this project's cells.
  std::string failure = {};

  // Sets the job's git URL or archive digest.
  void SetOriginOf(proto::Job& job) const;
};

struct SourceContext {
  // If not null, the commits that this store has pinned are used, and its outputs left out.
  const Store* store = nullptr;
  // Where to write an archive of a local source. If empty, only the version is computed.
  std::optional<fs::path> archive = {};
  std::stop_token stop = {};
  // Write an archive also of a source that workers could clone themselves, and leave out .git.
  bool is_for_package = false;
  // Leave a source that is a URL unresolved.
  bool skips_urls = false;
};

// A source that cannot be read gives a result with `failure` set. Throws Interrupted after `stop`.
ResolvedSource ResolveSource(const Matrix& matrix, const Project& project,
                             const SourceContext& context);

// One for each of the matrix's projects. A version with the `ref` of its baseline shares that one's
// archive. Here `context.archive` is a folder for the archives.
std::vector<ResolvedSource> ResolveSources(const Matrix& matrix, const SourceContext& context);

}  // namespace hotgrid
