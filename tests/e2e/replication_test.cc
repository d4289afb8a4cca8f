#include <fmt/core.h>

#include "common/text.h"
#include "tests/e2e/lab.h"
#include "tests/support/query.h"

// Packages of real runs.

namespace hotgrid {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using Replicating = Lab;

TEST_F(Replicating, TheDemoRunsAgainFromItsPackageAlone) {
  CopyIn("configs/shop");
  CopyIn("configs/demo.yaml");
  Shell(
      "mkdir -p author/configs && mv shop demo.yaml author/configs && cd author &&"
      "sed -i 's/^repeats:.*/repeats: 2/; s/^forks:.*/forks: 1/' configs/demo.yaml &&"
      "hotgrid run configs/demo.yaml && hotgrid pack --sources --output ../demo.tar.zst &&"
      "cd .. && rm -r author && hotgrid verify demo.tar.zst");
  EXPECT_THAT(Shell("hotgrid unpack demo.tar.zst reader").output, HasSubstr("mvnw or mvn"));
  EXPECT_FALSE(fs::exists(Path("reader/results")));
  Shell("! grep -rlF \"$LAB\" reader");

  // Two repeats on a busy machine may well be undecided. Blank are the reason and the differences.
  const std::string verdicts = Shell(
                                   "cd reader && hotgrid run matrix.yaml >&2 && hotgrid compare "
                                   "--against store.db --format csv")
                                   .output;
  EXPECT_THAT(
      verdicts,
      AllOf(ContainsRegex("\nshop/async/default/cpu,(replicated|undecided),2,2,[^\n]*,\n"),
            ContainsRegex("\nshop/async/default/memory,(replicated|undecided),2,2,[^\n]*,\n")));
}

TEST_F(Replicating, ThePackedMatrixHoldsToTheCommitAndTheJdkBuild) {
  Shell("mkdir repository && mv planted repository && ln -s src repository/planted/link");
  // In a folder without git, this would be left out.
  WriteFile(Path("repository/planted/.idea/needed"), "");
  const std::string commit = Commit("repository");
  WriteFile(Path("add.diff"), "--- /dev/null\n+++ b/patched\n@@ -0,0 +1 @@\n+yes\n");
  Run(R"(projects:
  planted:
    source: repository/planted
    ref: main
    patches: [add.diff]
    build: test -f patched && test -L link -a -f .idea/needed && mkdir out && javac -d out src/planted/Cpu.java
    command: "touch \"$LAB/ran\"\njava -cp out planted.Cpu 5"
repeats: 1
keep_recordings: true
)");
  Shell("rm -r ran repository/planted/src");
  Commit("repository");
  const std::string build = Query("SELECT jdk_build FROM provenance").at(0);

  EXPECT_THAT(Shell("hotgrid pack --output bare").errors,
              HasSubstr("source of planted is not in the package"));
  EXPECT_THAT(Shell("hotgrid unpack bare without").output,
              HasSubstr(R"(\njava -cp out planted.Cpu 5")"));
  EXPECT_THAT(ReadFile(Path("without/matrix.yaml")),
              AllOf(HasSubstr("ref: " + commit), HasSubstr("build: \"" + build),
                    HasSubstr("[patches/planted/1.patch]")));
  EXPECT_EQ(ReadFile(Path("without/patches/planted/1.patch")), ReadFile(Path("add.diff")));

  Shell(
      "hotgrid pack --output full --sources --recordings && rm -rf repository add.diff &&"
      "hotgrid verify full && hotgrid unpack full with");
  EXPECT_TRUE(fs::exists(Path("with/recordings/planted/async/default/cpu/repeat-1/jvm-1.jfr")));
  EXPECT_FALSE(fs::exists(Path("ran")));
  Shell("cd with && hotgrid run matrix.yaml");
  EXPECT_TRUE(fs::exists(Path("ran")));
  EXPECT_THAT(Shell("cd with && hotgrid compare --against store.db --format json").output,
              HasSubstr(R"("differs_in":""})"));
  EXPECT_THAT(Shell("cd with && sed -i 's/^    build: \"\\(.*[0-9]\\.[0-9]\\)/    build: \"Other "
                    "\\1/' matrix.yaml &&"
                    "hotgrid run matrix.yaml",
                    2)
                  .errors,
              HasSubstr("there is no JDK of the build \"Other " + build));
}

TEST_F(Replicating, OnlyTheSourcesThatWereMeasuredArePackedAndVerify) {
  Shell("mv planted/* . && mkdir empty");
  Run(R"(projects: {planted: {source: ., build: mkdir out && javac -d out src/planted/Cpu.java,
                              command: java -cp out planted.Cpu 5}}
repeats: 1)");
  Shell(
      "hotgrid pack --sources --output a.tar.zst && hotgrid pack --sources --output b.tar.zst &&"
      "cmp a.tar.zst b.tar.zst");
  EXPECT_THAT(Shell("mkdir x && cd x && tar -xf ../a.tar.zst && echo "
                    ">>sources/planted/src/planted/Cpu.java &&"
                    "tar -cf ../forged . && hotgrid verify ../forged",
                    1)
                  .output,
              HasSubstr("these are not the files that were measured"));
  EXPECT_TRUE(fs::is_directory(Path("x/sources/planted/empty")));
  EXPECT_THAT(Shell("hotgrid pack --sources --output a.tar.zst", 2).errors,
              HasSubstr("has changed since planted was measured"));
}

// Each secret has "S3CR3T" in it, and says where it was planted.
TEST_F(Replicating, NoSecretIsLeftAnywhere) {
  Commit("planted");
  // So git finds the URL in this folder.
  WriteFile(
      Path("gitconfig"),
      fmt::format("[url \"{}\"]\ninsteadOf = https://S3CR3T-user:S3CR3T-url@example.org/p.git\n",
                  Path("planted").native()));
  SetVariable("GIT_CONFIG_GLOBAL", Path("gitconfig"));
  SetVariable("AMBIENT", "S3CR3T-ambient");
  WriteFile(Path("add.diff"),
            "--- /dev/null\n+++ b/more\n@@ -0,0 +1,4 @@\n+https://S3CR3T-patch@example.org\n"
            "+-----BEGIN PRIVATE KEY-----\n+S3CR3T-key\n+-----END PRIVATE KEY-----\n");
  const std::string matrix = R"(# S3CR3T-comment
projects:
  planted:
    source: https://S3CR3T-user:S3CR3T-url@example.org/p.git
    patches: add.diff
    build: echo $AMBIENT $KEY S3CR3T-{0} && {1} && mkdir out && javac -d out src/planted/Cpu.java
    command: java -Ddb.password=S3CR3T-assigned -cp out planted.Cpu 5
    env: {{KEY: S3CR3T-{0}, TZ: Asia/Tokyo, SIZE: enormous,
          JAVA_TOOL_OPTIONS: -Xmx321m -Dproxy=S3CR3T-option}}
jvms: {{default: ["-Ddb=jdbc:x://u:S3CR3T-jvm@db"]}}
repeats: 2
retries: 0
)";
  Run(fmt::format(fmt::runtime(matrix), "superseded", "false"), 1);
  Run(fmt::format(fmt::runtime(matrix), "env", "true"));
  EXPECT_THAT(Query("SELECT cause FROM attempt"), Contains(HasSubstr("S3CR3T-ambient")));
  EXPECT_THAT(Query("SELECT command FROM provenance"), Contains(HasSubstr("S3CR3T-option")));

  // What a fleet, Maven and failing tests would have left.
  const std::string host = Query("SELECT hostname FROM setup").at(0);
  for (const char* sql :
       {"UPDATE run SET matrix = matrix || 'workers: {S3CR3T-name: {address: S3CR3T-host:7411}}\n"
        "certs: S3CR3T-certs\nslurm: {args: [--account=S3CR3T-slurm]}\nreboot: true'",
        "UPDATE job SET worker = 'S3CR3T-name', ran_on = 'S3CR3T-old-name', terms = 'S3CR3T-terms'",
        "UPDATE setup SET hostname = 'S3CR3T-host', node = 'S3CR3T-node'",
        "UPDATE worker SET hostname = 'S3CR3T-host'",
        "INSERT INTO worker_note VALUES ('local', 'S3CR3T-note')",
        "UPDATE name SET text = text || char(10) || '/S3CR3T-home/bin/java -ea "
        "''-Da=b\n-XX:+S3CR3T'' -XX:A=S3CR3T'"
        " WHERE id IN (SELECT command_id FROM measurement)",
        "INSERT INTO warning SELECT id, 'mvnw does not work (S3CR3T-warning)' FROM cell",
        "INSERT INTO left_out_test SELECT id, 'T', 'its class cannot be set up: S3CR3T-reason' "
        "FROM cell",
        "UPDATE cell SET tests = x'120c120a' || 'a: S3CR3T!' WHERE standing != 'current'",
        "CREATE TABLE notes AS SELECT 'S3CR3T-table'"}) {
    testing::Alter(StorePath(), sql);
  }

  const Captured pack = Shell("hotgrid pack --output p --keep-env SIZE");
  EXPECT_THAT(pack.errors, HasSubstr("  build: echo $AMBIENT $KEY [withheld] && false && mkdir"));
  EXPECT_THAT(pack.errors,
              AllOf(HasSubstr("planted had KEY in its `env`"),
                    HasSubstr("`planted.command` has [withheld]"),
                    HasSubstr("1.patch has [withheld]"), HasSubstr("rebooted before each job")));
  Shell("hotgrid verify p && hotgrid unpack p x");
  EXPECT_EQ(Shell("grep -raoE '.{0,20}S3CR3T.{0,20}' x; grep -rlF \"$LAB\" x", 1).output, "");
  const auto packed = [&](const std::string& sql) {
    return testing::Query(Path("x/store.db"), sql);
  };
  EXPECT_THAT(packed("SELECT count(*) FROM attempt_log"), ElementsAre("0"));
  EXPECT_THAT(packed("PRAGMA freelist_count"), ElementsAre("0"));
  EXPECT_THAT(
      packed(fmt::format("SELECT instr(message, CAST(char(18, {}) || '{}' AS BLOB)) FROM setup",
                         host.size(), host)),
      ElementsAre("0"));
  for (const char* revealing : {"SELECT id FROM experiment", "SELECT min(fingerprint) FROM cell"}) {
    EXPECT_NE(packed(revealing), Query(revealing));
  }

  EXPECT_THAT(ReadFile(Path("x/matrix.yaml")),
              AllOf(HasSubstr("\"https://example.org/p.git\""), HasSubstr("TZ: Asia/Tokyo"),
                    HasSubstr("SIZE: enormous"), HasSubstr("JAVA_TOOL_OPTIONS: \"-Xmx321m\""),
                    Not(HasSubstr("KEY:"))));
  EXPECT_THAT(packed("SELECT command FROM provenance").at(0),
              AllOf(HasSubstr("-Xmx321m"), HasSubstr("-XX:+DebugNonSafepoints")));
  EXPECT_EQ(ReadFile(Path("x/statistics.csv")), Shell("hotgrid stats --format csv").output);
}

}  // namespace
}  // namespace hotgrid
