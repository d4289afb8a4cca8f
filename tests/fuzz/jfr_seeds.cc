// Writes small flight recordings into the current folder. A JVM's are over 100 KB, nearly all of it
// metadata, in which the fuzzer's changes would be lost.

#include <fstream>

#include "tests/common/profile/jfr_writer.h"
#include "tests/common/profile/oracle_jfr.h"

namespace {

using hotgrid::testing::JfrWriter;

std::string WithEveryEvent(JfrWriter::Header header) {
  JfrWriter chunk(header);
  const uint64_t deep = chunk.Stack({"a", "b", "c", "d", "e"}, true);
  const uint64_t flat = chunk.Stack({"f"});
  chunk.Test(0, "t", JfrWriter::kPooled).Test(2, "u", JfrWriter::kUtf16).DataLoss(1);
  chunk.Sample(1, deep, "STATE_DEFAULT").Sample(2, flat, "STATE_SLEEPING").Sample(3, 0);
  chunk.NewTlab(deep, 24, 1000).OutsideTlab(flat, 5000).AllocationSample(flat, 77);
  chunk.MonitorEnter(deep, 500).Park(flat, 700).WallClockSample(flat, 9);
  chunk.Collection(4, "G1New", 30, 20, 10).Setting("engine", "ctimer");
  return chunk.CpuTimeSample(deep, 1000).CpuTimeSamplesLost(2).Bytes();
}

}  // namespace

int main() {
  JfrWriter fallbacks({});
  const uint64_t stack = fallbacks.Stack({"f"});
  fallbacks.CpuTimeSample(stack, 1000).CpuTimeSamplesLost(2).AllocationSample(stack, 77);
  std::ofstream("fallbacks") << fallbacks.Bytes();
  std::ofstream("compressed") << WithEveryEvent({});
  std::ofstream("oracle") << hotgrid::testing::OracleChunkWithAWait();
  std::ofstream("fixed") << WithEveryEvent({.compressed = false});
  std::ofstream("two-chunks") << fallbacks.Bytes()
                              << WithEveryEvent({.start_nanos = 2000, .finished = false});
}
