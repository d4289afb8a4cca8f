#include "worker/trial/recompiler.h"

#include <algorithm>
#include <ranges>

#include "common/snapshot.h"
#include "common/text.h"
#include "worker/project/build/diagnosis.h"
#include "worker/project/checkout.h"
#include "worker/trial/checkouts.h"

namespace hotgrid {
namespace {

// Whether the tests get all of the project's code from folders. A jar would keep the old classes.
bool RunsFromFolders(const Workspace& workspace, const BuildResult& build) {
  return std::ranges::all_of(build.suites, [&](const Suite& suite) {
    return std::ranges::none_of(suite.Libraries(), [&](const fs::path& entry) {
      return fs::is_regular_file(entry) && NameInCheckout(workspace, entry);
    });
  });
}

std::set<fs::path> FilesIn(const fs::path& folder) {
  std::set<fs::path> names;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) names.insert(entry.path().lexically_relative(folder));
  }
  return names;
}

// The first of javac's errors, or the warning that it has made one.
std::string FirstDiagnostic(const Workspace& workspace, std::string_view output) {
  const std::string checkout = fs::weakly_canonical(workspace.checkout) / "";
  for (const char* kind : {": error: ", ": warning: "}) {
    for (std::string_view line : Lines(output)) {
      if (line.find(kind) == std::string_view::npos) continue;
      if (line.starts_with(checkout)) line.remove_prefix(checkout.size());
      return std::string(line);
    }
  }
  return ErrorLineIn(output);
}

}  // namespace

Recompiler::Recompiler(const Workspace& workspace, TestWorkload& baseline)
    : workspace_(workspace),
      baseline_(baseline),
      is_possible_(&baseline.harness().launcher != &baseline.harness().build_tool &&
                   RunsFromFolders(workspace, baseline.build())) {}

std::optional<Recompiler::Files> Recompiler::ApplyOwnPatches(
    const proto::Lot::Candidate& candidate) {
  const proto::Source& baseline = workspace_.job.recipe().project().source();
  const proto::Source& version = candidate.source();
  if (version.commit() != baseline.commit() || version.snapshot() != baseline.snapshot()) {
    return std::nullopt;
  }
  try {
    ApplyPatches(JobOfVersion(workspace_.job, candidate), baseline.patches_size(),
                 workspace_.checkout, workspace_.shell);
  } catch (const InputError&) {
    // The build may have rewritten a source, so only a fresh checkout can tell.
    return std::nullopt;
  }
  return baseline_.files().Changes();
}

// Of two compilations of the same files, the later has left its classes.
const Compilation* Recompiler::CompilationOf(const Files& sources) const {
  for (const Compilation& compilation : baseline_.build().compilations | std::views::reverse) {
    const auto is_compiled = [&](const fs::path& source) {
      return source.extension() == ".java" && !source.stem().native().ends_with("-info") &&
             std::ranges::any_of(compilation.sources, [&](const fs::path& folder) {
               const std::optional<fs::path> name = NameInCheckout(workspace_, folder);
               return name && IsWithin(source, *name);
             });
    };
    if (std::ranges::all_of(sources, is_compiled)) return &compilation;
  }
  return nullptr;
}

Shell::Outcome Recompiler::Compile(const Compilation& compilation, const Files& sources,
                                   const fs::path& output) const {
  const fs::path generated = workspace_.scratch / "generated";
  for (const fs::path& folder : {output, generated}) {
    RemoveTree(folder);
    fs::create_directories(folder);
  }
  Command command{.args = {fs::path(workspace_.build_jdk.home()) / "bin/javac",
                           "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-d", output, "-s",
                           generated, "-sourcepath", generated, "-implicit:none"},
                  .folder = workspace_.project};
  std::ranges::copy(compilation.options, std::back_inserter(command.args));
  for (const fs::path& source : sources) {
    command.args.push_back(fs::weakly_canonical(workspace_.checkout) / source);
  }
  return workspace_.shell.Run(command, {Duration(workspace_.job.timeouts().build_ms())});
}

const std::optional<Recompiler::Files>& Recompiler::BaselineClassesOf(
    const Compilation& compilation, const Files& sources) {
  const auto [entry, is_new] = baseline_classes_.try_emplace(sources);
  const fs::path output = workspace_.scratch / "unchanged";
  if (!is_new || !Compile(compilation, sources, output).exit.ok()) return entry->second;
  std::vector<FilePair> pairs;
  for (const fs::path& name : FilesIn(output)) {
    pairs.push_back({name, compilation.classes / name, output / name});
  }
  if (CompareBuilds(workspace_, pairs).files.empty()) entry->second = FilesIn(output);
  return entry->second;
}

std::optional<VersionBuild> Recompiler::TryBuild(const proto::Lot::Candidate& candidate,
                                                 const fs::path& storage) {
  if (!is_possible_) return std::nullopt;
  const std::optional<Files> sources = ApplyOwnPatches(candidate);
  const Compilation* compilation = sources && !sources->empty() ? CompilationOf(*sources) : nullptr;
  const fs::path output = workspace_.scratch / "changed";
  const auto is_there = [&](const fs::path& name) {
    return fs::exists(workspace_.checkout / name);
  };
  std::optional<Shell::Outcome> outcome;
  if (compilation != nullptr && std::ranges::all_of(*sources, is_there)) {
    outcome = Compile(*compilation, *sources, output);
  }
  baseline_.files().Restore();
  if (!outcome) return std::nullopt;

  std::optional<Files> classes = BaselineClassesOf(*compilation, *sources);
  const std::optional<fs::path> folder = NameInCheckout(workspace_, compilation->classes);
  if (!classes || !folder) return std::nullopt;
  // Status 1 is an error in the source. With any other, javac itself has failed.
  if (outcome->exit.status == 1) {
    RequireDiskSpace(workspace_);
    throw BrokenVersion("it does not build: " + FirstDiagnostic(workspace_, outcome->output));
  }
  if (!outcome->exit.ok()) return std::nullopt;

  classes->merge(FilesIn(output));
  std::vector<FilePair> pairs;
  for (const fs::path& name : *classes) {
    pairs.push_back({*folder / name, compilation->classes / name, output / name});
  }
  VersionBuild version{Overlay(storage), CompareBuilds(workspace_, pairs)};
  if (version.difference.changes_interface) return std::nullopt;
  for (const FilePair& pair : pairs) version.files.Add(pair.name, pair.second);
  return version;
}

}  // namespace hotgrid
