#include "common/error.h"
#include "common/text.h"
#include "tests/support/environment.h"
#include "worker/project/build/diagnosis.h"
#include "worker/project/build/patterns.h"
#include "worker/project/build/properties.h"

namespace hotgrid {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

TestId TestNamed(const std::string& class_name, const std::string& method) {
  return {class_name, class_name, method};
}

TEST(Properties, UndoEveryEscape) {
  EXPECT_THAT(ParseProperties("#note\na\\ b=c\\:\\\\d\\n\n  e : f\\\n   g\r\nh\n"
                              "i=\\u00F6\\u20AC\\uD83D\\uDE00"),
              ElementsAre(Pair("a b", "c:\\d\n"), Pair("e", "fg"), Pair("h", ""),
                          Pair("i", "\u00F6\u20AC\U0001F600")));
}

TEST(Patterns, AGlobMatchesAllOfAName) {
  EXPECT_TRUE(MatchesGlob("a.*Test.?dd*", "a.b.Outer$InTest.add"));
  EXPECT_TRUE(MatchesGlob("*aab", "aaaab"));
  EXPECT_FALSE(MatchesGlob("Test", "a.Test.add"));
  EXPECT_FALSE(MatchesGlob("a.*.add", "a.Test.adds"));
  EXPECT_FALSE(MatchesGlob("a?", "a"));
}

TEST(Patterns, OnlyAStarAndAQuestionMarkAreSpecialInAGlob) {
  EXPECT_TRUE(MatchesGlob("add[1]", "add[1]"));
  EXPECT_FALSE(MatchesGlob("add[1]", "add1"));
  EXPECT_TRUE(MatchesGlob("a\\*", "a\\b"));
  EXPECT_TRUE(MatchesGlob("*b", ".a/b"));
  EXPECT_FALSE(MatchesGlob(std::string_view("a\0b", 3), "a"));
}

TEST(Patterns, SurefireChoosesAmongClassFiles) {
  EXPECT_TRUE(SurefireMatchesFile("**/Test*.java", "a/b/TestSums.class"));
  EXPECT_TRUE(SurefireMatchesFile("**/Test*.java", "TestSums.class"));
  EXPECT_FALSE(SurefireMatchesFile("**/Test*.java", "a/SlowTestIT.class"));
  EXPECT_FALSE(SurefireMatchesFile("a/*Test.java", "a/b/SumsTest.class"));
  EXPECT_TRUE(SurefireMatchesFile("a/slow/", "a/slow/b/SumsTest.class"));
  EXPECT_TRUE(SurefireMatchesFile("**/*$*", "a/SumsTest$1.class"));
  EXPECT_TRUE(SurefireMatchesFile("%regex[.*/S[a-z]+Test.class]", "a/SumsTest.class"));
}

TEST(Patterns, SurefireChoosesAmongMethods) {
  constexpr char kPatterns[] = "**/One*.java#add*+remove[1], b.TwoTest, !%regex[.*#.*Slow]";
  EXPECT_TRUE(SurefireSelects(kPatterns, TestNamed("a.OneTest", "adds")));
  EXPECT_TRUE(SurefireSelects(kPatterns, TestNamed("OneTest", "remove")));
  EXPECT_TRUE(SurefireSelects(kPatterns, TestNamed("a.b.TwoTest", "any")));
  EXPECT_FALSE(SurefireSelects(kPatterns, TestNamed("a.OneTest", "other")));
  EXPECT_FALSE(SurefireSelects(kPatterns, TestNamed("a.OneTest", "addSlow")));
  EXPECT_TRUE(SurefireSelects("Suite, !A#b", TestNamed("a.Member", "b")));
}

TEST(Patterns, GradleTakesSimpleAndQualifiedNames) {
  const TestId test = TestNamed("a.OneTest", "adds");
  for (const char* pattern : {"OneTest", "OneTest.add*", "a.*", "*Test", "a.OneTest.adds[1]"}) {
    EXPECT_TRUE(GradleMatches(pattern, test)) << pattern;
  }
  for (const char* pattern : {"One", "OneTest.add", "b.*"}) {
    EXPECT_FALSE(GradleMatches(pattern, test)) << pattern;
  }
}

bool IsPermanent(const std::string& output, Exit exit = {.status = 1}) {
  try {
    ThrowFailure("the build", {exit, output}, "try again");
  } catch (const InputError&) {
    return true;
  } catch (const Error&) {
    return false;
  }
}

TEST(Diagnosis, ADownloadOrAKilledBuildMayPassNextTime) {
  EXPECT_FALSE(IsPermanent("[ERROR] Failed to execute goal: Could not transfer artifact a:b\n"));
  EXPECT_FALSE(IsPermanent("* What went wrong:\nNo files.\n> Could not GET 'a.pom'.\n"));
  EXPECT_FALSE(IsPermanent("", {.signal = 9}));
  EXPECT_TRUE(IsPermanent("[WARNING] Could not transfer metadata\n[ERROR] Failed to find a:b\n"));
}

TEST(Diagnosis, TheCauseIsOneLineWithoutDecoration) {
  EXPECT_EQ(ErrorLineIn("[\x1B[1;31mERROR\x1B[m] Failed to run x -> [Help 1]\n[ERROR] More\n"),
            "Failed to run x");
  EXPECT_EQ(ErrorLineIn("* What went wrong:\nA task failed.\n> No such file.\n\n* Try:\n"),
            "A task failed. No such file.");
  EXPECT_EQ(ErrorLineIn("[WARNING] Rule 0: a.b.RequireJavaVersion failed with message:\nUse 21\n"
                        "[ERROR] Failed to enforce\n"),
            "RequireJavaVersion failed: Use 21");
  EXPECT_EQ(ErrorLineIn("Outer\n\tat a\nCaused by: Middle\nCaused by: Inner\n\t... 8 more\n"),
            "Caused by: Inner");
  EXPECT_EQ(ErrorLineIn("[ERROR] The fork died\n[ERROR] \tat a.B.c(B.java:1)\n"), "The fork died");
  EXPECT_EQ(ErrorLineIn("first\nlast\n\n"), "last");
}

}  // namespace
}  // namespace hotgrid
