#include "worker/host/log.h"

#include "tests/support/environment.h"

namespace hotgrid {
namespace {

TEST(Log, KeepsAllOfAShortTextAndBothEndsOfALongOne) {
  Log log(3);
  log.Append("abcdef");
  EXPECT_EQ(log.Text(), "abcdef");
  for (const char* piece : {"g", "hijklmnop", "q"}) log.Append(piece);
  EXPECT_EQ(log.Text(), "abc\n[hotgrid: 11 bytes left out]\nopq");
}

}  // namespace
}  // namespace hotgrid
