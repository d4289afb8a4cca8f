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
std::string FirstDiagnostic(const fs::path& sources, std::string_view output) {
  const std::string prefix = sources / "";
  for (const char* kind : {": error: ", ": warning: "}) {
    for (std::string_view line : Lines(output)) {
      if (line.find(kind) == std::string_view::npos) continue;
      if (line.starts_with(prefix)) line.remove_prefix(prefix.size());
      return std::string(line);
    }
  }
  return ErrorLineIn(output);
}

}  // namespace

Recompiler::Recompiler(const Workspace& workspace, TestWorkload& baseline,
                       std::vector<const proto::Lot::Candidate*> expected)
    : workspace_(workspace),
      baseline_(baseline),
      is_possible_(&baseline.harness().launcher != &baseline.harness().build_tool &&
                   RunsFromFolders(workspace, baseline.build())),
      expected_(std::move(expected)) {}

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

Recompiler::JavacRun Recompiler::NewRun(const Compilation& compilation, const Files& sources) {
  JavacRun run{&compilation, sources,
               workspace_.scratch / "javac-runs" / std::to_string(++runs_so_far_)};
  for (const char* folder : {"classes", "generated"}) fs::create_directories(run.folder / folder);
  for (const fs::path& source : sources) {
    WriteFile(run.folder / "sources" / source, ReadFile(workspace_.checkout / source));
  }
  return run;
}

std::optional<Recompiler::JavacRun> Recompiler::RunForVersion(
    const proto::Lot::Candidate& candidate) {
  const std::optional<Files> sources = ApplyOwnPatches(candidate);
  const Compilation* compilation = sources && !sources->empty() ? CompilationOf(*sources) : nullptr;
  const auto is_missing = [&](const fs::path& name) {
    return !fs::is_regular_file(workspace_.checkout / name);
  };
  const bool can_compile = compilation != nullptr && std::ranges::none_of(*sources, is_missing);
  std::optional<JavacRun> run;
  if (can_compile) run = NewRun(*compilation, *sources);
  baseline_.files().Restore();
  const bool adds_a_file = run && std::ranges::any_of(run->sources, is_missing);
  return adds_a_file ? std::nullopt : run;
}

void Recompiler::CompileBatchFrom(const proto::Lot::Candidate& candidate) {
  constexpr size_t kVersionsInABatch = 50;
  RemoveTree(workspace_.scratch / "javac-runs");
  batch_ = {{candidate.number(), RunForVersion(candidate)}};
  for (const proto::Lot::Candidate* next : expected_) {
    if (next->number() > candidate.number() && batch_.size() < kVersionsInABatch) {
      batch_[next->number()] = RunForVersion(*next);
    }
  }

  std::vector<JavacRun*> runs;
  std::map<Files, JavacRun> unchanged;
  for (auto& [number, run] : batch_) {
    if (!run) continue;
    runs.push_back(&*run);
    if (baseline_classes_.contains(run->sources) || unchanged.contains(run->sources)) continue;
    runs.push_back(&(unchanged[run->sources] = NewRun(*run->compilation, run->sources)));
  }
  std::vector<std::vector<std::string>> arguments_of_runs;
  for (const JavacRun* run : runs) {
    const fs::path generated = run->folder / "generated";
    std::vector<std::string>& arguments = arguments_of_runs.emplace_back(
        std::vector<std::string>{"-d", run->folder / "classes", "-s", generated, "-sourcepath",
                                 generated, "-implicit:none"});
    std::ranges::copy(run->compilation->options, std::back_inserter(arguments));
    for (const fs::path& source : run->sources)
      arguments.push_back(run->folder / "sources" / source);
  }
  for (size_t i = 0; JavacResult& result : RunJavacBatch(workspace_, arguments_of_runs)) {
    runs[i++]->result = std::move(result);
  }
  for (const auto& [sources, run] : unchanged) baseline_classes_[sources] = ClassesAsBuilt(run);
  CompareBatchWithBaseline();
}

void Recompiler::CompareBatchWithBaseline() {
  std::vector<JavacRun*> compiled;
  std::vector<std::vector<FilePair>> builds;
  for (auto& [number, run] : batch_) {
    if (!run) continue;
    std::optional<Files> classes = baseline_classes_.at(run->sources);
    const fs::path& built = run->compilation->classes;
    const std::optional<fs::path> folder = NameInCheckout(workspace_, built);
    if (!classes || !folder) {
      run.reset();
    } else if (run->result.status == 0) {
      const fs::path output = run->folder / "classes";
      classes->merge(FilesIn(output));
      for (const fs::path& name : *classes)
        run->classes.push_back({*folder / name, built / name, output / name});
      compiled.push_back(&*run);
      builds.push_back(run->classes);
    }
  }
  for (size_t i = 0; BuildDifference& difference : CompareEach(workspace_, builds)) {
    compiled[i++]->difference = std::move(difference);
  }
}

std::optional<Recompiler::Files> Recompiler::ClassesAsBuilt(const JavacRun& unchanged) const {
  if (unchanged.result.status != 0) return std::nullopt;
  const fs::path output = unchanged.folder / "classes";
  const Files classes = FilesIn(output);
  std::vector<FilePair> pairs;
  for (const fs::path& name : classes) {
    pairs.push_back({name, unchanged.compilation->classes / name, output / name});
  }
  return CompareBuilds(workspace_, pairs).files.empty() ? std::optional(classes) : std::nullopt;
}

std::optional<VersionBuild> Recompiler::TryBuild(const proto::Lot::Candidate& candidate,
                                                 const fs::path& storage) {
  if (!is_possible_) return std::nullopt;
  if (!batch_.contains(candidate.number())) CompileBatchFrom(candidate);
  const std::optional<JavacRun>& run = batch_.at(candidate.number());
  if (!run) return std::nullopt;
  if (run->result.status == 1) {
    RequireDiskSpace(workspace_);
    workspace_.shell.Note(run->result.output);
    throw BrokenVersion("it does not build: " +
                        FirstDiagnostic(run->folder / "sources", run->result.output));
  }
  if (run->result.status != 0 || run->difference.changes_interface) return std::nullopt;

  VersionBuild version{Overlay(storage), run->difference};
  for (const FilePair& pair : run->classes) version.files.Add(pair.name, pair.second);
  return version;
}

}  // namespace hotgrid
