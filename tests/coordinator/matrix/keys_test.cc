#include "coordinator/matrix/keys.h"

#include <google/protobuf/text_format.h>

#include "common/text.h"
#include "coordinator/matrix/matrix.h"
#include "coordinator/matrix/recipe_fields.h"
#include "tests/support/environment.h"

namespace hotgrid {
namespace {

struct KeyExample {
  Section section;
  // The key, with a value that is not its default.
  std::string setting;
  // Keys of the same section that it needs. The setting overrides them.
  std::string context = {};
};

// Every key needs one.
const std::vector<KeyExample>& KeyExamples() {
  using enum Section;
  static const std::vector<KeyExample> examples = {
      {kMatrix, "projects: {a: {source: 'x:b'}}"},
      {kMatrix, "name: other"},
      {kMatrix, "repeats: 9"},
      {kMatrix, "profilers: jfr"},
      {kMatrix, "metrics: memory"},
      {kMatrix, "jdks: 17"},
      {kMatrix, "exclude: {jdk: 21}", "jdks: [17, 21]"},
      {kMatrix, "isolation: class"},
      {kMatrix, "forks: 2"},
      {kMatrix, "launcher: build-tool"},
      {kMatrix, "preset: gin", "profilers: jfr"},
      {kMatrix, "batch: 2"},
      {kMatrix, "retries: 0"},
      {kMatrix, "timeouts: {test: 1s}"},
      {kMatrix, "keep_recordings: true"},
      {kMatrix, "reboot: true", "slurm: {}"},
      {kMatrix, "order: shuffled"},
      {kMatrix, "seed: 2", "order: shuffled"},
      {kMatrix, "placement: cell"},
      {kMatrix, "workers: {b: {address: b}}", "certs: c, workers: {a: {address: a}}"},
      {kMatrix, "certs: d", "certs: c, workers: {a: {address: a}}"},
      {kMatrix, "slurm: {}"},
      {kMatrix, "jvms: {a: -Xint}"},
      {kMatrix, "judge: {rounds: 9}", "projects: {a: {source: 'x:a', versions: {b: {ref: v1}}}}"},
      {kProject, "source: 'x:b'"},
      {kProject, "ref: v1"},
      {kProject, "subdir: core"},
      {kProject, "include_ignored: matrix.h", "source: ."},
      {kProject, "patches: matrix.h"},
      {kProject, "build_jdk: 8"},
      {kProject, "build_tool: system"},
      {kProject, "build_args: -q"},
      {kProject, "build: make", "command: x"},
      {kProject, "tests: {include: a}"},
      {kProject, "command: x"},
      {kProject, "packages: shop"},
      {kProject, "env: {A: b}"},
      {kProject, "worker: local"},
      {kProject, "jmh: {jar: a.jar}"},
      {kProject, "count_calls: false"},
      {kProject, "warmup: 2s"},
      {kProject, "versions: {b: {ref: v1}}"},
      {kVersion, "patches: matrix.h", "ref: v1"},
      {kVersion, "ref: v2", "ref: v1"},
      {kVersion, "each: matrix.h", "ref: v1"},
      {kJudge, "by: cpu"},
      {kJudge, "better: higher", "by: score"},
      {kJudge, "margin: 5%"},
      {kJudge, "rounds: 9"},
      {kJudge, "seed: 2"},
      {kTests, "include: a"},
      {kTests, "exclude: a"},
      {kJmh, "jar: b.jar", "jar: a.jar"},
      {kJmh, "args: Sort", "jar: a.jar"},
      {kProfiler, "type: jfr"},
      {kProfiler, "interval: 5ms"},
      {kProfiler, "depth: 9"},
      {kProfiler, "attribute: leaf"},
      {kProfiler, "library: a.so"},
      {kJdk, "home: jdk"},
      {kJdk, "install: 17.0.1"},
      {kJdk, "build: A 17.0.1"},
      {kExclusion, "project: a"},
      {kExclusion, "profiler: async"},
      {kExclusion, "jdk: [21]"},
      {kExclusion, "metric: cpu"},
      {kExclusion, "jvm: default"},
      {kTimeouts, "build: 1s"},
      {kTimeouts, "repeat: 1s"},
      {kTimeouts, "test: 1s"},
      {kTimeouts, "reboot: 1s"},
      {kTimeouts, "away: 1s"},
      {kWorker, "address: b", "address: a"},
      {kSlurm, "partition: p"},
      {kSlurm, "nodes: 2"},
      {kSlurm, "time: 1h"},
      {kSlurm, "args: --qos=long"},
  };
  return examples;
}

// Returns top-level keys with "@" in place of the keys of the section.
std::string TemplateOf(Section section) {
  switch (section) {
    case Section::kMatrix:
      return "<<: {@}";
    case Section::kProject:
      return "projects: {a: {<<: [{@}, {source: 'x:a'}]}}";
    case Section::kVersion:
      return "projects: {a: {source: 'x:a', versions: {b: {@}}}}";
    case Section::kJudge:
      return "projects: {a: {source: 'x:a', command: x, versions: {b: {ref: v1}}}}, judge: {@}";
    case Section::kTests:
      return "projects: {a: {source: 'x:a', tests: {@}}}";
    case Section::kJmh:
      return "projects: {a: {source: 'x:a', jmh: {@}}}";
    case Section::kProfiler:
      return "profilers: {async: {@}}";
    case Section::kJdk:
      return "jdks: {17: {@}}";
    case Section::kExclusion:
      return "jdks: [17, 21], exclude: {<<: [{@}, {jdk: 21}]}";
    case Section::kTimeouts:
      return "timeouts: {@}";
    case Section::kWorker:
      return "certs: c, workers: {a: {@}}";
    case Section::kSlurm:
      return "slurm: {@}";
  }
  return "";
}

// Returns the recipe of the first cell, or for a version's keys the last, of a matrix that has
// these keys in the section.
proto::Recipe RecipeWith(Section section, const std::string& keys) {
  std::string text = TemplateOf(section);
  text.replace(text.find('@'), 1, keys);
  // The example of `patches` names a file in this folder.
  const Matrix matrix = ParseMatrix("<<: [{" + text + "}, {projects: {a: {source: 'x:a'}}}]",
                                    testing::SourcePath("coordinator/matrix/m.yaml"));
  // A run would ask git or the folder for the version.
  const Cell& cell = section == Section::kVersion ? matrix.cells.back() : matrix.cells.front();
  const Project& project = matrix.projects[cell.project];
  proto::Source source = project.recipe.source();
  if (project.ref.empty()) {
    source.set_snapshot(project.source);
  } else {
    source.set_commit(project.ref);
  }
  return RecipeOf(matrix, cell, source);
}

// Returns as text what the message has, at any depth, in the key's `recipe_field`.
std::string FieldText(const google::protobuf::Message& message, const MatrixKey& key) {
  const google::protobuf::Reflection* reflection = message.GetReflection();
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  reflection->ListFields(message, &fields);
  std::string text;
  for (const google::protobuf::FieldDescriptor* field : fields) {
    if (const MatrixKey* own = KeyOfField(*field);
        own != nullptr && own->recipe_field == key.recipe_field) {
      std::string value;
      google::protobuf::TextFormat::PrintFieldValueToString(message, field,
                                                            field->is_repeated() ? 0 : -1, &value);
      text += value;
    } else if (field->message_type() != nullptr && !field->is_repeated()) {
      text += FieldText(reflection->GetMessage(message, field), key);
    }
  }
  return text;
}

void ExpectFingerprintAsInTable(const MatrixKey& key, const KeyExample& example) {
  const proto::Recipe before = RecipeWith(example.section, example.context);
  const proto::Recipe after =
      RecipeWith(example.section, "<<: {" + example.context + "}, " + example.setting);
  EXPECT_EQ(before.SerializeAsString() != after.SerializeAsString(), key.IsInFingerprint());
  EXPECT_EQ(!DescribeDifferences(before, after).empty(), key.IsInFingerprint());
  EXPECT_EQ(FieldText(before, key) != FieldText(after, key), key.IsInFingerprint())
      << "recipe_field is " << key.recipe_field;
}

TEST(KeyTable, DecidesWhetherEachKeyMayBePublished) {
  for (const auto& [section, keys] : MatrixKeys()) {
    for (const MatrixKey& key : keys) {
      EXPECT_NE(key.publication, Publication::kUndecided)
          << "give \"" << key.name << "\" a Publication in coordinator/matrix/keys.cc";
      if (key.MayBePublished() || !key.type.section) continue;
      for (const MatrixKey& inner : MatrixKeys().at(*key.type.section)) {
        EXPECT_FALSE(inner.MayBePublished()) << inner.name << " is inside " << key.name;
      }
    }
  }
}

TEST(KeyTable, OnlyTextFieldsOfARecipeHaveRulesForText) {
  for (const auto& [section, keys] : MatrixKeys()) {
    for (const MatrixKey& key : keys) {
      const bool is_for_text = key.publication == Publication::kRedacted ||
                               key.publication == Publication::kPath ||
                               key.publication == Publication::kPatches;
      if (!key.IsInFingerprint() || !is_for_text) continue;
      const auto* field = proto::Recipe::descriptor()->file()->pool()->FindFieldByName(
          fmt::format("hotgrid.proto.{}", key.recipe_field));
      ASSERT_NE(field, nullptr) << key.recipe_field;
      EXPECT_EQ(field->cpp_type(), google::protobuf::FieldDescriptor::CPPTYPE_STRING) << key.name;
    }
  }
}

TEST(KeyTable, IsRightAboutWhichKeysAreInTheFingerprint) {
  for (const auto& [section, keys] : MatrixKeys()) {
    for (const MatrixKey& key : keys) {
      SCOPED_TRACE(std::string(key.name));
      bool has_example = false;
      for (const KeyExample& example : KeyExamples()) {
        if (example.section != section || Split(example.setting, ':').front() != key.name) continue;
        has_example = true;
        ExpectFingerprintAsInTable(key, example);
      }
      EXPECT_TRUE(has_example) << "add this key to KeyExamples";
    }
  }
}

TEST(KeyTable, TheManualHasEachKeyOfItsTables) {
  const std::string manual = ReadFile(testing::SourcePath("docs/matrix.md"));
  for (const Section section : {Section::kMatrix, Section::kProject, Section::kProfiler}) {
    for (const MatrixKey& key : MatrixKeys().at(section)) {
      EXPECT_NE(manual.find(fmt::format("`{}`", key.name)), std::string::npos)
          << "docs/matrix.md lacks " << key.name;
    }
  }
}

TEST(Warmup, IsJmhsOwnUnlessTheProjectHasOneAndNeedsSamplesWithTimes) {
  const auto with = [](const std::string& keys, const std::string& profiler = "async") {
    return RecipeWith(
               Section::kMatrix,
               fmt::format("projects: {{a: {{source: 'x:b', {}}}}}, profilers: {}", keys, profiler))
        .profiler();
  };
  EXPECT_TRUE(with("jmh: {jar: a.jar}").drops_jmh_warmup());
  EXPECT_FALSE(with("jmh: {jar: a.jar}", "none").drops_jmh_warmup());
  EXPECT_EQ(with("jmh: {jar: a.jar}, warmup: 0s").SerializeAsString(),
            with("command: x").SerializeAsString());
  EXPECT_THROW(with("warmup: 1s", "hprof"), InputError);
  EXPECT_THROW(with("warmup: 1s", "none"), InputError);
}

TEST(RecipeDifferences, NameEachPartOnceAndInOrder) {
  proto::Recipe other = RecipeWith(
      Section::kMatrix,
      "projects: {a: {source: 'x:b', subdir: a, build_jdk: default, command: x, env: {A: b}}}, "
      "jdks: 17, profilers: jfr, jvms: {a: -Xint}, forks: auto, reboot: true, slurm: {}");
  other.set_method_version(0);
  EXPECT_EQ(DescribeDifferences(RecipeWith(Section::kMatrix, ""), other),
            "source and build settings and workload and JDK and profiler settings and env and "
            "JVM options and forks and `reboot` and measuring method");

  proto::Recipe with_empty_parts;
  with_empty_parts.mutable_jdk();
  with_empty_parts.mutable_project()->mutable_build();
  EXPECT_EQ(DescribeDifferences({}, with_empty_parts), "");
}

}  // namespace
}  // namespace hotgrid
