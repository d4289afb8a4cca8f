#include "coordinator/matrix/keys.h"

#include <algorithm>
#include <stdexcept>

#include "common/profile/profiler_types.h"
#include "common/profile/ranking.h"

namespace hotgrid {
namespace {

KeyType Range(KeyType::Kind kind, uint32_t min, uint32_t max) { return {kind, min, max}; }

KeyType Choices(KeyType::Kind kind, std::string_view noun, std::vector<std::string> choices) {
  return {.kind = kind, .choices = std::move(choices), .noun = noun};
}

KeyType Maps(KeyType::Kind kind, Section section) { return {.kind = kind, .section = section}; }

KeyType Required(KeyType type) {
  type.is_required = true;
  return type;
}

// A row is a MatrixKey: name, description, type, default, recipe field, publication, preview.
// After a change, write matrix.schema.json anew. The test MatrixSchemaFile.IsUpToDate says how.
std::map<Section, std::vector<MatrixKey>> MakeKeyTable() {
  using enum KeyType::Kind;
  using enum Publication;
  constexpr std::string_view kNoDefault;
  constexpr std::string_view kNotInRecipe;
  constexpr bool kNotPreviewed = false;

  std::map<Section, std::vector<MatrixKey>> table;
  // clang-format off
  table[Section::kMatrix] = {
      {"projects", "What to build and profile, by name.",
       Required(Maps(kNamedMaps, Section::kProject)), kNoDefault, "Recipe.project", kPublic},
      {"name", "The store is results/NAME.db. By default the file's stem.",
       {kText}, kNoDefault, kNotInRecipe, kPublic, kNotPreviewed},
      {"repeats", "Profiled runs of each cell.",
       Range(kNumber, 1, 1'000'000), "5", kNotInRecipe, kPublic, kNotPreviewed},
      {"profilers", "Profilers, or a map of named settings.",
       {.kind = kNameListOrNamedMaps, .choices = ProfilerTypeNames(),
        .section = Section::kProfiler},
       kDefaultProfiler, "Recipe.profiler", kPublic},
      {"metrics", "What to measure.",
       Choices(kChoiceList, "metric", MetricNames()), "cpu", "Profiler.metric", kPublic,
       kNotPreviewed},
      {"jdks", "Major versions that the worker has, or a map that says where each JDK is.",
       Maps(kNameListOrNamedMaps, Section::kJdk), "default", "Recipe.jdk", kPublic},
      {"exclude", "Cells to leave out.",
       Maps(kMapList, Section::kExclusion), kNoDefault, kNotInRecipe, kPublic, kNotPreviewed},
      {"isolation", "What gets a fresh JVM. build: what gets one under Maven or Gradle.",
       Choices(kChoice, "isolation", {"build", "suite", "class", "method"}), "build",
       "Workload.isolation", kPublic, kNotPreviewed},
      {"forks", "Runs of the workload pooled into a repeat. auto: enough for a stable ranking.",
       Range(kNumberOrAuto, 1, 10'000), "1", "Recipe.forks", kPublic, kNotPreviewed},
      {"launcher", "build-tool starts every test JVM through Maven or Gradle.",
       Choices(kChoice, "launcher", {"direct", "build-tool"}), "direct", "Workload.launcher",
       kPublic, kNotPreviewed},
      {"preset", "gin measures as Gin does.",
       Choices(kChoice, "preset", {"gin"}), kNoDefault, "Profiler.as_gin", kPublic, kNotPreviewed},
      {"batch", "Repeats for each job. By default all, or with reboot or slurm one if cells take turns.",
       Range(kNumber, 1, 1'000'000), kNoDefault, kNotInRecipe, kPublic, kNotPreviewed},
      {"retries", "Further attempts at a job whose failure may pass.",
       Range(kNumber, 0, 100), "2", kNotInRecipe, kPublic, kNotPreviewed},
      {"timeouts", "Times such as 90s or 1h30m.",
       Maps(kMap, Section::kTimeouts), kNoDefault, kNotInRecipe, kPublic, kNotPreviewed},
      {"keep_recordings", "Keep the profilers' files beside the store.",
       {kBoolean}, "false", kNotInRecipe, kPublic, kNotPreviewed},
      {"reboot", "Reboot before each job. It needs workers or slurm.",
       {kBoolean}, "false", "Recipe.reboot", kPublic},
      {"order", "shuffled mixes the cells' jobs.",
       Choices(kChoice, "order", {"listed", "shuffled"}), "listed", kNotInRecipe, kPublic,
       kNotPreviewed},
      {"seed", "Decides the shuffled order.",
       Range(kNumber, 0, UINT32_MAX), "1", kNotInRecipe, kPublic, kNotPreviewed},
      {"placement", "What shares a worker.",
       Choices(kChoice, "placement", {"project", "cell"}), "project", kNotInRecipe, kPublic,
       kNotPreviewed},
      {"workers", "Remote workers, by name. By default jobs run on this machine.",
       Maps(kNamedMaps, Section::kWorker), kNoDefault, kNotInRecipe, kNever},
      {"certs", "With workers: the folder coordinator/ that `hotgrid certs` makes.",
       {kText}, kNoDefault, kNotInRecipe, kNever},
      {"slurm", "Run each job as an allocation.",
       Maps(kMap, Section::kSlurm), kNoDefault, kNotInRecipe, kNever},
      {"jvms", "Named lists of JVM options: one more axis.",
       {kNamedTextLists}, kNoDefault, "Recipe.jvm_options", kRedacted},
      {"judge", "How `hotgrid judge` compares versions with their baseline.",
       Maps(kMap, Section::kJudge), kNoDefault, kNotInRecipe, kPublic, kNotPreviewed},
  };
  table[Section::kProject] = {
      // The version that `source` and `ref` resolve to is in the recipe, and their text is not.
      {"source", "A git URL, or a folder relative to this file.",
       Required({kText}), kNoDefault, "Source.snapshot", kSource},
      {"ref", "A branch, tag or commit. It is pinned at the first run.",
       {kText}, kNoDefault, "Source.commit", kPublic},
      {"subdir", "The project's folder within the source.",
       {kText}, ".", "Source.subdir", kPublic},
      // The files that it brings in count in the source's version.
      {"include_ignored", "Files and folders of the source that a job needs, and that git ignores.",
       {kTextList}, kNoDefault, kNotInRecipe, kPublic},
      {"patches", "Files for git apply, in order.",
       {kTextList}, kNoDefault, "Source.patches", kPatches},
      {"build_jdk",
       "A major version, a name from jdks, or where the JDK is. By default the cell's JDK.",
       Maps(kTextOrMap, Section::kJdk), kNoDefault, "Build.jdk", kPublic},
      {"build_tool", "wrapper: the project's mvnw or gradlew. system: the installed tool.",
       Choices(kChoice, "build tool", {"auto", "wrapper", "system"}), "auto", "Build.tool",
       kPublic},
      {"build_args", "Further arguments for Maven or Gradle.",
       {kTextList}, kNoDefault, "Build.args", kRedacted},
      {"build", "A shell command instead of Maven or Gradle. It needs a command or jmh.",
       {kText}, kNoDefault, "Build.command", kRedacted},
      {"tests", "Globs on pkg.Class.method.",
       Maps(kMap, Section::kTests), kNoDefault, "Project.workload", kPublic},
      {"command", "A shell command to profile instead of the tests.",
       {kText}, kNoDefault, "Workload.command", kRedacted},
      {"packages", "The project's own code. By default the classes that the build made.",
       {kTextList}, kNoDefault, kNotInRecipe, kPublic, kNotPreviewed},
      {"env", "Variables for the build and the workload.",
       {kNamedTexts}, kNoDefault, "Project.env", kVariables},
      {"worker", "The worker that is to run it.",
       {kText}, kNoDefault, kNotInRecipe, kNever},
      {"jmh", "A run of JMH to profile instead of the tests.",
       Maps(kMap, Section::kJmh), kNoDefault, "Workload.jmh", kPublic},
      {"count_calls",
       "Count every call of the project's methods, in one more run. By default only for tests.",
       {kBoolean}, kNoDefault, kNotInRecipe, kPublic, kNotPreviewed},
      {"warmup",
       "Leave out the samples that each JVM takes before this age. By default only JMH's warm-up.",
       {kDuration}, kNoDefault, "Profiler.warmup_ms", kPublic, kNotPreviewed},
      {"versions", "Other versions of the project, by name. As written here, it is their baseline.",
       Maps(kNamedMaps, Section::kVersion), kNoDefault, kNotInRecipe, kPublic},
  };
  table[Section::kVersion] = {
      {"patches", "Files for git apply, in order, after the project's own.",
       {kTextList}, kNoDefault, "Source.patches", kPatches},
      {"ref", "Another branch, tag or commit. It is pinned at the first run.",
       {kText}, kNoDefault, "Source.commit", kPublic},
      {"each", "A folder of patches, or a glob such as fixes/*.patch. Each file is a version.",
       {kText}, kNoDefault, "Source.patches", kPath},
  };
  table[Section::kJudge] = {
      {"by", "elapsed, cpu, or the name of a score. By default elapsed, or JMH's only benchmark.",
       {kText}, kNoDefault, kNotInRecipe, kPublic},
      {"better", "Which way a score is better. By default its unit decides.",
       Choices(kChoice, "direction", {"lower", "higher"}), kNoDefault, kNotInRecipe, kPublic},
      {"margin", "A smaller change is no change.",
       {kText}, "2%", kNotInRecipe, kPublic},
      {"rounds", "The most that a version gets.",
       Range(kNumber, 1, 10'000), "100", kNotInRecipe, kPublic},
      {"seed", "Decides the order of the runs.",
       Range(kNumber, 0, UINT32_MAX), "1", kNotInRecipe, kPublic},
  };
  table[Section::kTests] = {
      {"include", "Profile only these tests.",
       {kTextList}, kNoDefault, "Workload.include_tests", kPublic},
      {"exclude", "Leave these tests out.",
       {kTextList}, kNoDefault, "Workload.exclude_tests", kPublic},
  };
  table[Section::kJmh] = {
      {"jar", "Such as target/benchmarks.jar.",
       Required({kText}), kNoDefault, "Jmh.jar", kRedacted},
      {"args", "Arguments for JMH.",
       {kTextList}, kNoDefault, "Jmh.args", kRedacted},
  };
  table[Section::kProfiler] = {
      {"type", "By default the entry's name.",
       Choices(kChoice, "profiler", ProfilerTypeNames()), kNoDefault, "Profiler.type", kPublic},
      {"interval",
       "Between samples of cpu or wall. By default 1ms, but async samples cpu from 200us on, and "
       "less often as a recording grows.",
       {kInterval}, kNoDefault, "Profiler.interval_ms", kPublic},
      {"depth", "Frames kept of each stack.",
       Range(kNumber, 1, 2048), kNoDefault, "Profiler.depth", kPublic},
      {"attribute", "Which frames get a sample.",
       Choices(kChoice, "attribution", CreditNames()), "project", kNotInRecipe, kPublic},
      {"library", "For async: the path of libasyncProfiler.so on the worker.",
       {kText}, kNoDefault, "Profiler.library", kPath},
  };
  table[Section::kJdk] = {
      {"home", "The JDK's folder on the worker.",
       {kText}, kNoDefault, "JdkRequest.home", kPath},
      {"install", "A version of conda-forge's openjdk, such as 21 or 8.0.472.",
       {kText}, kNoDefault, "JdkRequest.install", kPublic},
      {"build", "The vendor and runtime version that it must have, as a package pins them.",
       {kTextList}, kNoDefault, "JdkRequest.builds", kPublic},
  };
  table[Section::kExclusion] = {
      // One key for each part of a cell's name, in the same order.
      {"project", "Names from projects.",
       {kTextList}, kNoDefault, kNotInRecipe, kPublic},
      {"profiler", "Names from profilers.",
       {kTextList}, kNoDefault, kNotInRecipe, kPublic},
      {"jdk", "Names from jdks.",
       {kTextList}, kNoDefault, kNotInRecipe, kPublic},
      {"metric", "Names from metrics.",
       {kTextList}, kNoDefault, kNotInRecipe, kPublic},
      {"jvm", "Names from jvms.",
       {kTextList}, kNoDefault, kNotInRecipe, kPublic},
  };
  table[Section::kTimeouts] = {
      {"build", "For the build, and for each git command.",
       {kDuration}, "1h", kNotInRecipe, kPublic},
      {"repeat", "For a repeat.",
       {kDuration}, "12h", kNotInRecipe, kPublic},
      {"test", "For a test.",
       {kDuration}, "10m", kNotInRecipe, kPublic},
      {"reboot", "For a reboot.",
       {kDuration}, "10m", kNotInRecipe, kPublic},
      {"away", "How long a run waits for a worker. By default as long as for a reboot.",
       {kDuration}, kNoDefault, kNotInRecipe, kPublic},
  };
  table[Section::kWorker] = {
      {"address", "HOST:PORT. The port is 7411 by default.",
       Required({kText}), kNoDefault, kNotInRecipe, kNeverAnywhere},
  };
  table[Section::kSlurm] = {
      {"partition", "Where to submit.",
       {kText}, kNoDefault, kNotInRecipe, kNever},
      {"nodes", "How many allocations to have at once, or the nodes to use.",
       {kTextList}, kNoDefault, kNotInRecipe, kNever},
      {"time", "The limit of an allocation, such as 12h or 1-12:00:00.",
       {kText}, kNoDefault, kNotInRecipe, kNever},
      {"args", "Further arguments for sbatch.",
       {kTextList}, kNoDefault, kNotInRecipe, kNever},
  };
  // clang-format on
  return table;
}

void VisitSection(Section section, Yaml& map, const std::string& owner,
                  const SectionVisitor& visit) {
  if (map.kind != Yaml::Kind::kMap) return;
  visit(section, map, owner);
  for (auto& [name, value] : map.entries) {
    const MatrixKey* key = FindKey(section, name.text);
    if (key == nullptr || !key->type.section) continue;
    const Section inner = *key->type.section;
    if (key->type.kind == KeyType::Kind::kNamedMaps ||
        key->type.kind == KeyType::Kind::kNameListOrNamedMaps) {
      for (auto& [entry, settings] : value.entries)
        VisitSection(inner, settings, entry.text, visit);
    } else {
      VisitSection(inner, value, owner, visit);
      for (Yaml& item : value.items) VisitSection(inner, item, owner, visit);
    }
  }
}

}  // namespace

bool MatrixKey::MayBePublished() const {
  switch (publication) {
    case Publication::kUndecided:
    case Publication::kNever:
    case Publication::kNeverAnywhere:
      return false;
    case Publication::kPublic:
    case Publication::kRedacted:
    case Publication::kPath:
    case Publication::kSource:
    case Publication::kPatches:
    case Publication::kVariables:
      return true;
  }
  return false;
}

const std::map<Section, std::vector<MatrixKey>>& MatrixKeys() {
  static const std::map<Section, std::vector<MatrixKey>> table = MakeKeyTable();
  return table;
}

const MatrixKey* FindKey(Section section, std::string_view name) {
  const std::vector<MatrixKey>& keys = MatrixKeys().at(section);
  const auto found = std::ranges::find(keys, name, &MatrixKey::name);
  return found == keys.end() ? nullptr : &*found;
}

const MatrixKey& GetKey(Section section, std::string_view name) {
  if (const MatrixKey* key = FindKey(section, name)) return *key;
  throw std::logic_error(fmt::format("the table of matrix keys has no \"{}\"", name));
}

void ForEachSection(Yaml& matrix, const SectionVisitor& visit) {
  VisitSection(Section::kMatrix, matrix, "", visit);
}

}  // namespace hotgrid
