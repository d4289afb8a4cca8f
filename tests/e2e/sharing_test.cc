#include <fmt/ranges.h>

#include <set>

#include "common/compression.h"
#include "common/digest.h"
#include "common/text.h"
#include "coordinator/matrix/keys.h"
#include "coordinator/matrix/recipe_fields.h"
#include "tests/e2e/lab.h"
#include "tests/support/query.h"

// What reports, figures, exports and packages give away, and who can read the rest.

namespace hotgrid {
namespace {

// Makes a matrix and a recipe from the table of keys, with another secret in each key. Each secret
// starts with "S3CR3T", and then says where it is.
class SecretPlanter {
 public:
  std::string MapOf(Section section) {
    std::vector<std::string> entries = {"of_a_later_version: S3CR3T-unknown-key"};
    for (const MatrixKey& key : MatrixKeys().at(section)) {
      entries.push_back(fmt::format("{}: {}", key.name, ValueOf(key)));
    }
    sections_.insert(section);
    return "{" + Join(entries, ", ") + "}";
  }

  void Fill(google::protobuf::Message& message) {
    const google::protobuf::Reflection& access = *message.GetReflection();
    access.MutableUnknownFields(&message)->AddLengthDelimited(999, "S3CR3T-unknown-field");
    for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
      const google::protobuf::FieldDescriptor* field = message.GetDescriptor()->field(i);
      if (field->message_type() != nullptr) {
        Fill(field->is_repeated() ? *access.AddMessage(&message, field)
                                  : *access.MutableMessage(&message, field));
      } else if (field->cpp_type() == google::protobuf::FieldDescriptor::CPPTYPE_STRING) {
        const MatrixKey* key = KeyOfField(*field);
        const std::string text =
            key != nullptr ? TextFor(*key) : "token=S3CR3T-" + std::string(field->name());
        field->is_repeated() ? access.AddString(&message, field, text)
                             : access.SetString(&message, field, text);
      }
    }
  }

  size_t sections() const { return sections_.size(); }

 private:
  // Where the table publishes a text, a secret can only be known by its spelling.
  std::string TextFor(const MatrixKey& key) {
    std::string secret = fmt::format("S3CR3T-{}-{}", key.name, ++count_);
    if (!key.MayBePublished() || key.publication == Publication::kVariables) return secret;
    return fmt::format(
        fmt::runtime(key.publication == Publication::kSource ? "https://me:{}/x@example.org/a"
                                                             : "-Ddb.pass={}"),
        secret);
  }

  std::string ValueOf(const MatrixKey& key) {
    using enum KeyType::Kind;
    const KeyType::Kind kind = key.type.kind;
    std::string value = key.type.section ? MapOf(*key.type.section) : "'" + TextFor(key) + "'";
    if (kind == kTextList || kind == kChoiceList || kind == kMapList) return "[" + value + "]";
    const bool is_named = kind == kNamedTexts || kind == kNamedTextLists || kind == kNamedMaps ||
                          kind == kNameListOrNamedMaps;
    return is_named ? "{a: " + value + "}" : value;
  }

  std::set<Section> sections_;
  int count_ = 0;
};

class Sharing : public Lab {
 protected:
  // Every file below the folder, and the packed parts of reports and stores.
  std::string AllTextIn(const std::string& folder) const {
    std::string text;
    for (const fs::path& file : fs::recursive_directory_iterator(Path(folder))) {
      if (fs::is_regular_file(file)) text += file.native() + ReadFile(file);
      if (file.extension() == ".html") {
        text +=
            Shell(ShellWords({"python3", testing::SourcePath("tests/e2e/report_text.py"), file}))
                .output;
      }
      if (file.extension() != ".db") continue;
      for (const std::string& packed :
           testing::Query(file,
                          "SELECT profile FROM stacks UNION ALL SELECT profile FROM pilot_run "
                          "UNION ALL SELECT log FROM attempt_log")) {
        text += Decompress(packed);
      }
    }
    return text;
  }

  static std::set<std::string> SecretsIn(const std::string& text) {
    std::set<std::string> found;
    for (size_t at = 0; (at = text.find("S3CR3T", at)) != std::string::npos; ++at) {
      found.insert(text.substr(at, 24));
    }
    return found;
  }

  // A matrix of one short repeat, with more keys.
  static std::string OneRepeat(std::string_view keys) {
    return fmt::format(R"(projects:
  planted:
    source: planted
    build: mkdir out && javac -d out src/planted/Cpu.java
    command: java -cp out planted.Cpu 2
repeats: 1
{})",
                       keys);
  }
  static constexpr char kRecordings[] =
      "results/grid.db.recordings/planted/async/default/cpu/version-1/repeat-1/";
  static constexpr char kPacked[] = "x/recordings/planted/async/default/cpu/repeat-1/";

  // Returns the digest of the recording that a package gets.
  std::string PackedRecording() const {
    Shell(
        "rm -rf x && hotgrid pack --recordings --output p && hotgrid verify p && hotgrid unpack p "
        "x");
    return DigestOfFile(Path(kPacked) / "jvm-1.jfr");
  }
  std::string RefusalOfRecordings() const {
    return Shell("hotgrid pack --recordings --output p", 2).errors;
  }
};

TEST_F(Sharing, NoSecretOfAKeyTheShellOrTheSourceIsInAnythingThatIsShared) {
  SetVariable("AMBIENT", "S3CR3T-shell");
  SetVariable("JAVA_TOOL_OPTIONS", "-DS3CR3T-name=S3CR3T-shell-option");
  WriteFile(Path("planted/.env"), "DB_PASSWORD=S3CR3T-source\n");
  WriteFile(Path("add.diff"), "--- /dev/null\n+++ b/a.yaml\n@@ -0,0 +1 @@\n+pass: S3CR3T-patch\n");
  Run(R"(# S3CR3T-comment
projects:
  planted:
    source: planted
    patches: add.diff
    build: true --password S3CR3T-build && mkdir out && javac -d out src/planted/Cpu.java
    command: java -Da=$AMBIENT -Db=$PLAIN -Dc=$(cat .env) -Dapi.key=S3CR3T-command -cp out planted.Cpu 3
    env: {PLAIN: S3CR3T-env}
  broken: {source: planted, build: echo error $AMBIENT $(cat .env); false, command: java}
profilers: [async, jfr]
jvms: {default: [-Dclient.secret=S3CR3T-jvms]}
keep_recordings: true
repeats: 1
retries: 0
)",
      1);
  ASSERT_THAT(Query("SELECT cause FROM attempt"), Contains(HasSubstr("S3CR3T-shell")));

  // Most keys refuse such values, so these go into the store as an earlier run.
  SecretPlanter planter;
  const std::string matrix = planter.MapOf(Section::kMatrix);
  ASSERT_EQ(planter.sections(), MatrixKeys().size());
  proto::Recipe recipe;
  planter.Fill(recipe);
  const auto hex = [](const std::string& bytes) {
    return fmt::format("x'{:02x}'",
                       fmt::join(std::vector<uint8_t>(bytes.begin(), bytes.end()), ""));
  };
  testing::Alter(StorePath(),
                 fmt::format("INSERT INTO run VALUES (0, '', '', CAST({} AS TEXT))", hex(matrix)));
  testing::Alter(
      StorePath(),
      fmt::format(
          "INSERT INTO cell (name, standing, recipe) VALUES ('a/async/8/cpu', 'superseded', {})",
          hex(recipe.SerializeAsString())));
  testing::Alter(StorePath(),
                 "UPDATE setup SET message = CAST(message || x'ba3e0c' || 'S3CR3T-setup' AS BLOB)");
  testing::Alter(StorePath(), "INSERT INTO name (text) VALUES ('S3CR3T-name-of-nothing')");
  EXPECT_GT(SecretsIn(AllTextIn("results")).size(), MatrixKeys().at(Section::kMatrix).size());

  // Without node on PATH, the figures are not drawn. Their data is all in the other files.
  Shell(fmt::format(R"(set -e; mkdir shared; cp results/grid.html shared/of-run.html
      program=$(command -v hotgrid); PATH= $program report --output shared/report.html --figures shared/figures
      hotgrid flame {0} --output shared/flame.html
      hotgrid export {0} --as gin --output shared/gin
      hotgrid export {0} --as collapsed --output shared/stacks
      hotgrid stats --format json >shared/stats.json
      hotgrid pack --recordings --output p
      hotgrid unpack p shared/package)",
                    kPlantedCell));
  const std::string shared = AllTextIn("shared");
  EXPECT_THAT(SecretsIn(shared), IsEmpty());
  EXPECT_EQ(shared.find(Path("planted").native()), std::string::npos);
  EXPECT_NE(shared.find("the build failed: [withheld]"), std::string::npos);

  const std::string refusal = Shell("hotgrid pack --sources --output q", 2).errors;
  EXPECT_THAT(refusal, HasSubstr("sources/planted/.env:1"));
  EXPECT_THAT(SecretsIn(refusal), IsEmpty());
  EXPECT_FALSE(fs::exists(Path("q")));
}

TEST_F(Sharing, ARecordingWithTheEnvironmentOfItsJvmIsRefused) {
  Run(
      OneRepeat("profilers: [jfr]\nkeep_recordings: true\n"
                "jvms: {default: ['-XX:StartFlightRecording=settings=default']}"));
  EXPECT_THAT(RefusalOfRecordings(), HasSubstr("jvm-1.jfr holds the event jdk."));
  Shell("hotgrid pack --recordings --keep-file recordings --output p");
}

TEST_F(Sharing, AStorePublishesOnlyTheRecordingsOfItsOwnRepeats) {
  const fs::path recording = Path(kRecordings) / "jvm-1.jfr";
  Run(OneRepeat("keep_recordings: true"));
  const std::string first = DigestOfFile(recording);
  Shell("mv results/grid.db first");

  Run(OneRepeat(""));
  EXPECT_THAT(RefusalOfRecordings(), HasSubstr("those of another repeat"));
  // As release 0.1.0 left them.
  fs::rename(Path(kRecordings) / ".digests", Path("digests"));
  EXPECT_THAT(RefusalOfRecordings(), HasSubstr("jvm-1.jfr is older than the repeat"));
  Shell("cp first results/grid.db");
  EXPECT_EQ(PackedRecording(), first);
  fs::rename(Path("digests"), Path(kRecordings) / ".digests");

  Shell("rm results/grid.db");
  Run(OneRepeat("keep_recordings: true"));
  const std::string second = DigestOfFile(recording);
  EXPECT_NE(second, first);
  EXPECT_EQ(PackedRecording(), second);
  WriteFile(recording, "changed");
  EXPECT_THAT(RefusalOfRecordings(), HasSubstr("jvm-1.jfr is missing or has changed"));

  Shell("cp first results/grid.db");
  EXPECT_EQ(PackedRecording(), first);
  fs::copy_file(recording, Path(kPacked) / "jvm-2.jfr");
  EXPECT_THAT(Shell("tar -C x -cf forged . && hotgrid verify forged", 1).output,
              HasSubstr("not what a repeat of the store recorded"));
}

TEST_F(Sharing, FilesWithTheValuesOfEnvAreForTheirOwnerAlone) {
  // Run as a job, it also sees the journal and the worker's queue.
  WriteScript("bin/list-modes", R"(cd "$LAB/results"
stat -c '%a %n' grid.db.run/*/work $(grep -rla "$TOKEN" .) >"$LAB/modes")");
  const auto run = [&](int repeats) {
    WriteMatrix(fmt::format(R"(projects:
  p: {{source: planted, build: 'true', command: java -version && list-modes, env: {{TOKEN: S3CR3T}}}}
profilers: [none]
repeats: {})",
                            repeats));
    Shell("umask 022; hotgrid run grid.yaml");
    const std::string modes = ReadFile(Path("modes"));
    EXPECT_THAT(Lines(modes), ::testing::Each(::testing::ContainsRegex("^[67]00 ")));
    return modes;
  };
  EXPECT_THAT(run(1), ::testing::AllOf(HasSubstr("/job\n"), HasSubstr("grid.db")));
  // As release 0.1.0 left them.
  Shell("cp results/grid.db results/grid.db.format-1 && chmod -R go+rX results");
  EXPECT_THAT(run(2), HasSubstr("grid.db.format-1"));
  EXPECT_EQ(Shell("stat -c %a results/grid.db.run results/grid.html").output, "700\n644\n");
}

}  // namespace
}  // namespace hotgrid
