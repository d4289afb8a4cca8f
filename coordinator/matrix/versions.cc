#include "coordinator/matrix/versions.h"

#include <algorithm>

#include "common/text.h"
#include "common/workload_kind.h"
#include "coordinator/matrix/project.h"
#include "coordinator/matrix/values.h"

namespace hotgrid {
namespace {

// Of the patches of all versions together.
constexpr size_t kMaxBytesOfVersions = 128 << 20;

Yaml TextAt(const Place& place, std::string text) {
  return {.kind = Yaml::Kind::kScalar, .place = place, .text = std::move(text)};
}

// As yet the same as its baseline.
Project NewVersion(Project version, const Yaml& name, const Matrix& matrix) {
  version.version = PlainNameOf(name);
  version.name = matrix.projects[version.baseline].name + "@" + version.version;
  version.place = name.place;
  return version;
}

void AddOwnPatch(const fs::path& file, const Place& place, Project& version) {
  AddPatch(file, place, *version.recipe.mutable_source());
  version.patch_files.push_back(file);
}

void SetRef(const Yaml& ref, Project& version) {
  version.ref = RefOf(ref);
  version.include_ignored.clear();
}

std::vector<fs::path> FilesOfEach(const Yaml& each, const fs::path& base) {
  const fs::path path = PathOf(each, base);
  const bool is_folder = fs::is_directory(path);
  const fs::path folder = is_folder ? path : path.parent_path();
  const std::string glob = is_folder ? "*" : path.filename().native();
  std::vector<fs::path> files = ListFolder(folder);
  std::erase_if(files, [&](const fs::path& file) {
    const std::string name = file.filename();
    return name.starts_with('.') || !MatchesGlob(glob, name) || !fs::is_regular_file(file);
  });
  if (files.empty()) each.place.Fail("{} has no file that matches {}", folder.native(), glob);
  return files;
}

void ReadVersion(const Yaml::Entry& entry, const Project& baseline, const Matrix& matrix,
                 const std::function<void(Project)>& add) {
  const fs::path base = matrix.file.parent_path();
  const KeyReader keys(entry.value, Section::kVersion);
  Project version = NewVersion(baseline, entry.key, matrix);
  if (const Yaml* ref = keys["ref"]) SetRef(*ref, version);
  if (const Yaml* patches = keys["patches"]) {
    for (const Yaml& patch : ItemsOf(*patches))
      AddOwnPatch(PathOf(patch, base), patch.place, version);
  }
  const Yaml* each = keys["each"];
  if (each == nullptr) {
    if (keys["ref"] == nullptr && version.patch_files.empty()) {
      entry.key.place.Fail("a version needs `patches`, a `ref` or `each`");
    }
    return add(std::move(version));
  }
  for (const fs::path& file : FilesOfEach(*each, base)) {
    const Yaml name = TextAt(each->place, version.version + "-" + file.stem().native());
    Project one = NewVersion(version, name, matrix);
    AddOwnPatch(file, each->place, one);
    add(std::move(one));
  }
}

const Project& BaselineOfFlags(const std::string& wanted, const Matrix& matrix) {
  std::vector<std::string> names;
  for (const Project& project : matrix.projects) {
    if (project.is_version()) continue;
    if (project.name == wanted) return project;
    names.push_back(project.name);
  }
  if (wanted.empty() && names.size() == 1) return matrix.projects.front();
  throw InputError("say with --project which of these the version is of: {}", Join(names, ", "));
}

Place PlaceOfFlag(std::string_view flag, const std::string& value) {
  return {std::make_shared<std::string>(fmt::format("{} {}", flag, value)), 0, 0};
}

double MarginOf(const Yaml& value) {
  const std::string text = TextOf(value);
  const std::optional<double> percent =
      text.ends_with('%') ? ParseNumber<double>(Trim(text.substr(0, text.size() - 1)))
                          : std::nullopt;
  const bool is_in_range = percent && *percent > 0 && *percent < 100;
  if (!is_in_range) {
    value.place.Fail("expected a percentage above 0 and below 100, such as 2% or 0.5%");
  }
  return *percent / 100;
}

}  // namespace

std::vector<Project> ReadVersions(const Yaml& projects, const Matrix& matrix) {
  std::vector<Project> versions;
  size_t bytes = 0;
  const auto add = [&](Project version) {
    bytes += version.recipe.ByteSizeLong();
    if (bytes > kMaxBytesOfVersions) {
      version.place.Fail("the limit for the patches of all versions is 128 MiB");
    }
    versions.push_back(std::move(version));
  };
  for (size_t i = 0; i < projects.entries.size(); ++i) {
    const Yaml* named = KeyReader(projects.entries[i].value, Section::kProject)["versions"];
    if (named == nullptr) continue;
    if (named->kind != Yaml::Kind::kMap) {
      named->place.Fail("expected named versions, as in `{{fix: {{patches: [fix.patch]}}}}`");
    }
    for (const Yaml::Entry& entry : named->entries)
      ReadVersion(entry, matrix.projects[i], matrix, add);
  }
  return versions;
}

std::vector<Project> VersionsOfFlags(const VersionFlags& flags, const Matrix& matrix) {
  std::vector<Project> versions;
  if (flags.patches.empty() && flags.refs.empty()) {
    if (!flags.project.empty())
      throw InputError("--project has no effect without --patch or --ref");
    return versions;
  }
  const Project& baseline = BaselineOfFlags(flags.project, matrix);
  for (const std::string& patch : flags.patches) {
    const Place place = PlaceOfFlag("--patch", patch);
    versions.push_back(NewVersion(baseline, TextAt(place, fs::path(patch).stem()), matrix));
    AddOwnPatch(fs::absolute(patch), place, versions.back());
  }
  for (const std::string& ref : flags.refs) {
    const Place place = PlaceOfFlag("--ref", ref);
    std::string name = ref;
    std::ranges::replace(name, '/', '-');
    versions.push_back(NewVersion(baseline, TextAt(place, name), matrix));
    SetRef(TextAt(place, ref), versions.back());
    versions.back().follows_ref = true;
  }
  return versions;
}

void ReadRule(const Yaml* judge, Matrix& matrix) {
  const KeyReader keys(judge, Section::kJudge);
  proto::Rule& rule = matrix.rule;
  rule.set_margin(MarginOf(keys.ValueOrDefault("margin")));
  rule.set_max_rounds(keys.Number("rounds"));
  rule.set_seed(keys.Number("seed"));
  proto::Rule::Cost& cost = *rule.mutable_cost();
  if (const Yaml* by = keys["by"]) {
    const std::string word = Lowercase(TextOf(*by));
    cost.set_measure(word == "elapsed" ? proto::Rule::MEASURE_ELAPSED
                     : word == "cpu"   ? proto::Rule::MEASURE_CPU
                                       : proto::Rule::MEASURE_SCORE);
    if (cost.measure() == proto::Rule::MEASURE_SCORE) cost.set_score(by->text);
    matrix.measure_place = by->place;
  }
  if (const Yaml* better = keys["better"]) {
    if (cost.measure() != proto::Rule::MEASURE_SCORE) {
      better->place.Fail("`better` has no effect unless `by` names a score");
    }
    cost.set_better(keys.Choice<proto::Rule::Better>("better"));
  }
}

void RequireMeasurable(const Matrix& matrix, const Project& project) {
  const proto::Rule::Measure measure = matrix.rule.cost().measure();
  const WorkloadKind kind = WorkloadKindOf(project.recipe.workload());
  if (measure == proto::Rule::MEASURE_DEFAULT) return;
  if (measure == proto::Rule::MEASURE_SCORE && HasTests(kind)) {
    matrix.measure_place.Fail("the tests of {} have no scores; expected elapsed or cpu",
                              project.name);
  }
  if (measure != proto::Rule::MEASURE_SCORE && !RunTimeShowsSpeed(kind)) {
    matrix.measure_place.Fail(
        "JMH runs for as long as its settings say, so name a benchmark of {} to judge by",
        project.name);
  }
}

}  // namespace hotgrid
