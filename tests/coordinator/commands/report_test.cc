// tests/report has the tests that need a browser.

#include "tests/coordinator/commands/workspace.h"
#include "tests/support/events.h"

namespace hotgrid {
namespace {

using ::testing::HasSubstr;

using Reporting = Workspace;

TEST_F(Reporting, ComparesVersionsByOneRunWhateverTheirForks) {
  AddMeasuredCell("old/jfr/17/cpu", {testing::SmallProfile()}, {.forks = 2});
  AddMeasuredCell("new/jfr/17/cpu", std::vector(3, testing::SmallProfile()),
                  {.forks = 5, .baseline = "old"});
  Output({"report", "--figures", "paper"});
  EXPECT_THAT(
      ReadFile(
          Path("paper/pair/old/jfr/17/cpu/against/new/jfr/17/cpu/differential-flame-of-first.csv")),
      HasSubstr("weight,self,first,second,finding,label\n0,all,,0,7,0,3.5,1.4,"));
}

}  // namespace
}  // namespace hotgrid
