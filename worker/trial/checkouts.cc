#include "worker/trial/checkouts.h"

#include <algorithm>
#include <ranges>

#include "common/snapshot.h"
#include "worker/project/build/tool_support.h"
#include "worker/project/checkout.h"

namespace hotgrid {
namespace {

// Puts the version's source where the baseline has its own.
void CheckOutVersion(OwnWorkspace& version, const proto::Source& baseline,
                     const fs::path& archives) {
  Workspace& workspace = version.workspace;
  const std::string& root = version.job.recipe().project().source().root();
  if (root == baseline.root()) {
    CheckOut(version.job, archives, workspace.checkout, workspace.shell);
    return;
  }
  // The baseline is a folder as it is, and the version a commit of the repository around that.
  const fs::path whole = workspace.checkout.parent_path() / "repository";
  RemoveTree(whole);
  CheckOut(version.job, archives, whole, workspace.shell);
  fs::rename(whole / root, workspace.checkout);
  RemoveTree(whole);
}

std::set<std::string> NamesThatDiffer(const SourceFiles& before, const SourceFiles& after) {
  SourceFiles differing;
  std::ranges::set_symmetric_difference(before, after, std::inserter(differing, differing.end()));
  const auto names = std::views::keys(differing);
  return {names.begin(), names.end()};
}

}  // namespace

OwnWorkspace::OwnWorkspace(const Workspace& model, proto::Job own_job)
    : job(std::move(own_job)),
      workspace{job,           model.shell,  model.jdk, model.build_jdk, model.checkout,
                model.project, model.scratch} {}

std::unique_ptr<OwnWorkspace> CheckOutBaseline(const LotContext& context, const std::string& name) {
  auto own = std::make_unique<OwnWorkspace>(context.workspace, context.workspace.job);
  own->job.mutable_lot()->clear_candidates();
  if (own->job.has_archive()) own->job.set_archive(own->job.lot().baseline_archive());
  Workspace& workspace = own->workspace;
  workspace.checkout = workspace.checkout.parent_path() / name / "checkout";
  workspace.scratch /= name;
  fs::create_directories(workspace.checkout.parent_path());
  fs::create_directories(workspace.scratch);
  workspace.project = CheckOut(own->job, context.archives, workspace.checkout, workspace.shell);
  return own;
}

proto::Job JobOfVersion(const proto::Job& baseline, const proto::Lot::Candidate& candidate) {
  proto::Job job = baseline;
  *job.mutable_recipe()->mutable_project()->mutable_source() = candidate.source();
  if (job.has_archive()) job.set_archive(candidate.archive());
  return job;
}

void WithVersionInPlace(const Workspace& baseline, const SourceFiles& sources,
                        const proto::Lot::Candidate& candidate, const fs::path& archives,
                        const std::function<void(const VersionInPlace&)>& build) {
  OwnWorkspace version(baseline, JobOfVersion(baseline.job, candidate));
  version.workspace.scratch /= "version";
  fs::create_directories(version.workspace.scratch);
  const fs::path aside = baseline.checkout.parent_path() / "baseline";
  fs::rename(baseline.checkout, aside);

  // Any other exception ends the attempt, so the baseline is not needed again.
  std::optional<std::string> failure;
  const char* prefix = "";
  try {
    CheckOutVersion(version, baseline.job.recipe().project().source(), archives);
    prefix = "it does not build: ";
    build({version.workspace, aside, NamesThatDiffer(sources, SourceFilesOf(baseline.checkout))});
  } catch (const BrokenVersion& broken) {
    failure = broken.what();
  } catch (const InputError& error) {
    failure = prefix + std::string(error.what());
  } catch (const BuildTimeout& error) {
    failure = prefix + std::string(error.what());
  }
  if (failure) RequireDiskSpace(baseline);
  RemoveTree(version.workspace.scratch);
  RemoveTree(baseline.checkout);
  fs::rename(aside, baseline.checkout);
  if (failure) throw BrokenVersion(*failure);
}

SourceFiles SourceFilesOf(const fs::path& checkout) {
  const auto is_git = [](const fs::path& path, const fs::path&) {
    return path.filename() == ".git";
  };
  return TakeSnapshot(checkout, is_git, std::nullopt).files;
}

void RequireDiskSpace(const Workspace& workspace) {
  constexpr uintmax_t kLeastBytes = 64 << 20;
  if (fs::space(workspace.scratch).available < kLeastBytes) throw Error("the disk is full");
}

std::optional<fs::path> NameInCheckout(const Workspace& workspace, const fs::path& path) {
  const fs::path checkout = fs::weakly_canonical(workspace.checkout);
  const fs::path real = fs::weakly_canonical(workspace.project / path);
  if (!IsWithin(real, checkout)) return std::nullopt;
  return real == checkout ? fs::path() : real.lexically_relative(checkout);
}

}  // namespace hotgrid
