#include <fmt/core.h>

#include "tests/remote/remote_lab.h"

namespace hotgrid {
namespace {

class JudgingOnAFleet : public RemoteLab {};

TEST_F(JudgingOnAFleet, VersionsAreSpreadOverTheWorkers) {
  StartWorker("a");
  StartWorker("b");
  CopyIn("tests/fixtures/scored");
  for (int cost = 50; cost < 60; ++cost) {
    WritePatch(fmt::format("tries/{}.patch", cost), "scored", fmt::format("echo {} >cost", cost));
  }
  WriteMatrix(fmt::format(
      "projects: {{p: {}}}\njudge: {{by: cost}}\nprofilers: none\ncerts: certs/coordinator\n"
      "workers: {{a: {{address: '{}'}}, b: {{address: '{}'}}}}",
      kScored, AddressOf("a"), AddressOf("b")));
  Shell("hotgrid judge grid.yaml");
  EXPECT_THAT(Query("SELECT count(*) FROM judgements WHERE verdict = 'faster' AND "
                    "version = 'try-' || CAST(round(100 * ratio) AS INTEGER)"),
              ElementsAre("10"));
  EXPECT_THAT(Query("SELECT DISTINCT worker FROM timings ORDER BY 1"), ElementsAre("a", "b"));
}

}  // namespace
}  // namespace hotgrid
