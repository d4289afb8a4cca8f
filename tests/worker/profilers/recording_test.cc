#include "worker/profilers/recording.h"

#include "common/error.h"
#include "common/profile/profiler_types.h"
#include "tests/support/environment.h"
#include "tests/worker/profilers/profiled.h"

namespace hotgrid {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using testing::Profiled;
using testing::ProfilerSettings;

constexpr char kSources[] = "tests/worker/profilers/java";

// Starts with "final: " for a failure that is not worth another try.
std::string FailureOf(const Recording& recording) {
  try {
    recording.Read();
  } catch (const InputError& error) {
    return std::string("final: ") + error.what();
  } catch (const Error& error) {
    return error.what();
  }
  return "none";
}

auto IsTransient(const std::string& cause) {
  return AllOf(HasSubstr(cause), Not(HasSubstr("final")));
}
auto IsPermanent(const std::string& cause) { return AllOf(HasSubstr(cause), HasSubstr("final: ")); }

class JfrRecording : public ::testing::TestWithParam<int> {
 protected:
  void SetUp() override {
    jdk = testing::FindJdk(GetParam());
    REQUIRE_AVAILABLE(jdk, "the JDK");
  }

  std::optional<proto::Jdk> jdk;
};

TEST_P(JfrRecording, HasEachCollectionWithItsPause) {
  const Profiled profiled(*jdk, ProfilerSettings("jfr", Metric::kCpu), kSources);
  profiled.Run("java -XX:+UseSerialGC Ending collect");
  std::vector<Collection> asked = profiled.recording().Read().collections.value();
  std::erase_if(asked, [](const Collection& one) { return one.cause != "System.gc()"; });
  ASSERT_EQ(asked.size(), 3U);
  for (const Collection& one : asked) {
    EXPECT_EQ(one.collector, "SerialOld");
    EXPECT_GT(one.pause_ns, 10'000U);
    EXPECT_EQ(one.longest_pause_ns, one.pause_ns);
    EXPECT_LE(one.pause_ns, one.duration_ns + 1'000'000);
  }
}

TEST_P(JfrRecording, AJvmThatHaltsIsNoticedAmongOthers) {
  const Profiled profiled(*jdk, ProfilerSettings("jfr", Metric::kCpu), kSources);
  profiled.Run("java Ending exit");
  EXPECT_EQ(FailureOf(profiled.recording()), "none");
  profiled.Run("java Ending halt");
  EXPECT_THAT(FailureOf(profiled.recording()), IsTransient("(Ending halt) left no recording"));
}

TEST_P(JfrRecording, DeepStacksKeepTheirTestAcrossChunksAndThreads) {
  const Profiled profiled(*jdk, ProfilerSettings("jfr", Metric::kMemory), kSources);
  profiled.Run("SECRET=swordfish java -Dsecret=swordfish Marked");
  const Profile profile = profiled.Read();
  std::map<std::string, uint64_t> mebibytes;
  for (const Stack& stack : profile.stacks) {
    const Method& leaf = profile.MethodAt(stack.frames[0]);
    if (leaf.class_name != "Marked" || stack.tally.weight < 1 << 20) continue;
    mebibytes[leaf.name + " in " + (stack.test ? profile.tests[*stack.test] : "no test")] +=
        stack.tally.weight >> 20;
    EXPECT_FALSE(stack.truncated);
    EXPECT_EQ(stack.frames.size() > 300, leaf.name == "first");
  }
  EXPECT_EQ(mebibytes,
            (std::map<std::string, uint64_t>{{"first in example.MarkedTest.first", 6},
                                             {"between in no test", 3},
                                             {"second in example.MarkedTest.zweite Größe", 3}}));
  EXPECT_EQ(ReadFile(profiled.recording().Read().files.at(0)).find("swordfish"), std::string::npos);
}

INSTANTIATE_TEST_SUITE_P(Jdk, JfrRecording, ::testing::Values(8, 17, 21),
                         ::testing::PrintToStringParamName());

class RecordingOnJdk8 : public ::testing::Test {
 protected:
  void SetUp() override {
    jdk = testing::FindJdk(8);
    REQUIRE_AVAILABLE(jdk, "JDK 8");
  }

  std::optional<proto::Jdk> jdk;
};

TEST_F(RecordingOnJdk8, AKilledJvmIsNoticed) {
  for (const auto& [type, cause] : {std::pair("jfr", "left no recording"), {"hprof", "cut off"}}) {
    const Profiled profiled(*jdk, ProfilerSettings(type, Metric::kCpu), kSources);
    profiled.Run("java Ending kill");
    EXPECT_THAT(FailureOf(profiled.recording()), IsTransient(cause));
  }
}

TEST_F(RecordingOnJdk8, AnIncompleteFileIsAnError) {
  const Profiled profiled(*jdk, ProfilerSettings("jfr", Metric::kCpu), kSources);
  profiled.Run("java Ending return");
  const fs::path file = profiled.recording().Read().files.at(0);
  std::string bytes = ReadFile(file);
  bytes[64] = 1;  // The state of its chunk.
  WriteFile(file, bytes);
  EXPECT_THAT(FailureOf(profiled.recording()), IsTransient("had not finished"));
  fs::resize_file(file, 1000);
  EXPECT_THAT(FailureOf(profiled.recording()), IsTransient("cut off"));
  fs::resize_file(file, 0);
  EXPECT_THAT(FailureOf(profiled.recording()), IsTransient("is empty"));
}

TEST_F(RecordingOnJdk8, AJvmOfAnotherJdkIsRefused) {
  const auto other = testing::FindJdk(17);
  REQUIRE_AVAILABLE(other, "JDK 17");
  for (const char* type : {"jfr", "hprof"}) {
    const Profiled profiled(*jdk, ProfilerSettings(type, Metric::kCpu), kSources);
    profiled.Run(other->home() + "/bin/java Ending return");
    EXPECT_THAT(FailureOf(profiled.recording()),
                IsPermanent("has the version " + other->vm_version()));
  }
}

TEST_F(RecordingOnJdk8, BytesThatHprofCannotCountAreRefused) {
  const Profiled profiled(*jdk, ProfilerSettings("hprof", Metric::kMemory), kSources);
  profiled.Run("java -Xmx128m Ending flood");
  EXPECT_THAT(FailureOf(profiled.recording()), IsPermanent("4 GiB"));
}

// A profiler that is not part of a JDK.
class ExternalProfiler : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    jdk = testing::FindJdk(17);
    REQUIRE_AVAILABLE(jdk, "JDK 17");
    REQUIRE_AVAILABLE(testing::HasProfiler(GetParam()), GetParam());
  }

  std::optional<proto::Jdk> jdk;
};

TEST_P(ExternalProfiler, AKilledJvmIsNoticedAmongOthers) {
  const Profiled profiled(*jdk, ProfilerSettings(GetParam(), Metric::kCpu), kSources);
  profiled.Run("java Ending return; java Ending kill");
  EXPECT_THAT(FailureOf(profiled.recording()),
              IsTransient(GetParam() == "perf" ? "left no recording" : "async-"));
}

TEST_P(ExternalProfiler, NamesItsEngineMarksCutStacksAndKeepsNoSecret) {
  proto::Profiler settings = ProfilerSettings(GetParam(), Metric::kCpu);
  settings.set_depth(3);
  const Profiled profiled(*jdk, settings, kSources);
  profiled.Run("SECRET=swordfish java -Dsecret=swordfish Ending collect; java Ending exit");
  const ProfilerResult result = profiled.recording().Read();
  EXPECT_EQ(result.jvms, 2U);
  EXPECT_THAT(result.engine,
              ::testing::ContainsRegex(
                  "^(async-profiler 4.5, (perf_events|ctimer)|perf version .*, cpu-clock(:u)?)$"));
  EXPECT_GT(std::ranges::count(result.profile.stacks, true, &Stack::truncated), 0);
  EXPECT_EQ(result.collections.has_value(), GetParam() == "async");
  for (const fs::path& file : result.files)
    EXPECT_EQ(ReadFile(file).find("swordfish"), std::string::npos);
}

TEST_P(ExternalProfiler, AJvmWithoutASampleHasTheSameUnit) {
  proto::Profiler settings = ProfilerSettings(GetParam(), Metric::kCpu);
  settings.set_interval_ms(60'000);
  const Profiled profiled(*jdk, settings, kSources);
  profiled.Run("java Ending return");
  const Profile profile = profiled.Read();
  EXPECT_EQ(profile.Total(), Tally());
  EXPECT_EQ(profile.unit, GetParam() == "perf" ? "nanoseconds" : "samples");
}

INSTANTIATE_TEST_SUITE_P(With, ExternalProfiler, ::testing::Values("async", "perf"),
                         [](const auto& test) { return test.param; });

TEST(ProfilerResultPool, RefusesToAddUpTwoEngines) {
  ProfilerResultPool pool;
  pool.Add({.profile = {"samples"}, .engine = "perf_events"});
  EXPECT_THAT(testing::ErrorOf([&] { pool.Add({.profile = {"samples"}, .engine = "ctimer"}); }),
              HasSubstr("by perf_events and another by ctimer"));
}

TEST(ProfilerResult, HasACaveatWhereManySamplesWereLost) {
  for (const uint64_t lost : {2, 3}) {
    ProfilerResult result{
        {.dropped = {{"lost by the profiler", {lost, 0}}, {"no stack", {100 - lost, 0}}}}};
    AddLostSamplesCaveat(result);
    EXPECT_EQ(result.caveats.size(), lost - 2);
  }
}

TEST(Profilers, TheWorkerCanRunEachDeclaredType) {
  for (const ProfilerType& type : ProfilerTypes()) {
    const proto::Profiler settings = ProfilerSettings(std::string(type.name), Metric::kCpu);
    const Profiler& profiler = ProfilerOf(settings);
    EXPECT_EQ(profiler.prepare != nullptr, type.takes_samples) << type.name;
    EXPECT_EQ(profiler.files != nullptr, type.takes_samples) << type.name;
    EXPECT_EQ(profiler.complete != nullptr, type.takes_samples) << type.name;
  }
}

TEST(Recording, WithoutAJvmIsRefused) {
  const TemporaryFolder folder;
  EXPECT_THAT(FailureOf(Recording(ProfilerSettings("jfr", Metric::kCpu), {}, folder.path())),
              IsPermanent("no JVM was started"));
}

TEST(Recording, RefusesUnsupportedSettings) {
  const TemporaryFolder folder;
  proto::Profiler settings = ProfilerSettings("jfr", Metric::kCpu);
  const auto start = [&] { const Recording recording(settings, {}, folder.path()); };
  settings.set_depth(2049);
  EXPECT_THAT(testing::ErrorOf(start), HasSubstr("at most 2048 frames"));
  settings.set_type("yourkit");
  EXPECT_THAT(testing::ErrorOf(start), HasSubstr("no profiler \"yourkit\""));
}

TEST(Recording, AsGinLeavesTheJvmUntuned) {
  const TemporaryFolder folder;
  proto::Profiler settings = ProfilerSettings("jfr", Metric::kMemory);
  const auto tuning = ::testing::Contains(::testing::ContainsRegex("TLAB|NonSafepoints"));
  EXPECT_THAT(Recording(settings, {}, folder.path()).JvmOptions(), tuning);
  settings.set_as_gin(true);
  EXPECT_THAT(Recording(settings, {}, folder.path()).JvmOptions(), Not(tuning));
}

}  // namespace
}  // namespace hotgrid
