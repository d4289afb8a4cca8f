#include "worker/job/inherited_variables.h"

#include <gmock/gmock.h>

#include "common/text.h"

namespace hotgrid {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Reader = InheritedVariable::Reader;

class InheritedVariables : public ::testing::Test {
 protected:
  // Those of `names` that have this reader, if the worker has them all.
  std::vector<std::string> ReadBy(Reader reader, std::string_view names) const {
    std::map<std::string, std::string> environment;
    for (const std::string_view name : Split(names, ' ')) environment.emplace(name, "value");
    std::vector<std::string> found;
    for (const auto& variable : FindInheritedVariables(environment, recipe, checkout.path())) {
      if (variable.reader == reader) found.push_back(variable.name);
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
  recipe.mutable_project()->mutable_workload()->set_command("java Main $F");
  recipe.mutable_project()->mutable_build()->set_command("make SIZE=$G");
  recipe.mutable_project()->mutable_build()->add_args("-Dsize=${env.H}");
  EXPECT_THAT(ReadBy(Reader::kWorkload, "A B C D E F G H I"),
              ElementsAre("A", "B", "C", "D", "E", "F", "G", "H"));
}

TEST_F(InheritedVariables, AreNotFoundInOtherWordsOrInWhatNoWorkloadRuns) {
  WriteFile(checkout.path() / "Main.java", "int A = parse(System.getenv(\"B_2\"));");
  WriteFile(checkout.path() / "mvnw", "exec java $C");
  WriteFile(checkout.path() / ".github/ci.yml", "run: deploy $D");
  EXPECT_THAT(ReadBy(Reader::kUnknown, "A B C D"), ElementsAre("A", "B", "C", "D"));
}

TEST_F(InheritedVariables, ThatEveryJvmReadsNeedNoMention) {
  EXPECT_THAT(ReadBy(Reader::kRuntime, "LANG LD_PRELOAD"), ElementsAre("LANG"));
  EXPECT_THAT(ReadBy(Reader::kWorkload, "LANG LD_PRELOAD"), ElementsAre("LD_PRELOAD"));
}

TEST_F(InheritedVariables, LackThoseOfTheSessionAndOfEnv) {
  WriteFile(checkout.path() / "run", "java Main $SIZE $TERM >$SLURM_JOB_ID.log");
  recipe.mutable_project()->add_env()->set_name("SIZE");
  for (const Reader reader : {Reader::kRuntime, Reader::kWorkload, Reader::kUnknown}) {
    EXPECT_THAT(ReadBy(reader, "SIZE TERM SLURM_JOB_ID SSH_AUTH_SOCK"), IsEmpty());
  }
}

}  // namespace
}  // namespace hotgrid
