#include "coordinator/experiment/sources.h"

#include <algorithm>

#include "common/digest.h"
#include "common/git.h"
#include "common/snapshot.h"

namespace hotgrid {
namespace {

bool IsBeside(const fs::path& path, std::initializer_list<const char*> names) {
  return std::ranges::any_of(
      names, [&](const char* name) { return fs::exists(path.parent_path() / name); });
}

// A package may be called "target" or "build" too, so these count only beside a build file.
bool IsBuildOutput(const fs::path& path) {
  const fs::path name = path.filename();
  if (name == "target") return IsBeside(path, {"pom.xml"});
  return (name == "build" || name == ".gradle") && fs::is_directory(path) &&
         IsBeside(path,
                  {"build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"});
}

bool IsResults(const fs::path& path) {
  if (path.filename() == "results")
    return std::ranges::any_of(ListFolder(path), Store::IsPartOfOne);
  return Store::IsPartOfOne(path);
}

// Whether a file in a local source is none of the project's. An edit of the matrix, a run, or a
// build by hand must not make the source look changed.
bool IsForeign(const fs::path& path, const Matrix& matrix) {
  return path.filename() == ".git" || path.filename() == ".idea" || path == matrix.file ||
         IsBuildOutput(path) || IsResults(path);
}

bool IsBareRepository(const fs::path& folder) {
  return fs::is_regular_file(folder / "HEAD") && fs::is_directory(folder / "objects") &&
         fs::is_directory(folder / "refs");
}

void ResolveCommit(const Matrix& matrix, const Project& project, const SourceContext& context,
                   ResolvedSource& resolved) {
  const Git git([&](const Command& command) {
    return Capture(command, Duration(matrix.timeouts.build_ms()), context.stop);
  });
  std::string url = project.source;
  if (project.folder.empty()) {
    resolved.git_url = url;
  } else {
    const Git::Location location = git.Locate(project.folder);
    url = location.repository;
    resolved.source.set_subdir(location.prefix + resolved.source.subdir());
  }

  const Ref ref{project.name, project.ref.empty() ? "HEAD" : project.ref,
                WithoutCredentials(project.source)};
  const auto pinned = context.store != nullptr ? PinnedCommit(*context.store, ref) : std::nullopt;
  resolved.source.set_commit(pinned ? *pinned : git.Resolve(url, ref.name));

  // A worker may be on another machine, so a local commit travels as its files.
  if (!project.folder.empty() && context.archive) {
    const fs::path clone = context.archive->native() + ".clone";
    git.Clone(url, resolved.source.commit(), clone);
    TakeSnapshot(
        clone, [](const fs::path& path) { return path.filename() == ".git"; }, context.archive);
    RemoveTree(clone);
  }
  resolved.ref = ref;
}

}  // namespace

void ResolvedSource::SetOriginOf(proto::Job& job) const {
  git_url.empty() ? job.set_archive(archive_digest) : job.set_git_url(git_url);
}

ResolvedSource ResolveSource(const Matrix& matrix, const Project& project,
                             const SourceContext& context) {
  ResolvedSource resolved{project.recipe.source()};
  try {
    if (project.folder.empty() || !project.ref.empty() || IsBareRepository(project.folder)) {
      ResolveCommit(matrix, project, context, resolved);
    } else {
      const auto leave_out = [&](const fs::path& path) {
        if (context.stop.stop_requested()) throw Interrupted();
        return IsForeign(path, matrix);
      };
      resolved.source.set_snapshot(TakeSnapshot(project.folder, leave_out, context.archive));
    }
    if (!project.folder.empty() && context.archive) {
      resolved.archive = *context.archive;
      resolved.archive_digest = DigestOfFile(resolved.archive);
    }
  } catch (const std::runtime_error& error) {
    resolved.failure = error.what();
  }
  return resolved;
}

}  // namespace hotgrid
