#include "coordinator/matrix/project.h"

#include <algorithm>
#include <map>

#include "common/profile/java_names.h"
#include "common/text.h"
#include "common/workload_kind.h"
#include "coordinator/matrix/axes.h"
#include "coordinator/matrix/values.h"

namespace hotgrid {
namespace {

constexpr uintmax_t kMaxPatchBytes = 16 << 20;

// Refuses `key` if `other` is set too, because it would have no effect.
void RefuseTogether(const KeyReader& keys, const char* key, const char* other) {
  if (keys[key] != nullptr && keys[other] != nullptr) {
    keys[key]->place.Fail("`{}` has no effect beside `{}`; remove one", key, other);
  }
}

// Empty for the source itself. `expected` starts the message for any other path.
fs::path PathInSource(const Yaml& value, std::string_view expected) {
  // The dot makes "a" and "a/" the same.
  const fs::path path = (fs::path(TextOf(value)) / ".").lexically_normal();
  if (path.is_absolute() || *path.begin() == "..") {
    value.place.Fail("{} inside the source", expected);
  }
  return path.parent_path();
}

void ReadIncludeIgnored(const Yaml& paths, Project& project) {
  if (project.folder.empty() || !project.ref.empty()) {
    paths.place.Fail(
        "`include_ignored` has no effect beside a URL or a `ref`, since a commit has no ignored "
        "files; commit the file, or add it with `patches`");
  }
  for (const Yaml& item : ItemsOf(paths)) {
    const fs::path path = PathInSource(item, "expected a file or a folder");
    std::error_code ignored;
    if (!fs::exists(project.folder / path, ignored)) {
      item.place.Fail(
          "there is no {}; name a file or a folder, relative to the source and without a glob",
          (project.folder / path).native());
    }
    project.include_ignored.push_back(path);
  }
}

void ReadSource(const KeyReader& keys, const fs::path& base, Project& project) {
  const Yaml& source = *keys["source"];
  project.source = TextOf(source);
  if (!IsGitUrl(project.source)) {
    project.folder = PathOf(source, base);
    std::error_code ignored;
    if (!fs::is_directory(project.folder, ignored)) {
      source.place.Fail(
          "there is no folder {}; a source is a git URL, or a folder relative to "
          "the matrix",
          project.folder.native());
    }
  }
  if (const Yaml* ref = keys["ref"]) project.ref = RefOf(*ref);
  if (const Yaml* paths = keys["include_ignored"]) ReadIncludeIgnored(*paths, project);

  proto::Source& recipe = *project.recipe.mutable_source();
  recipe.set_subdir(PathInSource(keys.ValueOrDefault("subdir"), "a subdir is a folder"));
  if (const Yaml* patches = keys["patches"]) {
    for (const Yaml& patch : ItemsOf(*patches)) AddPatch(PathOf(patch, base), patch.place, recipe);
  }
}

void ReadBuild(const KeyReader& keys, proto::Build& build) {
  RefuseTogether(keys, "build_tool", "build");
  RefuseTogether(keys, "build_args", "build");
  build.set_tool(keys.Choice<proto::Build::Tool>("build_tool"));
  for (const std::string& arg : keys.TextList("build_args")) build.add_args(arg);
  if (const Yaml* command = keys["build"]) {
    build.set_command(TextOf(*command));
    if (keys["command"] == nullptr && keys["jmh"] == nullptr) {
      command->place.Fail(
          "a `build` of your own needs a `command` or `jmh` to profile; for the tests of a "
          "Maven or Gradle build, use `build_args`");
    }
  }
}

proto::Jmh ReadJmh(const Yaml& value) {
  const KeyReader keys(value, Section::kJmh);
  if (keys["jar"] == nullptr) value.place.Fail("name the `jar`, such as target/benchmarks.jar");
  proto::Jmh jmh;
  jmh.set_jar(keys.Text("jar"));
  if (keys["args"] == nullptr) return jmh;
  std::string previous;
  for (const Yaml& item : ArgumentsOf(*keys["args"])) {
    const std::string& arg = *jmh.add_args() = TextOf(item);
    for (const char* reserved : {"-jvm", "-foe", "-rf", "-rff"}) {
      if (Split(arg, '=').front() == reserved) {
        item.place.Fail("hotgrid sets JMH's {} itself", reserved);
      }
    }
    if (std::exchange(previous, arg) + arg == "-f0" || arg == "-f0" || arg == "-f=0") {
      item.place.Fail(
          "JMH must fork, since only its forks are profiled and get the cell's options");
    }
  }
  return jmh;
}

proto::Workload ReadWorkload(const KeyReader& keys, proto::Workload workload) {
  RefuseTogether(keys, "tests", "command");
  RefuseTogether(keys, "tests", "jmh");
  RefuseTogether(keys, "jmh", "command");
  if (const Yaml* jmh = keys["jmh"]) {
    workload.Clear();
    *workload.mutable_jmh() = ReadJmh(*jmh);
  }
  if (const Yaml* command = keys["command"]) {
    workload.Clear();
    workload.set_command(TextOf(*command));
  }
  if (const Yaml* tests = keys["tests"]) {
    const KeyReader globs(*tests, Section::kTests);
    for (const std::string& glob : globs.TextList("include")) workload.add_include_tests(glob);
    for (const std::string& glob : globs.TextList("exclude")) workload.add_exclude_tests(glob);
  }
  return workload;
}

void ReadEnvironment(const Yaml& env, proto::Project& recipe) {
  if (env.kind != Yaml::Kind::kMap) env.place.Fail("expected a map, such as `{{TZ: UTC}}`");
  std::map<std::string, std::string> sorted;
  for (const auto& [name, value] : env.entries) {
    if (TextOf(name).find('=') != std::string::npos) name.place.Fail("a name cannot hold \"=\"");
    if (value.kind != Yaml::Kind::kScalar) {
      value.place.Fail("expected text for {}; \"\" is the empty value", name.text);
    }
    sorted[name.text] = value.text;
  }
  for (const auto& [name, value] : sorted) {
    proto::Variable& variable = *recipe.add_env();
    variable.set_name(name);
    variable.set_value(value);
  }
}

std::string PackageOf(const Yaml& value) {
  if (const auto package = ParsePackage(TextOf(value))) return *package;
  value.place.Fail("expected a package, such as com.example; its subpackages count too");
}

}  // namespace

Project ReadProject(const Yaml::Entry& entry, const Matrix& matrix, const proto::Workload& tests) {
  const fs::path base = matrix.file.parent_path();
  Project project{.name = PlainNameOf(entry.key), .place = entry.key.place};
  const KeyReader keys(entry.value, Section::kProject);
  if (keys["source"] == nullptr) {
    entry.key.place.Fail("the project \"{}\" needs a `source`: a git URL or a folder",
                         project.name);
  }
  ReadSource(keys, base, project);
  ReadBuild(keys, *project.recipe.mutable_build());
  if (const Yaml* jdk = keys["build_jdk"]) {
    *project.recipe.mutable_build()->mutable_jdk() = ReadBuildJdk(*jdk, matrix.jdks, base);
    project.build_jdk_place = jdk->place;
  }
  *project.recipe.mutable_workload() = ReadWorkload(keys, tests);
  project.counts_calls = keys["count_calls"] != nullptr
                             ? keys.Boolean("count_calls")
                             : HasTests(WorkloadKindOf(project.recipe.workload()));
  if (const Yaml* warmup = keys["warmup"]) {
    const bool is_zero = ParseDuration(warmup->text) == Duration::zero();
    project.warmup = is_zero ? Duration::zero() : DurationOf(*warmup);
  }
  if (const Yaml* env = keys["env"]) ReadEnvironment(*env, project.recipe);
  if (const Yaml* packages = keys["packages"]) {
    for (const Yaml& package : ItemsOf(*packages)) project.packages.push_back(PackageOf(package));
  }
  if (const Yaml* worker = keys["worker"]) {
    const std::vector<std::string> names = matrix.fleet.Names();
    project.worker = names[ChoiceOf(*worker, "worker", names)];
  }
  return project;
}

std::string RefOf(const Yaml& value) {
  if (TextOf(value).starts_with('-')) value.place.Fail("a ref cannot start with \"-\"");
  return value.text;
}

void AddPatch(const fs::path& file, const Place& place, proto::Source& source) {
  if (!fs::is_regular_file(file)) place.Fail("there is no file {}", file.native());
  uintmax_t bytes = fs::file_size(file);
  for (const std::string& patch : source.patches()) bytes += patch.size();
  if (bytes > kMaxPatchBytes) place.Fail("the limit for a project's patches is 16 MiB");
  source.add_patches(ReadFile(file));
}

bool IsGitUrl(std::string_view source) {
  // Git's rule: "scheme://host/path", or ssh's "host:path".
  return source.find(':') < source.find('/');
}

}  // namespace hotgrid
