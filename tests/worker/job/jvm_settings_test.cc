#include "worker/job/jvm_settings.h"

#include "common/setup.h"
#include "tests/support/environment.h"
#include "worker/job/setup_check.h"

namespace hotgrid {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

JvmFacts JvmWith(const std::vector<std::string>& options) {
  return {.processors = 4,
          .memory_bytes = 8ULL << 30,
          .max_heap_bytes = 2ULL << 30,
          .collector = "G1",
          .options = options};
}

JvmSettings SettingsWith(const std::vector<std::string>& options,
                         const std::vector<FolderName>& folders = {}) {
  return SettingsOf({JvmWith(options)}, folders);
}

TEST(PinnedJvm, AFolderIsKnownInAUrl) {
  EXPECT_THAT(DescribeChanges(SettingsWith({"-Du=file:///a/b/x"}, {{"/a/b", "WORK"}}),
                              SettingsWith({"-Du=file:///a%20%C3%A9/c/x"}, {{"/a é/c", "WORK"}})),
              IsEmpty());
}

TEST(PinnedJvm, EachOtherResourceIsNamed) {
  const JvmFacts small{1, 50, 1ULL << 30, 256ULL << 20, "Serial"};
  EXPECT_THAT(DescribeChanges(SettingsWith({}), SettingsOf({small}, {})),
              ElementsAre("the CPU quota was unset and is now 50%",
                          "the collector was G1 and is now Serial",
                          "the maximum heap was 2048 MiB and is now 256 MiB",
                          "the number of usable processors was 4 and is now 1",
                          "the usable memory was 8192 MiB and is now 1024 MiB"));
}

TEST(PinnedJvm, ALittleLessMemoryIsTheSame) {
  JvmFacts rebooted = JvmWith({});
  rebooted.memory_bytes -= 20 << 20;
  rebooted.max_heap_bytes -= 6 << 20;
  EXPECT_THAT(DescribeChanges(SettingsWith({}), SettingsOf({rebooted}, {})), IsEmpty());
}

TEST(PinnedJvm, EachOtherOptionIsNamed) {
  EXPECT_THAT(
      DescribeChanges(SettingsWith({"-ea", "-Xmx1g", "-XX:+UseNUMA", "-XX:MaxInlineLevel=9",
                                    "-javaagent:a.jar", "-javaagent:b.jar"}),
                      SettingsWith({"-Xint", "-Xmx2g", "-XX:-UseNUMA", "-XX:MaxInlineLevel=15",
                                    "-javaagent:b.jar"})),
      ElementsAre("-XX:MaxInlineLevel was 9 and is now 15", "-XX:UseNUMA was on and is now off",
                  "-Xint was unset and is now set", "-Xmx was 1g and is now 2g",
                  "-ea was set and is now unset", "-javaagent has another value"));
}

TEST(PinnedJvm, OnlyTheOptionThatWinsCounts) {
  EXPECT_THAT(DescribeChanges(SettingsWith({"-Xmx1g", "-Da=1", "-ea", "-Xmx2g", "-Da=2", "-ea"}),
                              SettingsWith({"-ea", "-Da=2", "-Xmx2g"})),
              IsEmpty());
}

TEST(PinnedJvm, AnOptionOfOneJvmAmongSeveralCounts) {
  EXPECT_THAT(
      DescribeChanges(SettingsOf({JvmWith({}), JvmWith({"-Xint"})}, {}), SettingsWith({"-Xint"})),
      ElementsAre("-Xint was set or unset and is now set"));
}

TEST(PinnedJvm, NoValueThatMayBeASecretIsKept) {
  const JvmSettings settings = SettingsWith(
      {"-Dpin=20240229", "-Dwords=a -20240229", "-javaagent:a.jar=key=20240229",
       "-XX:OnError=curl -u me:20240229", "-agentlib:x=20240229", "--add-opens=m/20240229=n"});
  for (const proto::JvmSetting& setting : settings) {
    EXPECT_THAT(setting.SerializeAsString(), Not(HasSubstr("20240229")));
  }
  EXPECT_THAT(DescribeChanges(SettingsWith({}), settings),
              ::testing::Contains("-Dpin was unset and is now set"));
}

TEST(PinnedJvm, AnotherWorkspaceAndJmhsTemporaryFileAreTheSame) {
  const JvmSettings pinned =
      SettingsWith({"-Dp=/a/w/x:/a/w", "-XX:CompileCommandFile=/tmp/jmh12compilecommand"},
                   {{"/a/w", "WORK"}, {"", "/tmp"}});
  EXPECT_THAT(
      DescribeChanges(
          pinned, SettingsWith({"-Dp=/b/x:/b", "-XX:CompileCommandFile=/tmp/jmh34compilecommand"},
                               {{"/b/", "WORK"}})),
      IsEmpty());
  EXPECT_THAT(DescribeChanges(SettingsWith({"-Dp=/a1"}, {{"/a", "WORK"}}),
                              SettingsWith({"-Dp=/b1"}, {{"/b", "WORK"}})),
              ElementsAre("-Dp has another value"));
}

TEST(PinnedJvm, AValueVariesOnlyIfItIsNewInEachRun) {
  JvmSettings pinned = SettingsWith({"-Dpid=1", "-Dmode=a", "-Dback=a"});
  const JvmSettings first = SettingsWith({"-Dpid=2", "-Dmode=b", "-Dback=b"});
  const JvmSettings second = SettingsWith({"-Dpid=3", "-Dmode=b", "-Dback=a"});
  EXPECT_TRUE(MayDifferByChance(pinned, first));
  EXPECT_THAT(MarkVarying(pinned, first, second), ElementsAre("-Dpid"));
  EXPECT_THAT(DescribeChanges(pinned, second), ElementsAre("-Dmode has another value"));

  const JvmSettings without = SettingsWith({"-Dmode=a", "-Dback=a"});
  EXPECT_FALSE(MayDifferByChance(pinned, without));
  EXPECT_THAT(DescribeChanges(pinned, without), ElementsAre("-Dpid was set and is now unset"));
  EXPECT_FALSE(MayDifferByChance(SettingsWith({"-Xmx1g"}), SettingsWith({"-Xmx2g"})));
}

TEST(PinnedJvm, ACellWithoutAnyTakesThoseOfItsNextRepeat) {
  proto::Setup pinned;
  proto::Setup second;
  proto::Setup third;
  *second.mutable_jvm_settings() = SettingsWith({});
  *third.mutable_jvm_settings() = SettingsWith({"-Xint"});
  EXPECT_NO_THROW(RequireSameSetup("a", pinned, second));
  EXPECT_TRUE(UpdatePinnedSetup(pinned, second));
  EXPECT_FALSE(UpdatePinnedSetup(pinned, third));
  EXPECT_THAT(testing::ErrorOf([&] { RequireSameSetup("a", pinned, third); }),
              HasSubstr("-Xint was unset and is now set. Restore them"));
}

}  // namespace
}  // namespace hotgrid
