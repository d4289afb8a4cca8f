#include "coordinator/package/pinning.h"

#include <algorithm>
#include <set>

#include "common/text.h"
#include "coordinator/matrix/axes.h"
#include "coordinator/matrix/project.h"
#include "coordinator/matrix/values.h"
#include "coordinator/matrix/yaml_writer.h"
#include "coordinator/package/layout.h"
#include "coordinator/package/yaml_editing.h"
#include "coordinator/store/pins.h"
#include "coordinator/store/publishing.h"
#include "coordinator/store/trials.h"

namespace hotgrid::package {
namespace {

// The builds of one JDK. There are several if workers had different ones.
using Builds = std::set<std::string>;

bool HasWithheld(const std::string& text) { return text.find(kWithheld) != std::string::npos; }

// "17.0.15" of "Debian 17.0.15+6", and "8.0.472" of "Azul Systems, Inc. 1.8.0_472-b08".
std::string VersionToInstall(const std::string& build) {
  std::string version = build.substr(build.rfind(' ') + 1);
  if (version.starts_with("1.8.0_")) version.replace(0, 6, "8.0.");
  return version.substr(0, version.find_first_not_of("0123456789."));
}

void PinBuilds(const Builds& builds, Yaml& jdk) {
  if (builds.empty()) return;
  const std::string& first = *builds.begin();
  Set(jdk, "build", builds.size() == 1 ? ScalarOf(first) : ListOf({builds.begin(), builds.end()}));
  Yaml* install = Find(&jdk, "install");
  if (install != nullptr && VersionToInstall(first).starts_with(install->text + ".")) {
    install->text = VersionToInstall(first);
  }
}

// The source of each version of the project that was judged or profiled, by the version's name.
std::map<std::string, proto::Source> VersionsOf(const Store& store, const std::string& project) {
  std::map<std::string, proto::Source> sources;
  for (const StoredCell& cell : CurrentCells(store)) {
    if (cell.baseline != project || cell.planned == 0) continue;
    sources[cell.name.project.substr(project.size() + 1)] = cell.recipe->project().source();
  }
  for (const Candidate& candidate : CurrentCandidates(store)) {
    if (candidate.project == project)
      sources[candidate.version] = candidate.recipe.project().source();
  }
  return sources;
}

class MatrixPinner {
 public:
  MatrixPinner(const Store& store, const Manifest& manifest, const std::string& text)
      : store_(store), manifest_(manifest), matrix_(ParseYaml(text, "the store's matrix")) {}

  PinnedMatrix Pin() && {
    PinJdks();
    for (auto& [name, project] : EntriesOf(Find(&matrix_, "projects"))) {
      const std::vector<StoredCell>& cells = projects_[name.text];
      if (!cells.empty()) PinSource(name.text, cells.front().recipe->project().source(), project);
      if (!cells.empty()) PinVersions(name.text, cells.front().recipe->project().source(), project);
      PinBuildJdk(cells, project);
      DropWithheldVariables(name.text, project);
      for (auto& [key, value] : project.entries) ReportWithheld(name.text + "." + key.text, &value);
    }
    for (auto& [key, value] : matrix_.entries) {
      if (key.text != "projects") ReportWithheld(key.text, &value);
    }
    PinForks();
    if (const Yaml* reboot = Find(&matrix_, "reboot"); reboot != nullptr && BooleanOf(*reboot)) {
      AddOmission(
          "The machine rebooted before each job. For that, add `workers` and `reboot: true`.");
    }
    Erase(matrix_, "reboot");

    pinned_.text =
        "# The experiment as it was run, with its commits and JDK builds pinned.\n" + origins_;
    for (const std::string& omission : pinned_.omissions) pinned_.text += "# " + omission + "\n";
    pinned_.text += YamlText(matrix_);
    return std::move(pinned_);
  }

 private:
  template <typename... Args>
  void AddOmission(fmt::format_string<Args...> format, Args&&... args) {
    pinned_.omissions.push_back(Printable(fmt::format(format, std::forward<Args>(args)...)));
  }

  proto::Setup SetupOf(const StoredCell& cell) const {
    const std::optional<LotMachine> lot = MachineOfLot(store_, cell.key);
    return lot ? lot->setup : PinsOf(store_, cell.key).setup();
  }

  void PinJdks() {
    for (const auto& [project, cells] : projects_) {
      for (const StoredCell& cell : cells) {
        const std::string build = SetupOf(cell).jdk().build();
        if (!build.empty()) builds_[cell.name.jdk].insert(build);
      }
    }
    const Yaml written =
        Find(&matrix_, "jdks") != nullptr
            ? *Find(&matrix_, "jdks")
            : ScalarOf(std::string(GetKey(Section::kMatrix, "jdks").default_value));
    Yaml jdks = written;
    if (written.kind != Yaml::Kind::kMap) {
      for (const Yaml& name : ItemsOf(written)) Set(jdks, name.text, {});
    }
    for (auto& [name, jdk] : jdks.entries) {
      name.text = JdkNameOf(name);
      PinBuilds(builds_[name.text], jdk);
    }
    Set(matrix_, "jdks", std::move(jdks));
  }

  void PinBuildJdk(const std::vector<StoredCell>& cells, Yaml& project) {
    Builds builds;
    for (const StoredCell& cell : cells) builds.insert(SetupOf(cell).build_jdk());
    builds.erase("");
    Yaml* jdk = Find(&project, "build_jdk");
    if (jdk == nullptr || builds.empty()) return;
    if (jdk->kind == Yaml::Kind::kScalar) {
      const std::string name = JdkNameOf(*jdk);
      if (builds == builds_[name]) return;
      if (const Yaml* named = Find(Find(&matrix_, "jdks"), name)) *jdk = *named;
    }
    PinBuilds(builds, *jdk);
  }

  // Returns the paths of the source's patches, from the index `first` on.
  std::vector<std::string> AddPatches(const std::string& owner, const proto::Source& source,
                                      int first) {
    std::vector<std::string> paths;
    for (int i = first; i < source.patches_size(); ++i) {
      const std::string& path = paths.emplace_back(PatchPathOf(owner, paths.size() + 1));
      pinned_.patches[path] = source.patches(i);
      if (HasWithheld(source.patches(i)))
        AddOmission("{} has {} in place of a secret.", path, kWithheld);
    }
    return paths;
  }

  // They are written anew from the store, which also has those of `each` and of the command line.
  void PinVersions(const std::string& name, const proto::Source& baseline, Yaml& project) {
    Yaml versions;
    for (const auto& [version, source] : VersionsOf(store_, name)) {
      const std::string owner = fmt::format("{}@{}", name, version);
      const bool has_ref = RevisionOf(source) != RevisionOf(baseline) ||
                           source.patches_size() == baseline.patches_size();
      if (has_ref && (manifest_.sources.contains(name) || !source.has_commit())) {
        AddOmission("{} is left out, since the package does not have its commit.", owner);
        continue;
      }
      if (manifest_.sources.contains(name) && IsPackedPatched(baseline)) {
        AddOmission("The patches of {} are for the folder {} of the source.", owner,
                    baseline.root());
      }
      Yaml keys;
      if (has_ref) Set(keys, "ref", ScalarOf(source.commit()));
      const std::vector<std::string> patches = AddPatches(owner, source, baseline.patches_size());
      if (!patches.empty()) Set(keys, "patches", ListOf(patches));
      Set(versions, version, std::move(keys));
    }
    versions.entries.empty() ? Erase(project, "versions")
                             : Set(project, "versions", std::move(versions));
  }

  void PinSource(const std::string& name, const proto::Source& source, Yaml& project) {
    const bool is_packed = manifest_.sources.contains(name);
    if (is_packed && IsPackedPatched(source)) {
      Erase(project, "patches");
    } else {
      AddPatches(name, source, 0);
    }

    const Yaml* origin = Find(&project, "source");
    const std::string url = origin != nullptr ? origin->text : "";
    if (is_packed) {
      if (IsGitUrl(url) && !url.starts_with("file:")) {
        origins_ += Printable(fmt::format("# {} is the commit {} of {}.", SourcePathOf(name),
                                          source.commit(), url)) +
                    "\n";
      }
      Set(project, "source", ScalarOf(SourcePathOf(name)));
      Erase(project, "ref");
      if (!source.root().empty())
        Set(project, "subdir", ScalarOf(fs::path(source.root()) / source.subdir()));
      return;
    }
    if (source.has_commit()) Set(project, "ref", ScalarOf(source.commit()));
    if (RevisionOf(source).empty()) {
      AddOmission("The source of {} could not be read, so it is not pinned.", name);
    } else if (!IsGitUrl(url)) {
      AddOmission("The source of {} is not in the package. Put it at {}, or change its `source`.",
                  name, url);
    } else if (url.starts_with("file:")) {
      AddOmission(
          "The source of {} is a repository on the author's machine. `pack --sources` includes it.",
          name);
    }
  }

  // Otherwise the reader would run the project with "[withheld]" as the value.
  void DropWithheldVariables(const std::string& name, Yaml& project) {
    Yaml* env = Find(&project, "env");
    if (env == nullptr) return;
    std::erase_if(env->entries, [&](Yaml::Entry& variable) {
      std::string& value = variable.value.text;
      if (!HasWithheld(value)) return false;
      std::vector<std::string> words;
      for (const std::string_view word : Split(value, ' ')) {
        if (!HasWithheld(words.emplace_back(word))) continue;
        words.pop_back();
      }
      value = Join(words, " ");
      AddOmission("{} had {} in its `env`, and {} is withheld.", name, variable.key.text,
                  value.empty() ? "the value" : "part of the value");
      return value.empty();
    });
    if (env->entries.empty()) Erase(project, "env");
  }

  void ReportWithheld(const std::string& where, Yaml* value) {
    if (std::ranges::none_of(TextsIn(value), [](auto* text) { return HasWithheld(*text); })) return;
    AddOmission("`{}` has {} in place of a secret or a user's name.", where, kWithheld);
  }

  // A matrix has only one `forks` for all its projects.
  void PinForks() {
    std::set<uint32_t> chosen;
    for (const auto& [project, cells] : projects_) {
      for (const StoredCell& cell : cells) {
        if (cell.recipe->auto_forks() && cell.planned > 0) chosen.insert(cell.forks);
      }
    }
    if (chosen.size() == 1 && !chosen.contains(0)) {
      Set(matrix_, "forks", ScalarOf(std::to_string(*chosen.begin())));
    } else if (!chosen.empty()) {
      AddOmission("`forks: auto` came to no one number for all projects, so it will choose anew.");
    }
  }

  const Store& store_;
  const Manifest& manifest_;
  Yaml matrix_;
  std::map<std::string, std::vector<StoredCell>> projects_ = PlannedProjects(store_);
  // By the JDK's name.
  std::map<std::string, Builds> builds_;
  // Comments on where the packed sources came from.
  std::string origins_;
  PinnedMatrix pinned_;
};

}  // namespace

std::map<std::string, std::vector<StoredCell>> PlannedProjects(const Store& store) {
  std::map<std::string, std::vector<StoredCell>> projects;
  for (const StoredCell& cell : CurrentCells(store)) {
    if (IsMeasured(cell) && cell.baseline.empty() &&
        (cell.planned > 0 || !cell.skip_reason.empty())) {
      projects[cell.name.project].push_back(cell);
    }
  }
  std::set<CellKey> lots;
  for (const Candidate& candidate : CurrentCandidates(store)) {
    if (lots.insert(candidate.lot).second)
      projects[candidate.project].push_back(GetCell(store, candidate.lot));
  }
  return projects;
}

bool IsPackedPatched(const proto::Source& source) { return !source.root().empty(); }

std::optional<PinnedMatrix> PinMatrix(const Store& store, const Manifest& manifest) {
  const std::vector<std::string> matrices = MatricesOf(store);
  if (matrices.empty() || matrices.back().empty()) return std::nullopt;
  return MatrixPinner(store, manifest, matrices.back()).Pin();
}

}  // namespace hotgrid::package
