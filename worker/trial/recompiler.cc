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

Recompiler::Unit Recompiler::NewUnit(const Compilation& compilation, const Files& sources) {
  Unit unit{&compilation, sources, workspace_.scratch / "units" / std::to_string(++units_)};
  for (const char* folder : {"classes", "generated"}) fs::create_directories(unit.folder / folder);
  for (const fs::path& source : sources) {
    WriteFile(unit.folder / "sources" / source, ReadFile(workspace_.checkout / source));
  }
  return unit;
}

std::optional<Recompiler::Unit> Recompiler::UnitOfVersion(const proto::Lot::Candidate& candidate) {
  const std::optional<Files> sources = ApplyOwnPatches(candidate);
  const Compilation* compilation = sources && !sources->empty() ? CompilationOf(*sources) : nullptr;
  const auto is_missing = [&](const fs::path& name) {
    return !fs::is_regular_file(workspace_.checkout / name);
  };
  const bool can_compile = compilation != nullptr && std::ranges::none_of(*sources, is_missing);
  std::optional<Unit> unit;
  if (can_compile) unit = NewUnit(*compilation, *sources);
  baseline_.files().Restore();
  const bool adds_a_file = unit && std::ranges::any_of(unit->sources, is_missing);
  return adds_a_file ? std::nullopt : unit;
}

void Recompiler::CompileBatchFrom(const proto::Lot::Candidate& candidate) {
  constexpr size_t kVersionsInABatch = 50;
  RemoveTree(workspace_.scratch / "units");
  batch_ = {{candidate.number(), UnitOfVersion(candidate)}};
  for (const proto::Lot::Candidate* next : expected_) {
    if (next->number() > candidate.number() && batch_.size() < kVersionsInABatch) {
      batch_[next->number()] = UnitOfVersion(*next);
    }
  }

  std::vector<Unit*> units;
  std::map<Files, Unit> unchanged;
  for (auto& [number, unit] : batch_) {
    if (!unit) continue;
    units.push_back(&*unit);
    if (baseline_classes_.contains(unit->sources) || unchanged.contains(unit->sources)) continue;
    units.push_back(&(unchanged[unit->sources] = NewUnit(*unit->compilation, unit->sources)));
  }
  std::vector<std::vector<std::string>> runs;
  for (const Unit* unit : units) {
    const fs::path generated = unit->folder / "generated";
    std::vector<std::string>& arguments =
        runs.emplace_back(std::vector<std::string>{"-d", unit->folder / "classes", "-s", generated,
                                                   "-sourcepath", generated, "-implicit:none"});
    std::ranges::copy(unit->compilation->options, std::back_inserter(arguments));
    for (const fs::path& source : unit->sources)
      arguments.push_back(unit->folder / "sources" / source);
  }
  for (size_t i = 0; JavacResult& result : RunJavacBatch(workspace_, runs)) {
    units[i++]->result = std::move(result);
  }
  for (const auto& [sources, unit] : unchanged) baseline_classes_[sources] = ClassesAsBuilt(unit);
  CompareBatchWithBaseline();
}

void Recompiler::CompareBatchWithBaseline() {
  std::vector<Unit*> compiled;
  std::vector<std::vector<FilePair>> builds;
  for (auto& [number, unit] : batch_) {
    if (!unit) continue;
    std::optional<Files> classes = baseline_classes_.at(unit->sources);
    const fs::path& built = unit->compilation->classes;
    const std::optional<fs::path> folder = NameInCheckout(workspace_, built);
    if (!classes || !folder) {
      unit.reset();
    } else if (unit->result.status == 0) {
      const fs::path output = unit->folder / "classes";
      classes->merge(FilesIn(output));
      for (const fs::path& name : *classes)
        unit->classes.push_back({*folder / name, built / name, output / name});
      compiled.push_back(&*unit);
      builds.push_back(unit->classes);
    }
  }
  for (size_t i = 0; BuildDifference& difference : CompareEach(workspace_, builds)) {
    compiled[i++]->difference = std::move(difference);
  }
}

std::optional<Recompiler::Files> Recompiler::ClassesAsBuilt(const Unit& unchanged) const {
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
  const std::optional<Unit>& unit = batch_.at(candidate.number());
  if (!unit) return std::nullopt;
  if (unit->result.status == 1) {
    RequireDiskSpace(workspace_);
    workspace_.shell.Note(unit->result.output);
    throw BrokenVersion("it does not build: " +
                        FirstDiagnostic(unit->folder / "sources", unit->result.output));
  }
  if (unit->result.status != 0 || unit->difference.changes_interface) return std::nullopt;

  VersionBuild version{Overlay(storage), unit->difference};
  for (const FilePair& pair : unit->classes) version.files.Add(pair.name, pair.second);
  return version;
}

}  // namespace hotgrid
