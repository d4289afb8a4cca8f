#include "worker/job/inherited_variables.h"

#include <gmock/gmock.h>

#include "common/text.h"

namespace hotgrid {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Treatment = InheritedVariable::Treatment;

class InheritedVariables : public ::testing::Test {
 protected:
  // Those of `names` that get this treatment, if the worker has them all.
  std::vector<std::string> Treated(Treatment treatment, std::string_view names) const {
    std::map<std::string, std::string> environment;
    for (const std::string_view name : Split(names, ' ')) environment.emplace(name, "value");
    std::vector<std::string> found;
    for (const auto& variable : FindInheritedVariables(environment, recipe, checkout.path())) {
      if (variable.treatment == treatment) found.push_back(variable.name);
    }
    return found;
  }

  proto::Recipe recipe;
  TemporaryFolder checkout;
};

TEST_F(InheritedVariables, AreFoundInTheCodeTheScriptsAndTheBuild) {
  WriteFile(checkout.path() / "src/Main.java", "int size = parse(System.getenv(\"A\"));");
  WriteFile(checkout.path() / ".scripts/run", "exec java Main ${B:-1} $C");
  WriteFile(checkout.path() / "pom.xml", "<size>${env.D}</size>");
  WriteFile(checkout.path() / "build.gradle", "systemProperty 'size', System.getenv('E')");
  recipe.mutable_project()->mutable_workload()->set_command("java Main $((2 * F))");
  recipe.mutable_project()->mutable_build()->set_command("make SIZE=$G");
  recipe.mutable_project()->mutable_build()->add_args("-Dsize=${env.H}");
  EXPECT_THAT(Treated(Treatment::kPinned, "A B C D E F G H I"),
              ElementsAre("A", "B", "C", "D", "E", "F", "G", "H"));
}

TEST_F(InheritedVariables, AreNotFoundInOtherWordsOrInWhatNoWorkloadRuns) {
  WriteFile(checkout.path() / "Main.java", "int A = parse(System.getenv(\"B_2\"));");
  WriteFile(checkout.path() / "mvnw", "exec java $C");
  WriteFile(checkout.path() / ".github/ci.yml", "run: deploy $D");
  EXPECT_THAT(Treated(Treatment::kWatched, "A B C D"), ElementsAre("A", "B", "C", "D"));
}

TEST_F(InheritedVariables, ThatEveryJvmReadsNeedNoMention) {
  EXPECT_THAT(Treated(Treatment::kPinnedAndShown, "TZ LD_PRELOAD"),
              ElementsAre("LC_CTYPE", "LC_MESSAGES", "TZ"));
  EXPECT_THAT(Treated(Treatment::kPinned, "TZ LD_PRELOAD"), ElementsAre("LD_PRELOAD"));
}

TEST_F(InheritedVariables, LackThoseOfTheLoginAndOfEnv) {
  WriteFile(checkout.path() / "run", "java Main $SIZE $TERM $SLURM_CPUS_PER_TASK >$SLURM_JOB_ID");
  recipe.mutable_project()->add_env()->set_name("SIZE");
  const char* names = "SIZE TERM SLURM_CPUS_PER_TASK SLURM_JOB_ID SLURM_JOB_END_TIME SSH_TTY";
  EXPECT_THAT(Treated(Treatment::kPinned, names), ElementsAre("SLURM_CPUS_PER_TASK"));
  EXPECT_THAT(Treated(Treatment::kWatched, names), IsEmpty());
}

TEST_F(InheritedVariables, HaveTheLocaleThatApplies) {
  const auto locale = [&](const std::map<std::string, std::string>& environment) {
    return FindInheritedVariables(environment, recipe, checkout.path()).at(0).value;
  };
  EXPECT_EQ(locale({}), "C");
  EXPECT_EQ(locale({{"LANG", "POSIX"}}), "C");
  EXPECT_EQ(locale({{"LANG", "tr_TR.UTF-8"}, {"LC_ALL", ""}}), "tr_TR.utf8");
  EXPECT_EQ(locale({{"LANG", "tr_TR.UTF-8"}, {"LC_CTYPE", "C.utf8"}}), "C.utf8");
  proto::Variable& all = *recipe.mutable_project()->add_env();
  all.set_name("LC_ALL");
  all.set_value("de_DE");
  EXPECT_EQ(locale({{"LC_CTYPE", "tr_TR"}}), "de_DE");
}

}  // namespace
}  // namespace hotgrid
