#include "coordinator/run/sources.h"

#include <unistd.h>

#include "common/process.h"
#include "coordinator/run/own_files.h"
#include "coordinator/run/source_notes.h"
#include "tests/support/environment.h"

// Which files of a source folder a job gets, with the real git.

namespace hotgrid {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class SourceFolder : public ::testing::Test {
 protected:
  SourceFolder() {
    fs::create_directory(top / "p");
    // Whoever runs the tests may have global excludes.
    WriteFile(top / "gitconfig", "[core]\nexcludesFile = " + (top / "excludes").native());
    setenv("GIT_CONFIG_GLOBAL", (top / "gitconfig").c_str(), 1);
  }
  ~SourceFolder() override { unsetenv("GIT_CONFIG_GLOBAL"); }

  // Runs in the source. `put` makes files with their folders, and `commit` commits all.
  void Shell(const std::string& script) const {
    const std::string functions = R"sh(
        put() { for f; do mkdir -p "$(dirname "$f")"; echo data >>"$f"; done; }
        commit() { git init -q; git add -A; git -c user.name=a -c user.email=a@b commit -qm c; }
    )sh";
    const Captured result =
        Capture({{"sh", "-ec", functions + script}, top / "p"}, std::chrono::minutes(5));
    ASSERT_TRUE(result.exit.ok()) << script << "\n" << result.errors;
  }

  // Returns the names of the files that a job gets.
  std::vector<std::string> Resolve(const std::string& keys = "source: p") {
    matrix = ParseMatrix("projects: {p: {" + keys + "}}", top / "m.yaml");
    source = ResolveSource(matrix, matrix.projects[0], {.archive = top / "source.tar"});
    std::vector<std::string> names;
    for (const auto& [name, version] : source.snapshot.files) names.push_back(name);
    return names;
  }

  std::string Hint(std::string_view cause, std::string_view log = "") const {
    return HintAtIgnoredPath(matrix.projects[0], source, cause, log);
  }

  TemporaryFolder folder;
  fs::path top = fs::canonical(folder.path());
  Matrix matrix;
  ResolvedSource source;
};

TEST_F(SourceFolder, ComesWithItsHistoryButNotItsConfigurationAndACommitIsNoChange) {
  Shell("put a; commit; git tag v1; git remote add origin https://me:S3CR3T@example.org/p; put b");
  EXPECT_THAT(Resolve(), ElementsAre("a", "b"));
  const std::string uncommitted = source.source.snapshot();
  Shell("commit");
  for (const char* keys : {"source: p, ref: HEAD", "source: p"}) {
    Resolve(keys);
    RemoveTree(top / "job");
    RestoreSnapshot(top / "source.tar", top / "job");
    Shell(R"sh(test "$(git -C ../job describe --tags --dirty)" = "$(git describe --tags)"
               ! grep -r S3CR3T ../job)sh");
  }
  EXPECT_EQ(source.source.snapshot(), uncommitted);

  ResolveSource(matrix, matrix.projects[0],
                {.archive = top / "packed.tar", .is_for_package = true});
  RestoreSnapshot(top / "packed.tar", top / "packed");
  EXPECT_FALSE(fs::exists(top / "packed/.git"));
}

TEST_F(SourceFolder, AtARefHasItsSubmodulesWithRelativeUrls) {
  Shell(R"(git() { command git -c protocol.file.allow=always "$@"; }
           mkdir -p ../up/inner ../up/sub ../up/main
           (cd ../up/inner; put deep; commit)
           (cd ../up/sub; put part; git init -q; git submodule -q add ../inner; commit)
           (cd ../up/main; git init -q; git submodule -q add ../sub; commit)
           git clone -q ../up/main ../uninitialised
           git clone -q --recursive ../up/main .)");
  const auto all = ElementsAre(".gitmodules", "sub/.gitmodules", "sub/inner/deep", "sub/part");
  const auto without_git = [&](const std::string& keys) {
    std::vector<std::string> names = Resolve(keys);
    EXPECT_EQ(source.failure, "");
    std::erase_if(names,
                  [](auto& name) { return name.starts_with(".git/") || name.ends_with("/.git"); });
    return names;
  };
  EXPECT_THAT(without_git("source: up/main, ref: HEAD"), all);
  EXPECT_THAT(without_git("source: uninitialised, ref: HEAD"), all);
  Resolve("source: uninitialised");
  EXPECT_THAT(source.empty_submodules, ElementsAre("sub"));
  Resolve("source: p");
  EXPECT_THAT(source.empty_submodules, IsEmpty());
  Shell("rm -rf ../up");
  EXPECT_THAT(without_git("source: p, ref: HEAD"), all);
}

TEST_F(SourceFolder, LosesWhatGitIgnoresByAnyOfItsRulesAndNothingElse) {
  Shell(R"(put pom.xml lib/tracked.jar .idea/shared; commit
           printf '*.jar\n!kept.jar\nout/\n' >.gitignore; echo local >.git/info/exclude
           echo '*.swp' >../excludes
           put lib/other.jar kept.jar out/a/b local new/.A.swp new/A 'ä b.jar' target/x only/a.jar)");
  EXPECT_THAT(Resolve(), ElementsAre(".gitignore", ".idea/shared", "kept.jar", "lib/tracked.jar",
                                     "new/A", "pom.xml", "target/x"));
  EXPECT_THAT(source.filtered.ignored,
              ElementsAre("lib/other.jar", "local", "new/.A.swp", "only/a.jar", "out/", "ä b.jar"));
  RestoreSnapshot(top / "source.tar", top / "job");
  EXPECT_TRUE(fs::is_directory(top / "job/only"));
  EXPECT_FALSE(fs::exists(top / "job/out"));
}

TEST_F(SourceFolder, FollowsTheRulesAboveItUnlessTheyIgnoreItWhole) {
  Shell("git init -q ..; printf '*.tmp\\nvendor\\n' >../.gitignore; put a b.tmp vendor/v/c.tmp");
  EXPECT_THAT(Resolve(), ElementsAre("a"));
  EXPECT_THAT(Resolve("source: p/vendor/v"), ElementsAre("c.tmp"));
}

TEST_F(SourceFolder, HasEachSubmoduleAndNestedRepositoryAnswerForItself) {
  Shell(R"(put ../sub/a.tmp; (cd ../sub; echo '*.o' >.gitignore; commit)
           git init -q; git -c protocol.file.allow=always submodule -q add "$PWD/../sub"
           echo '*.tmp' >.gitignore; git init -q nested; echo '*.n' >nested/.git/info/exclude
           put sub/x.o sub/new.tmp nested/y.n nested/y.tmp copy/z.tmp copy/z
           echo 'gitdir: ../gone' >copy/.git)");
  EXPECT_THAT(Resolve(), ElementsAre(".gitignore", ".gitmodules", "copy/z", "nested/y.tmp",
                                     "sub/.gitignore", "sub/a.tmp", "sub/new.tmp"));
}

TEST_F(SourceFolder, WithoutARepositoryGoesByItsGitignoreOrElseLosesBuildOutput) {
  Shell("put pom.xml target/a .idea/b src/target/C build/d g/build.gradle g/build/e a.tmp");
  EXPECT_THAT(Resolve(),
              ElementsAre("a.tmp", "build/d", "g/build.gradle", "pom.xml", "src/target/C"));
  Shell("printf '*.tmp\\ng/\\nsrc\\n.idea\\n' >.gitignore");
  EXPECT_THAT(Resolve(), ElementsAre(".gitignore", "build/d", "pom.xml", "target/a"));
  EXPECT_FALSE(fs::exists(top / "p/.git"));
}

TEST_F(SourceFolder, LosesTheMatrixsSwapFilesAndOutputFromBeforeTheStore) {
  Shell("put ../m.yaml ../.m.yaml.swp ../m.yaml~ ../plan.txt a");
  RecordOutputs(top / "results/m.db", {top / "plan.txt"});
  Resolve();
  const OwnFiles own(matrix, top / "results/m.db");
  EXPECT_TRUE(own.IsPrivate(top / ".m.yaml.swp"));
  EXPECT_TRUE(own.IsPrivate(top / "m.yaml~"));
  EXPECT_FALSE(own.IsPrivate(top / "p/m.yaml~"));
  EXPECT_TRUE(own.IsOutput(top / "plan.txt"));
}

TEST_F(SourceFolder, AppliesTheRulesWhereALinkLeads) {
  Shell(R"(put ../lib/a ../lib/a.o ../home/key; echo '*.o' >../lib/.gitignore
           echo home >.gitignore; ln -s ../lib ../home .)");
  EXPECT_THAT(Resolve(), ElementsAre(".gitignore", "lib/.gitignore", "lib/a"));
  EXPECT_THAT(source.snapshot.followed_links, ElementsAre("lib"));
}

TEST_F(SourceFolder, OfAnotherUserKeepsItsTrackedFilesAndStartsNoProgram) {
  Shell(R"(put a.jar; commit; echo '*.jar' >.gitignore; put b.jar
           git config core.fsmonitor 'touch ../started #')");
  if (geteuid() == 0) Shell("chown -R nobody .");
  EXPECT_THAT(Resolve(), ElementsAre(".gitignore", "a.jar"));
  EXPECT_FALSE(fs::exists(top / "started"));
}

TEST_F(SourceFolder, InADamagedRepositoryIsNotGuessedAt) {
  Shell("put a; commit; echo damaged >.git/index");
  Resolve();
  EXPECT_THAT(source.failure, AllOf(HasSubstr("cannot tell what it ignores"), HasSubstr("index")));
}

// The digest is that of release 0.1.0, whose cells must stay finished.
TEST_F(SourceFolder, KeepsItsVersionWhileOnlyIgnoredFilesChange) {
  Shell("put src/A.java run; chmod +x run; ln -s src link; commit; echo '*.swp' >../excludes");
  Shell("put src/.A.java.swp");
  Resolve();
  EXPECT_EQ(source.source.snapshot(),
            "3a8f02c11906fc4d4aec797bcce9d30d2966c1abf3acfba35bc1a17a2cbc87f2");
}

TEST_F(SourceFolder, GetsTheIgnoredPathsThatTheMatrixNames) {
  Shell("printf 'data\\n*.jar\\n' >.gitignore; put data/in/a data/in/b data/c lib/d.jar e.jar");
  EXPECT_THAT(Resolve("source: p, include_ignored: [./data/in/a, lib/]"),
              ElementsAre(".gitignore", "data/in/a", "lib/d.jar"));
  EXPECT_THAT(source.filtered.included, ElementsAre("data/in/a", "lib/d.jar"));
  EXPECT_THAT(source.filtered.ignored, ElementsAre("data/c", "data/in/b", "e.jar"));
  EXPECT_EQ(Resolve("source: p, include_ignored: .").size(), 6U);
}

TEST_F(SourceFolder, RefusesAPathThatCannotBeIncluded) {
  Shell("put a certs/authority/key.pem certs/coordinator/key.pem");
  const auto error = [&](const char* keys) { return testing::ErrorOf([&] { Resolve(keys); }); };
  EXPECT_THAT(error("source: p, include_ignored: typo"), HasSubstr("m.yaml:1:44: there is no"));
  EXPECT_THAT(error("source: p, include_ignored: ../p"), HasSubstr("inside the source"));
  EXPECT_THAT(error("source: p, include_ignored: a, ref: main"), HasSubstr("has no effect"));
  EXPECT_THAT(error("source: 'x:p', include_ignored: a"), HasSubstr("has no effect"));
  EXPECT_THAT(Resolve("source: p, include_ignored: ."), ElementsAre("a"));
  Resolve("source: p, include_ignored: certs/authority");
  EXPECT_THAT(source.failure, HasSubstr("cannot bring in certs/"));
}

TEST_F(SourceFolder, ExplainsOnlyAFailureThatIsAboutAnIgnoredPath) {
  Shell("printf 'data\\nbuild\\n.env\\n' >.gitignore; put 'app/data/a b.csv' build/old .env");
  Resolve();
  EXPECT_THAT(Hint("java.io.FileNotFoundException: data/a b.csv (No such file or directory)"),
              AllOf(HasSubstr("did not get app/data/a b.csv,"), HasSubstr("include_ignored")));
  EXPECT_THAT(Hint("it failed", "ok\ncat: /job/.env: No such file\n"), HasSubstr("get .env,"));
  EXPECT_THAT(Hint("ls: cannot access 'data': No such file"), HasSubstr("get app/data,"));
  EXPECT_THAT(Hint("the build failed: cannot read build/new, .envrc or metadata"), IsEmpty());
  EXPECT_THAT(Hint("it failed", "copying .env\n"), IsEmpty());
}

}  // namespace
}  // namespace hotgrid
