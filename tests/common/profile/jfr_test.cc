#include "tests/common/profile/jfr_writer.h"
#include "tests/common/profile/oracle_jfr.h"
#include "tests/common/profile/recordings.h"
#include "tests/support/environment.h"
#include "tests/support/java_program.h"

namespace hotgrid {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::JfrWriter;
using testing::ReadContent;
using testing::RefusalOf;
using testing::Weights;
using testing::WeightsOf;

JfrWriter WithOneSample(JfrWriter::Header header = {}) {
  JfrWriter chunk(header);
  chunk.Sample(1, chunk.Stack({"f"}));
  return chunk;
}

Weights CpuOf(const std::string& content) { return WeightsOf(ReadContent(content).profile); }

TEST(Jfr, ReadsStacksWithIntegersOfEitherKind) {
  for (const bool compressed : {true, false}) {
    JfrWriter chunk({.compressed = compressed});
    const uint64_t deep = chunk.Stack({"a", "b", "c", "d", "e", "f", "g"}, true);
    chunk.Sample(1, deep).Sample(2, chunk.Stack({"h", "main"})).Sample(3, deep);
    const Recorded recorded = ReadContent(chunk.Bytes());
    EXPECT_EQ(WeightsOf(recorded.profile), (Weights{{"a<b<c<d<e<f<g<...", 2}, {"h<main", 1}}));
    EXPECT_EQ(recorded.profile.methods[0], (Method{"a.B", "a", "()V"}));
    EXPECT_EQ(recorded.profile.frames[0].line, 7U);
    EXPECT_THAT(recorded.warnings, IsEmpty());
  }
}

TEST(Jfr, ReadsCollectionsInOrderAndTheEngineWhereAsked) {
  JfrWriter chunk = WithOneSample({.ticks_per_second = 500'000'000});
  chunk.Collection(9, "G1Old", 1000, 30, 20).Collection(5, "G1New", 7, 7, 7);
  chunk.Setting("engine", "ctimer").Setting("threshold", "0 ms");
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "a.jfr";
  WriteFile(file, chunk.Bytes());

  const RecordedDetails details = ReadRecording(file, {.with_details = true}).details;
  EXPECT_THAT(details.collections, ElementsAre(Collection{"G1New", "System.gc()", 14, 14, 14},
                                               Collection{"G1Old", "System.gc()", 2000, 60, 40}));
  EXPECT_THAT(details.settings, ElementsAre(::testing::Pair("engine", "ctimer")));
  EXPECT_THAT(ReadRecording(file, {}).details.collections, IsEmpty());
}

TEST(Jfr, CountsSamplesWithoutAStack) {
  const Profile profile = ReadContent(WithOneSample().Sample(2, 0).Sample(3, 99).Bytes()).profile;
  EXPECT_EQ(profile.dropped.at("no stack"), (Tally{2, 2}));
}

TEST(Jfr, IdsMeanNothingInTheNextChunk) {
  JfrWriter next({});
  next.Sample(1, next.Stack({"g"})).Sample(2, next.Stack({"f"}));
  EXPECT_EQ(CpuOf(WithOneSample().Bytes() + next.Bytes()), (Weights{{"f", 2}, {"g", 1}}));
}

TEST(Jfr, ASampleBelongsToTheLatestMarkAtOrBeforeIt) {
  JfrWriter chunk({});
  const uint64_t stack = chunk.Stack({"f"});
  for (const uint64_t time : {35, 9, 10, 19, 20, 30}) chunk.Sample(time, stack);
  chunk.Test(30, "second").Test(20, "").Test(10, "first").Test(40, "without samples");
  const Profile profile = ReadContent(chunk.Bytes()).profile;
  EXPECT_EQ(WeightsOf(profile), (Weights{{"f", 2}, {"f in first", 2}, {"f in second", 2}}));
  EXPECT_EQ(profile.tests.size(), 2U);
}

TEST(Jfr, ATestSpansChunksButNotJvms) {
  const std::string first = WithOneSample().Test(0, "long").Bytes();
  const std::string same_jvm = WithOneSample({.start_nanos = 2000}).Bytes();
  const std::string other_jvm = WithOneSample({.start_nanos = 3500}).Bytes();
  EXPECT_EQ(CpuOf(first + same_jvm + other_jvm), (Weights{{"f in long", 2}, {"f", 1}}));
}

TEST(Jfr, AMarkMayBeWrittenAChunkLate) {
  const std::string next = JfrWriter({.start_nanos = 2000}).Test(0, "late").Bytes();
  EXPECT_EQ(CpuOf(WithOneSample().Bytes() + next), (Weights{{"f in late", 1}}));
}

TEST(Jfr, ReadsStringsInEveryEncoding) {
  for (const auto& [encoding, units] :
       std::map<JfrWriter::Encoding, std::string>{{JfrWriter::kPooled, "café"},
                                                  {JfrWriter::kUtf8, "café"},
                                                  {JfrWriter::kUtf16, "caf\xE9"},
                                                  {JfrWriter::kLatin1, "caf\xE9"}}) {
    EXPECT_EQ(CpuOf(WithOneSample().Test(0, units, encoding).Bytes()), (Weights{{"f in café", 1}}));
  }
}

std::string WithEveryKindOfAllocation() {
  JfrWriter chunk({});
  const uint64_t small = chunk.Stack({"small"});
  chunk.NewTlab(small, 24, 1000).NewTlab(small, 24, 2000).AllocationSample(small, 77);
  return chunk.OutsideTlab(chunk.Stack({"large"}), 50'000).Bytes();
}

TEST(Jfr, WeighsANewTlabByItsSizeAndNeverAddsAllocationSamples) {
  const Recorded recorded = ReadContent(WithEveryKindOfAllocation());
  EXPECT_EQ(recorded.metric, Metric::kMemory);
  EXPECT_EQ(recorded.profile.unit, "bytes");
  EXPECT_EQ(WeightsOf(recorded.profile), (Weights{{"small", 3000}, {"large", 50'000}}));
  EXPECT_THAT(recorded.warnings, IsEmpty());
}

TEST(Jfr, CountsOnlyNewTlabsAsGin) {
  const Profile profile = ReadContent(WithEveryKindOfAllocation(), {.as_gin = true}).profile;
  EXPECT_EQ(profile.unit, "events");
  EXPECT_EQ(WeightsOf(profile), (Weights{{"small", 2}}));
}

TEST(Jfr, FallsBackOnAllocationSamplesWithAWarning) {
  JfrWriter chunk = WithOneSample();
  chunk.AllocationSample(chunk.Stack({"g"}), 77);
  const Recorded recorded = ReadContent(chunk.Bytes(), {.metric = Metric::kMemory});
  EXPECT_EQ(WeightsOf(recorded.profile), (Weights{{"g", 77}}));
  EXPECT_THAT(recorded.warnings, ElementsAre(HasSubstr("ObjectAllocationSample")));
}

TEST(Jfr, WeighsMonitorsAndParksByTheirWaitInEachChunksClock) {
  JfrWriter slow({.ticks_per_second = 1000});
  slow.MonitorEnter(slow.Stack({"f"}), 3).Park(slow.Stack({"g"}), 2);
  JfrWriter fast({.ticks_per_second = 2'000'000'000});
  fast.MonitorEnter(fast.Stack({"f"}), 10).MonitorEnter(fast.Stack({"skewed"}), -5);
  const std::string content = slow.Bytes() + fast.Bytes();
  const Recorded recorded = ReadContent(content);
  EXPECT_EQ(recorded.metric, Metric::kLock);
  EXPECT_EQ(recorded.profile.unit, "nanoseconds");
  EXPECT_EQ(WeightsOf(recorded.profile),
            (Weights{{"f", 3'000'005}, {"g", 2'000'000}, {"skewed", 0}}));
  EXPECT_EQ(WeightsOf(ReadContent(content, {.event = "jdk.ThreadPark"}).profile),
            (Weights{{"g", 2'000'000}}));
  EXPECT_THAT(
      RefusalOf(content, {.event = "Nap"}),
      HasSubstr("no samples of the event Nap, only of jdk.JavaMonitorEnter, jdk.ThreadPark"));
  EXPECT_THAT(RefusalOf(JfrWriter({.ticks_per_second = 0}).Park(0, 1).Bytes()),
              HasSubstr("impossible weight"));
}

TEST(Jfr, WeighsCpuTimeSamplesByTheirPeriodAndCountsThoseLost) {
  JfrWriter chunk({});
  const uint64_t stack = chunk.Stack({"g"});
  chunk.CpuTimeSample(stack, 4000).CpuTimeSample(stack, 8000).CpuTimeSample(0, 4000);
  const Recorded recorded = ReadContent(chunk.CpuTimeSamplesLost(7).Bytes());
  EXPECT_EQ(recorded.profile.unit, "nanoseconds");
  EXPECT_EQ(WeightsOf(recorded.profile), (Weights{{"g", 12'000}}));
  EXPECT_EQ(
      recorded.profile.dropped,
      (std::map<std::string, Tally>{{"lost by the profiler", {7, 0}}, {"no stack", {1, 4000}}}));
  EXPECT_THAT(recorded.warnings, ElementsAre(HasSubstr("lost 7 samples")));

  const std::string both = chunk.Sample(1, chunk.Stack({"f"})).Bytes();
  EXPECT_EQ(CpuOf(both), (Weights{{"f", 1}}));
  EXPECT_THAT(ReadContent(both).warnings, ElementsAre(HasSubstr("--event jdk.CPUTimeSample")));
  EXPECT_EQ(WeightsOf(ReadContent(both, {.event = "jdk.CPUTimeSample"}).profile),
            (Weights{{"g", 12'000}}));
}

TEST(Jfr, AWallClockEventStandsForSeveralSamples) {
  JfrWriter chunk = WithOneSample();
  chunk.WallClockSample(chunk.Stack({"nap"}), 40);
  EXPECT_EQ(ReadContent(chunk.Bytes(), {.metric = Metric::kWall}).profile.Total(), (Tally{1, 40}));
  EXPECT_THAT(RefusalOf(WithOneSample().Bytes(), {.metric = Metric::kWall}),
              HasSubstr("no samples of wall, only of cpu"));
}

TEST(Jfr, ThreadStatesTellAnOldWallClockFromACpuTimer) {
  JfrWriter chunk = WithOneSample();
  chunk.Sample(2, chunk.Stack({"nap"}), "STATE_SLEEPING");
  const Weights wall = {{"f", 1}, {"nap", 1}};
  const Recorded alone = ReadContent(chunk.Bytes());
  EXPECT_EQ(alone.metric, Metric::kWall);
  EXPECT_EQ(WeightsOf(alone.profile), wall);
  EXPECT_THAT(ReadContent(chunk.Bytes(), {.metric = Metric::kCpu}).warnings,
              ElementsAre(HasSubstr("sleeping threads")));

  const std::string both = chunk.Sample(3, chunk.Stack({"busy"}), "STATE_DEFAULT").Bytes();
  EXPECT_EQ(CpuOf(both), (Weights{{"busy", 1}}));
  EXPECT_EQ(WeightsOf(ReadContent(both, {.metric = Metric::kWall}).profile), wall);
}

TEST(Jfr, RefusesWeightsThatWouldOverflow) {
  EXPECT_THAT(RefusalOf(JfrWriter({}).OutsideTlab(0, INT64_MAX).OutsideTlab(0, 1).Bytes()),
              HasSubstr("impossible weight"));
}

TEST(Jfr, SaysWhenSamplesAreMissing) {
  for (const auto& [warning, content] : std::map<std::string, std::string>{
           {"lost 4096 bytes", WithOneSample().DataLoss(4096).Bytes()},
           {"does not fit 1 event", WithOneSample().UndescribedEvent().Bytes()},
           {"may be damaged", WithOneSample().OverlongEvent().Bytes()},
           {"had not finished", WithOneSample({.finished = false}).Bytes() + "later events"}}) {
    const Recorded recorded = ReadContent(content);
    EXPECT_EQ(WeightsOf(recorded.profile), (Weights{{"f", 1}}));
    EXPECT_TRUE(recorded.incomplete);
    EXPECT_THAT(recorded.warnings, ElementsAre(HasSubstr(warning)));
  }
}

TEST(Jfr, RefusesAFileThatIsCutAtAnyByte) {
  const std::string chunk = WithOneSample().Bytes();
  for (size_t size = 1; size < chunk.size(); ++size) {
    ASSERT_THAT(RefusalOf(chunk.substr(0, size)), HasSubstr("cut off")) << size;
    ASSERT_THAT(RefusalOf(chunk + chunk.substr(0, size)), HasSubstr("chunk 2: cut off")) << size;
  }
}

TEST(Jfr, RefusesAChunkPastTheLimit) {
  std::string chunk = WithOneSample().Bytes();
  chunk[9] = 1;
  EXPECT_THAT(RefusalOf(chunk), HasSubstr("past the limit of 1024 MiB"));
}

TEST(Jfr, SurvivesCorruption) {
  const std::string whole =
      WithOneSample().Test(0, "t", JfrWriter::kPooled).Bytes() + WithEveryKindOfAllocation();
  const auto read = [](const std::string& content) { ReadContent(content); };
  EXPECT_GT(testing::RefusedCorruptions(whole, 3000, read), 2000);
}

TEST(Reader, NamesTheMetricsThatAFileHas) {
  EXPECT_THAT(RefusalOf(WithOneSample().Bytes(), {.metric = Metric::kMemory}),
              HasSubstr("no samples of memory, only of cpu"));
  EXPECT_THAT(RefusalOf(JfrWriter({}).Bytes()), HasSubstr("no samples of any metric"));
  const ReadOptions lenient{.metric = Metric::kCpu, .may_be_empty = true};
  EXPECT_EQ(ReadContent(JfrWriter({}).Bytes(), lenient).profile.Total(), Tally{});
}

TEST(Reader, AWaitOfOraclesFormatLastsFromItsStartToItsEnd) {
  const std::string chunk = testing::OracleChunkWithAWait();
  const Profile profile = ReadContent(chunk + chunk, {.with_threads = true}).profile;
  EXPECT_EQ(profile.Total(), (Tally{2, 600'000}));
  ASSERT_EQ(profile.frames.size(), 1U);
  EXPECT_EQ(profile.MethodAt(0).descriptor, "(I)V");
  EXPECT_EQ(profile.PlaceOf(0), "B.java:42");
  EXPECT_EQ(profile.threads, std::vector<std::string>{"main"});
  for (size_t size = 4; size < chunk.size(); ++size) {
    EXPECT_THAT(RefusalOf(chunk.substr(0, size)), HasSubstr("cut off")) << size;
  }
}

TEST(Reader, SaysWhatAFileIsInstead) {
  std::string old = WithOneSample().Bytes();
  old.replace(4, 4, {0, 0, 0, 8});
  EXPECT_THAT(RefusalOf(old), HasSubstr("format 0.8"));
  EXPECT_THAT(RefusalOf(""), AllOf(HasSubstr("/recording: "), HasSubstr("is empty")));
  EXPECT_THAT(RefusalOf(std::string("JAVA PROFILE 1.0.2") + '\0' + "1234"), HasSubstr("heap dump"));
  for (const auto& [content, what] : std::map<std::string, std::string>{
           {"rank,method\n", R"(text that starts with "rank,method", and not a recording)"},
           {"Chapter 1\nIt was a dark night.\n", "text that starts with"},
           {"0.123: [GC pause: 3 ms]\n", "text that starts with"},
           {"2024-01-01 00:00:00\nFull thread dump OpenJDK\n", "a thread dump"},
           {"Project,MethodIndex,Method,Count\n", "one of Gin's lists"},
           {"{\"recording\": {}}", "JSON"},
           {"PERFILE2h", "`perf script -i FILE`"},
           {"\x28\xb5\x2f\xfd", "packed with zstd"},
           {"\177ELF", "a core dump"},
           {"\x01\xfe", "binary data that starts with 01 fe"}}) {
    EXPECT_THAT(RefusalOf(content), HasSubstr(what));
  }
  EXPECT_THAT(testing::ErrorOf([] { ReadRecording("absent.jfr", {}); }),
              HasSubstr("absent.jfr: there is no such file"));
  EXPECT_THAT(testing::ErrorOf([] { ReadRecording(".", {}); }), HasSubstr("not a regular file"));
}

TEST(Reader, UnpacksGzipAndRefusesItCutOff) {
  const TemporaryFolder folder;
  WriteFile(folder.path() / "plain", WithEveryKindOfAllocation());
  const std::string packed = testing::OutputOf({{"gzip", "-c", folder.path() / "plain"}});
  EXPECT_EQ(ReadContent(packed).profile, ReadContent(WithEveryKindOfAllocation()).profile);
  EXPECT_THAT(RefusalOf(packed.substr(0, packed.size() / 2)), HasSubstr("cut off"));
}

}  // namespace
}  // namespace hotgrid
