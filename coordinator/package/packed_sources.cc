#include "coordinator/package/packed_sources.h"

#include <unistd.h>

#include <algorithm>

#include "common/git.h"
#include "common/snapshot.h"
#include "common/text.h"
#include "common/text_decoder.h"
#include "coordinator/matrix/yaml.h"
#include "coordinator/output/tables/table.h"
#include "coordinator/package/layout.h"
#include "coordinator/package/pinning.h"
#include "coordinator/run/source_notes.h"
#include "coordinator/store/publishing.h"

namespace hotgrid::package {
namespace {

bool HasText(const fs::path& file, const std::string& text) {
  std::error_code no_file;
  if (fs::file_size(file, no_file) > kMaxYamlBytes || no_file) return false;
  try {
    return DecodeText(ReadFile(file), file.native()) == text;
  } catch (const Error&) {
    return false;
  }
}

fs::path FindMatrixFile(const std::string& stored) {
  // Earlier versions stored the file's bytes.
  const std::string text = DecodeText(stored, "the store's matrix");
  std::vector<fs::path> candidates = ListFolder(".");
  for (const fs::path& folder : ListFolder(".")) {
    if (access(folder.c_str(), R_OK | X_OK) != 0) continue;
    std::ranges::copy(ListFolder(folder), std::back_inserter(candidates));
  }
  for (const fs::path& file : candidates) {
    if (HasText(file, text)) return file;
  }
  throw InputError(
      "--sources needs the matrix that was last run, and no file here or one folder down has its "
      "text; name it with --matrix");
}

Git GitFor(const Matrix& matrix) {
  return Git([timeout = Duration(matrix.timeouts.build_ms())](const Command& command) {
    return Capture(command, timeout);
  });
}

// Without such a file the package would not have the source that was measured.
void RequirePublishable(const Project& project, const ResolvedSource& source) {
  if (!source.snapshot.followed_links.empty()) {
    throw InputError(
        "--sources follows no link out of the source, and {} was measured with {}; {}, or pack "
        "without --sources",
        project.name, Printable(AbbreviatedList(source.snapshot.followed_links)),
        source.source.has_commit() ? "commit the files instead and run the matrix again"
                                   : "put a copy of its target in place of each link");
  }
  if (!source.filtered.included.empty()) {
    throw InputError(
        "--sources packs no file that git ignores, and `include_ignored` gave {} {}; "
        "`git add --force` each to publish it, or pack without --sources",
        project.name, Printable(AbbreviatedList(source.filtered.included)));
  }
}

// Writes the archive that a worker would get.
void ArchiveSource(const Store& store, const Matrix& matrix, Project project,
                   const proto::Source& measured, const fs::path& archive) {
  project.ref = measured.commit();
  const ResolvedSource now =
      ResolveSource(matrix, project, {.store = &store, .archive = archive, .is_for_package = true});
  if (!now.failure.empty()) {
    throw InputError("cannot get the source of {}: {}", project.name, now.failure);
  }
  if (RevisionOf(now.source) != RevisionOf(measured)) {
    throw InputError(
        "{} has changed since {} was measured ({}); undo that, run the matrix again, or pack "
        "without --sources",
        fs::proximate(project.folder).native(), project.name,
        Printable(DescribeChanges(store, measured.snapshot(), project, now)));
  }
  RequirePublishable(project, now);
}

}  // namespace

std::map<std::string, std::string> CopySources(const Store& store,
                                               const std::optional<fs::path>& matrix_file,
                                               const fs::path& folder) {
  const std::vector<std::string> matrices = MatricesOf(store);
  if (matrices.empty()) throw InputError("--sources: imported results have none");
  const Matrix matrix = LoadMatrix(matrix_file ? *matrix_file : FindMatrixFile(matrices.back()));

  std::map<std::string, std::string> digests;
  for (const auto& [name, cells] : PlannedProjects(store)) {
    const proto::Source& measured = cells.front().recipe->project().source();
    if (RevisionOf(measured).empty()) continue;
    const auto project = std::ranges::find(matrix.projects, name, &Project::name);
    if (project == matrix.projects.end()) {
      throw InputError("{} lacks the project {}, which was last run", matrix.file.native(), name);
    }
    const TemporaryFolder scratch;
    const fs::path source = folder / SourcePathOf(name);
    ArchiveSource(store, matrix, *project, measured, scratch.path() / "source");
    RestoreSnapshot(scratch.path() / "source", source);
    if (IsPackedPatched(measured)) {
      for (const std::string& patch : measured.patches()) {
        WriteFile(scratch.path() / "patch", patch);
        GitFor(matrix).Apply(scratch.path() / "patch", source / measured.root());
      }
    }
    digests[name] = DigestOfSource(source);
  }
  return digests;
}

std::string DigestOfSource(const fs::path& source) {
  return TakeSnapshot(source, [](auto&, auto&) { return false; }, std::nullopt).digest;
}

}  // namespace hotgrid::package
