#include "worker/project/checkout.h"

#include "common/digest.h"
#include "common/error.h"
#include "common/git.h"
#include "common/snapshot.h"

namespace hotgrid {

namespace {

Git GitOf(const proto::Job& job, Shell& shell) {
  return Git([&](const Command& command) {
    const Shell::Outcome outcome = shell.Run(command, {Duration(job.timeouts().build_ms())});
    return Captured{outcome.exit, outcome.output, outcome.output};
  });
}

}  // namespace

void ApplyPatches(const proto::Job& job, int first, const fs::path& checkout, Shell& shell) {
  const proto::Source& source = job.recipe().project().source();
  for (int i = first; i < source.patches_size(); ++i) {
    const fs::path file = checkout.parent_path() / fmt::format("patch {}.diff", i + 1);
    WriteFile(file, source.patches(i));
    GitOf(job, shell).Apply(file, source.root().empty() ? checkout : checkout / source.root());
  }
}

fs::path CheckOut(const proto::Job& job, const fs::path& archives, const fs::path& checkout,
                  Shell& shell) {
  const proto::Source& source = job.recipe().project().source();
  if (job.has_git_url()) {
    GitOf(job, shell).Clone(job.git_url(), source.commit(), checkout);
  } else {
    shell.Note("unpacking the source");
    const fs::path archive = archives / job.archive();
    if (DigestOfFile(archive) != job.archive()) throw Error("{} is damaged", archive.native());
    RestoreSnapshot(archive, checkout);
  }

  const fs::path root = source.root().empty() ? checkout : checkout / source.root();
  if (!fs::is_directory(root)) {
    throw InputError("the commit {} has no folder \"{}\"", source.commit(), source.root());
  }
  ApplyPatches(job, 0, checkout, shell);
  fs::path project = source.subdir().empty() ? root : root / source.subdir();
  if (!fs::is_directory(project)) {
    throw InputError("the source has no folder \"{}\"; check `subdir`", source.subdir());
  }
  return project;
}

}  // namespace hotgrid
