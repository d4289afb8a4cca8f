#include "coordinator/run/sources.h"

#include <spdlog/spdlog.h>

#include "common/digest.h"
#include "common/explain.h"
#include "common/git.h"

namespace hotgrid {
namespace {

bool IsBareRepository(const fs::path& folder) {
  return fs::is_regular_file(folder / "HEAD") && fs::is_directory(folder / "objects") &&
         fs::is_directory(folder / "refs");
}

// Whether workers get the source's files from us, since it may be on this machine alone.
bool IsSentAsArchive(const Matrix& matrix, const Project& project, const SourceContext& context) {
  return context.is_for_package || !project.folder.empty() ||
         (project.source.starts_with("file://") && !matrix.fleet.IsEmbedded());
}

// Retries every Error but an InputError, as a job would.
std::string WithRetries(uint32_t retries, const std::function<std::string()>& action) {
  for (; retries > 0; --retries) {
    try {
      return action();
    } catch (const InputError&) {
      throw;
    } catch (const Error& error) {
      spdlog::warn("{}; trying again", error.what());
    }
  }
  return action();
}

Git::Runner GitRunnerFor(const Matrix& matrix, const SourceContext& context) {
  return [&](const Command& command) {
    return Capture(command, Duration(matrix.timeouts.build_ms()), context.stop);
  };
}

void ResolveCommit(const Matrix& matrix, const Project& project, const SourceContext& context,
                   ResolvedSource& resolved) {
  const Git git(GitRunnerFor(matrix, context));
  std::string url = project.source;
  if (!IsSentAsArchive(matrix, project, context)) resolved.git_url = url;
  if (!project.folder.empty()) {
    const Git::Location location = git.Locate(project.folder);
    url = location.repository;
    resolved.source.set_root(fs::path(location.prefix).parent_path());
  }

  // The ref's key does not depend on how the folder is spelt, or on where it and the matrix are.
  const Ref ref{project.name, project.ref.empty() ? "HEAD" : project.ref,
                project.folder.empty()
                    ? WithoutCredentials(url)
                    : project.folder.lexically_proximate(matrix.file.parent_path()).native()};
  const auto pinned = context.store != nullptr && !project.follows_ref
                          ? PinnedCommit(*context.store, ref)
                          : std::nullopt;
  resolved.source.set_commit(
      pinned ? *pinned : WithRetries(matrix.retries, [&] { return git.Resolve(url, ref.name); }));

  if (IsSentAsArchive(matrix, project, context) && context.archive) {
    const fs::path clone = context.archive->native() + ".clone";
    RemoveTree(clone);
    git.Clone(url, resolved.source.commit(), clone);
    const auto leave_out = [&](const fs::path& path, const fs::path& /*name*/) {
      if (context.stop.stop_requested()) throw Interrupted();
      return path.filename() == ".git" && context.is_for_package;
    };
    resolved.snapshot = TakeSnapshot(clone, leave_out, context.archive);
    RemoveTree(clone);
  }
  if (!project.follows_ref) resolved.ref = ref;
}

// For a build that stamps its commit or takes its version from a tag. Others do without.
std::optional<fs::path> CopyGitFolder(const Git& git, const Project& project,
                                      const fs::path& copy) {
  if (!fs::exists(project.folder / ".git")) return std::nullopt;
  try {
    if (git.CopyHistory(project.folder, copy)) return copy / ".git";
  } catch (const Error& error) {
    spdlog::warn("{}: its jobs get no .git, since {}", project.name, error.what());
  }
  return std::nullopt;
}

void ResolveFolder(const Matrix& matrix, const Project& project, const SourceContext& context,
                   ResolvedSource& resolved) {
  const std::string& subdir = resolved.source.subdir();
  if (resolved.source.patches().empty() && !fs::is_directory(project.folder / subdir)) {
    throw InputError("the source has no folder \"{}\"; check `subdir`", subdir);
  }
  SourceFilter filter(matrix, project, context.store != nullptr ? context.store->path() : "",
                      GitRunnerFor(matrix, context));
  const auto leave_out = [&](const fs::path& path, const fs::path& name) {
    if (context.stop.stop_requested()) throw Interrupted();
    return filter.Excludes(path, name);
  };
  if (context.archive && !context.is_for_package) {
    const fs::path copy = context.archive->native() + ".clone";
    const auto git_folder = CopyGitFolder(Git(GitRunnerFor(matrix, context)), project, copy);
    resolved.snapshot = TakeSnapshot(project.folder, leave_out, context.archive, git_folder);
    RemoveTree(copy);
  } else {
    resolved.snapshot = TakeSnapshot(project.folder, leave_out, context.archive);
  }
  resolved.filtered = filter.paths();
  if (!project.is_version()) {
    resolved.empty_submodules = Git(GitRunnerFor(matrix, context)).EmptySubmodules(project.folder);
  }
  resolved.source.set_snapshot(resolved.snapshot.digest);
}

}  // namespace

void ResolvedSource::SetOriginOf(proto::Job& job) const {
  git_url.empty() ? job.set_archive(archive_digest) : job.set_git_url(git_url);
}

ResolvedSource ResolveSource(const Matrix& matrix, const Project& project,
                             const SourceContext& context) {
  ResolvedSource resolved{project.recipe.source()};
  if (context.skips_urls && project.folder.empty()) return resolved;
  try {
    if (project.folder.empty() || !project.ref.empty() || IsBareRepository(project.folder)) {
      ResolveCommit(matrix, project, context, resolved);
    } else {
      ResolveFolder(matrix, project, context, resolved);
    }
    if (IsSentAsArchive(matrix, project, context) && context.archive) {
      resolved.archive = *context.archive;
      resolved.archive_digest = DigestOfFile(resolved.archive);
    }
  } catch (const std::runtime_error& error) {
    resolved.failure = Explain(error);
  }
  return resolved;
}

std::vector<ResolvedSource> ResolveSources(const Matrix& matrix, const SourceContext& context) {
  std::vector<ResolvedSource> sources;
  // By baseline and ref, the first project that has them.
  std::map<std::tuple<size_t, std::string, bool>, size_t> firsts;
  for (const Project& project : matrix.projects) {
    const auto [first, is_new] =
        firsts.try_emplace({project.baseline, project.ref, project.follows_ref}, sources.size());
    if (is_new) {
      SourceContext own = context;
      if (own.archive) *own.archive /= fmt::format("{}.tar", sources.size());
      sources.push_back(ResolveSource(matrix, project, own));
      continue;
    }
    const ResolvedSource& shared = sources[first->second];
    ResolvedSource version{.source = shared.source,
                           .git_url = shared.git_url,
                           .archive = shared.archive,
                           .archive_digest = shared.archive_digest,
                           .failure = shared.failure};
    *version.source.mutable_patches() = project.recipe.source().patches();
    sources.push_back(std::move(version));
  }
  return sources;
}

}  // namespace hotgrid
