#include "coordinator/matrix/matrix.h"

#include <algorithm>
#include <map>
#include <set>

#include "common/profile/codec.h"
#include "common/profile/profiler_types.h"
#include "common/text.h"
#include "common/text_decoder.h"
#include "common/workload_kind.h"
#include "coordinator/matrix/axes.h"
#include "coordinator/matrix/combinations.h"
#include "coordinator/matrix/project.h"
#include "coordinator/matrix/values.h"
#include "coordinator/matrix/versions.h"

namespace hotgrid {
namespace {

// See Recipe.method_version in recipe.proto.
constexpr uint32_t kMethodVersion = 1;

constexpr std::chrono::milliseconds kDefaultInterval(1);
constexpr std::chrono::milliseconds kGinInterval(10);
// docs/forks.md has the measurements that chose it.
constexpr std::chrono::microseconds kAdaptiveInterval(200);

// Of all cells together.
constexpr uint32_t kMaxTotalRepeats = 1'000'000;

// Limits the total size of recipes. A run keeps one for each cell, so without a limit a small file
// could use all memory.
class RecipeSizeLimit {
 public:
  void Add(const google::protobuf::MessageLite& recipe, const Place& place) {
    bytes_ += recipe.ByteSizeLong();
    if (bytes_ > kMaxBytes) {
      place.Fail("the settings and patches of all cells are too large: the limit is 256 MiB");
    }
  }

 private:
  static constexpr size_t kMaxBytes = 256 << 20;
  size_t bytes_ = 0;
};

std::vector<Cell> ExpandCells(const Matrix& matrix, const std::vector<Metric>& metrics,
                              const KeyReader& keys) {
  AxisNames names;
  for (const Project& project : matrix.projects) names[0].push_back(project.name);
  for (const NamedProfiler& profiler : matrix.profilers) names[1].push_back(profiler.name);
  for (const NamedJdk& jdk : matrix.jdks) names[2].push_back(jdk.name);
  for (const Metric metric : metrics) names[3].emplace_back(NameOf(metric));
  for (const NamedJvm& jvm : matrix.jvms) names[4].push_back(jvm.name);

  size_t count = 1;
  for (const std::vector<std::string>& axis : names) count *= axis.size();
  if (count > kMaxTotalRepeats / matrix.repeats) {
    (keys["repeats"] != nullptr ? keys["repeats"] : keys["projects"])
        ->place.Fail("{} of {} each are too many: the limit is 1,000,000 repeats in all",
                     Count(count, "cell"), Count(matrix.repeats, "repeat"));
  }

  std::vector<Cell> cells;
  for (const Combination& at : Combinations(names, keys["exclude"])) {
    const std::string& jvm = names[4][at[4]];
    const CellName name{names[0][at[0]], names[1][at[1]], names[2][at[2]], metrics[at[3]],
                        jvm == kDefaultJvm ? "" : jvm};
    cells.push_back({name, at[0], at[1], at[2], metrics[at[3]], at[4]});
  }
  if (cells.empty()) keys["exclude"]->place.Fail("this excludes every cell");
  return cells;
}

void ReadTimeouts(const Yaml* value, Matrix& matrix) {
  const KeyReader keys(value, Section::kTimeouts);
  matrix.timeouts.set_build_ms(keys.Time("build").count());
  matrix.timeouts.set_repeat_ms(keys.Time("repeat").count());
  matrix.timeouts.set_test_ms(keys.Time("test").count());
  matrix.timeouts.set_reboot_ms(keys.Time("reboot").count());
  matrix.away_timeout = keys.Time(keys["away"] != nullptr ? "away" : "reboot");
}

// The settings that all projects with tests share.
proto::Workload ReadTestSettings(const KeyReader& keys, bool as_gin) {
  proto::Workload tests;
  tests.set_skip_parameterised(as_gin);
  tests.set_isolation(as_gin && keys["isolation"] == nullptr
                          ? proto::Workload::ISOLATION_METHOD
                          : keys.Choice<proto::Workload::Isolation>("isolation"));
  tests.set_launcher(keys.Choice<proto::Workload::Launcher>("launcher"));
  return tests;
}

void ReadProjects(const KeyReader& keys, const Yaml& root, Matrix& matrix) {
  const Yaml* projects = keys["projects"];
  if (projects == nullptr || projects->entries.empty()) {
    (projects != nullptr ? *projects : root)
        .place.Fail(
            "a matrix needs named projects, as in `projects: {{shop: {{source: ../shop}}}}`");
  }
  const proto::Workload tests = ReadTestSettings(keys, matrix.as_gin);
  RecipeSizeLimit size_limit;
  for (const Yaml::Entry& entry : projects->entries) {
    matrix.projects.push_back(ReadProject(entry, matrix, tests));
    matrix.projects.back().baseline = matrix.projects.size() - 1;
    size_limit.Add(matrix.projects.back().recipe, entry.key.place);
  }

  const auto has_tests = [](const Project& p) {
    return HasTests(WorkloadKindOf(p.recipe.workload()));
  };
  if (std::ranges::any_of(matrix.projects, has_tests)) return;
  const auto refuse = [](const Yaml& where, std::string_view key) {
    where.place.Fail("`{}` is for tests, and every project here has a `command` or `jmh`", key);
  };
  if (const Yaml* timeouts = keys["timeouts"]) {
    for (const auto& [key, value] : timeouts->entries) {
      if (key.text == "test") refuse(key, "timeouts.test");
    }
  }
  const bool splits_tests = tests.isolation() == proto::Workload::ISOLATION_CLASS ||
                            tests.isolation() == proto::Workload::ISOLATION_METHOD;
  for (const auto& [key, chosen] :
       {std::pair{"isolation", splits_tests}, std::pair{"launcher", tests.launcher() != 0}}) {
    if (chosen && keys[key] != nullptr) refuse(*keys[key], key);
  }
}

void CheckWarmups(const Matrix& matrix) {
  std::vector<bool> has_samples(matrix.projects.size());
  for (const Cell& cell : matrix.cells) {
    const Project& project = matrix.projects[cell.project];
    const ProfilerType& type = ProfilerTypeOf(matrix.profilers[cell.profiler].type);
    if (type.takes_samples) has_samples[cell.project] = true;
    if (type.takes_samples && !type.has_times && project.warmup > Duration::zero()) {
      project.place.Fail(
          "{0} gives its samples no time, so it cannot leave out this project's `warmup`; add "
          "{{project: {1}, profiler: {2}}} to `exclude`",
          type.name, project.name, cell.name.profiler);
    }
  }
  for (const Cell& cell : matrix.cells) {
    if (const Project& project = matrix.projects[cell.project];
        project.warmup && !has_samples[cell.project]) {
      project.place.Fail("`warmup` leaves out samples, and no cell of this project has a profiler");
    }
  }
}

// Jobs cannot wait for their turns across a reboot, or in separate allocations. Cells then take
// turns job by job.
void ChooseBatch(Matrix& matrix) {
  if (matrix.batch || (!matrix.fleet.reboot && !matrix.fleet.slurm)) return;
  std::set<std::string> seen;
  for (const Cell& cell : matrix.cells) {
    if (!seen.insert(TurnsOf(matrix, cell)).second) matrix.batch = 1;
  }
}

void ReadCounts(const KeyReader& keys, Matrix& matrix) {
  matrix.repeats = keys.Number("repeats");
  if (keys["batch"] != nullptr) matrix.batch = keys.Number("batch");
  matrix.retries = keys.Number("retries");
  if (Lowercase(keys.ValueOrDefault("forks").text) != "auto") matrix.forks = keys.Number("forks");
}

}  // namespace

Matrix LoadMatrix(const fs::path& file) {
  std::string text;
  try {
    ReadPieces(file, [&](std::string_view piece) {
      text += piece;
      if (text.size() > kMaxYamlBytes) {
        throw Error("{}:1:1: too large: the limit for a matrix is 1 MiB", file.native());
      }
    });
  } catch (const Error& error) {
    throw InputError("{}", error.what());
  }
  return ParseMatrix(DecodeText(text, file.native()), file);
}

Matrix ParseMatrix(std::string text, const fs::path& file) {
  Matrix matrix{.file = fs::weakly_canonical(fs::absolute(file).parent_path()) / file.filename(),
                .text = std::move(text),
                .name = file.stem()};
  const Yaml root = ParseYaml(matrix.text, file);
  const KeyReader keys(root, Section::kMatrix);
  const fs::path base = matrix.file.parent_path();

  if (const Yaml* name = keys["name"]) matrix.name = PlainNameOf(*name);
  matrix.as_gin = keys["preset"] != nullptr && keys.Choice("preset") == "gin";
  matrix.keep_recordings = keys.Boolean("keep_recordings");
  ReadCounts(keys, matrix);
  ReadTimeouts(keys["timeouts"], matrix);
  matrix.fleet = ReadFleet(keys, base);

  const std::vector<Metric> metrics = ReadMetrics(keys);
  matrix.profilers = ReadProfilers(keys, metrics, matrix.as_gin, base);
  matrix.jdks = ReadJdks(keys, base);
  matrix.jvms = ReadJvms(keys);
  ReadProjects(keys, root, matrix);
  matrix.cells = ExpandCells(matrix, metrics, keys);
  CheckWarmups(matrix);
  ReadRule(keys["judge"], matrix);
  AddVersions(matrix, ReadVersions(*keys["projects"], matrix));

  RecipeSizeLimit size_limit;
  for (const Cell& cell : matrix.cells) {
    const Project& project = matrix.projects[cell.project];
    size_limit.Add(RecipeOf(matrix, cell, project.recipe.source()), project.place);
  }
  return matrix;
}

void AddVersions(Matrix& matrix, std::vector<Project> versions) {
  std::map<size_t, std::vector<Cell>> cells_of;
  for (const Cell& cell : matrix.cells) cells_of[cell.project].push_back(cell);
  std::set<std::string> names;
  for (const Project& project : matrix.projects) names.insert(project.name);
  for (Project& version : versions) {
    if (!names.insert(version.name).second) {
      version.place.Fail("there is a {} already; give one of them another name", version.name);
    }
    for (Cell cell : cells_of[version.baseline]) {
      cell.name.project = version.name;
      cell.project = matrix.projects.size();
      matrix.cells.push_back(std::move(cell));
    }
    if (matrix.cells.size() > kMaxTotalRepeats / matrix.repeats) {
      version.place.Fail("the versions are too many: the limit is 1,000,000 repeats in all");
    }
    matrix.projects.push_back(std::move(version));
  }
  std::ranges::stable_sort(
      matrix.cells, {}, [&](const Cell& cell) { return matrix.projects[cell.project].baseline; });
  ChooseBatch(matrix);
}

std::string PlacementKeyOf(const Matrix& matrix, const Cell& cell) {
  const std::string& baseline = matrix.projects[matrix.projects[cell.project].baseline].name;
  return matrix.fleet.by_cell ? baseline + "/" + cell.name.WithoutProject() : baseline;
}

std::string TurnsOf(const Matrix& matrix, const Cell& cell) {
  const std::string& pin = matrix.projects[cell.project].worker;
  const bool is_on_known_machine =
      !matrix.fleet.slurm && (matrix.fleet.workers.size() == 1 || !pin.empty());
  // No placement key has a slash at its start.
  return is_on_known_machine ? "/" : PlacementKeyOf(matrix, cell);
}

proto::Recipe RecipeOf(const Matrix& matrix, const Cell& cell, const proto::Source& source) {
  proto::Recipe recipe;
  recipe.set_method_version(kMethodVersion);
  *recipe.mutable_project() = matrix.projects[cell.project].recipe;
  *recipe.mutable_project()->mutable_source() = source;
  *recipe.mutable_jdk() = matrix.jdks[cell.jdk].request;
  recipe.set_auto_forks(!matrix.forks);
  recipe.set_forks(matrix.forks.value_or(0));
  recipe.set_reboot(matrix.fleet.reboot);
  *recipe.mutable_profiler() = ProfilerSettingsOf(matrix, cell);
  for (const std::string& option : matrix.jvms[cell.jvm].options) recipe.add_jvm_options(option);
  return recipe;
}

proto::Profiler ProfilerSettingsOf(const Matrix& matrix, const Cell& cell) {
  const NamedProfiler& named = matrix.profilers[cell.profiler];
  proto::Profiler profiler;
  profiler.set_type(named.type);
  profiler.set_metric(std::string(NameOf(cell.metric)));
  if (!TakesSamples(named.type)) return profiler;
  if (HasInterval(cell.metric)) {
    profiler.set_adapts(!named.interval && !matrix.as_gin && cell.metric == Metric::kCpu &&
                        ProfilerTypeOf(named.type).can_adapt);
    const auto fallback = matrix.as_gin ? kGinInterval : kDefaultInterval;
    SetInterval(profiler,
                profiler.adapts() ? kAdaptiveInterval : named.interval.value_or(fallback));
  }
  profiler.set_revision(RevisionOf(named.type, cell.metric, matrix.jdks[cell.jdk].request.major()));
  profiler.set_depth(named.depth);
  profiler.set_as_gin(matrix.as_gin && ProfilerTypeOf(named.type).gin_depth != 0);
  profiler.set_library(named.library);
  if (const Project& project = matrix.projects[cell.project]; project.warmup) {
    profiler.set_warmup_ms(project.warmup->count());
  } else {
    profiler.set_drops_jmh_warmup(WorkloadKindOf(project.recipe.workload()) == WorkloadKind::kJmh &&
                                  ProfilerTypeOf(named.type).has_times);
  }
  return profiler;
}

Attribution AttributionOf(const Matrix& matrix, const Cell& cell) {
  return {matrix.profilers[cell.profiler].credit, matrix.projects[cell.project].packages,
          matrix.as_gin, !matrix.as_gin};
}

}  // namespace hotgrid
