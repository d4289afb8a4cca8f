#include <unistd.h>

#include "common/process.h"
#include "tests/support/environment.h"
#include "tests/support/message_text.h"
#include "worker/host/conditions.h"
#include "worker/host/disturbance.h"

namespace hotgrid {
namespace {

class FakeMachine : public ::testing::Test {
 protected:
  void Put(const std::string& file, const std::string& text) const {
    WriteFile(root.path() / file, text + "\n");
  }
  void PutCpu(const std::string& file, const std::string& text) const {
    Put("sys/devices/system/cpu/" + file, text);
  }

  // Times are in seconds.
  void PutStat(int user, int steal) const {
    const long ticks = sysconf(_SC_CLK_TCK);
    Put("proc/stat", "cpu  " + std::to_string(user * ticks) + " 0 0 999 9 9 9 " +
                         std::to_string(steal * ticks) + " 0 0\ncpu0 1 2 3");
  }

  TemporaryFolder root;
  SystemFiles system{root.path()};
};

TEST_F(FakeMachine, WhatCannotBeReadIsUnknown) {
  EXPECT_EQ(testing::FieldsOf(ReadConditions(system)), "");
  DisturbanceMeter meter(system);
  meter.Start();
  meter.Stop();
  EXPECT_EQ(testing::FieldsOf(meter.Take()), "");
}

TEST_F(FakeMachine, ReadsAnIntelMachine) {
  PutCpu("cpu0/cpufreq/scaling_governor", "powersave");
  PutCpu("cpu11/cpufreq/scaling_governor", "performance");
  PutCpu("intel_pstate/no_turbo", "1");
  PutCpu("smt/active", "1");
  Put("proc/sys/kernel/randomize_va_space", "0");
  Put("sys/kernel/mm/transparent_hugepage/enabled", "always [madvise] never");
  Put("proc/meminfo", "MemTotal: 9 kB\nSwapTotal:       2 kB");
  Put("proc/cpuinfo", "flags\t\t: fpu vmx");
  Put("sys/class/thermal/thermal_zone0/type", "iwlwifi");
  Put("sys/class/thermal/thermal_zone0/temp", "99000");
  Put("sys/class/thermal/thermal_zone1/type", "x86_pkg_temp");
  Put("sys/class/thermal/thermal_zone1/temp", "41500");
  EXPECT_EQ(testing::FieldsOf(ReadConditions(system)),
            R"(governor: "performance,powersave" turbo: false smt: true aslr: false )"
            R"(huge_pages: "madvise" swap_bytes: 2048 celsius: 41.5 virtualisation: "none")");
}

TEST_F(FakeMachine, ReadsTheLayoutsOfAmd) {
  Put("sys/class/hwmon/hwmon2/name", "k10temp");
  Put("sys/class/hwmon/hwmon2/temp1_input", "50000");
  Put("sys/class/hwmon/hwmon2/temp3_input", "62000");
  PutCpu("cpufreq/boost", "1");
  EXPECT_EQ(testing::FieldsOf(ReadConditions(system)), "turbo: true celsius: 62");
  PutCpu("cpufreq/policy0/boost", "0");
  EXPECT_EQ(testing::FieldsOf(ReadConditions(system)), "turbo: false celsius: 62");
  PutCpu("cpufreq/policy1/boost", "1");
  EXPECT_TRUE(ReadConditions(system).turbo());
  PutCpu("cpufreq/boost", "0");
  EXPECT_FALSE(ReadConditions(system).turbo());
}

TEST_F(FakeMachine, NamesItsHypervisorAndContainer) {
  Put("proc/cpuinfo", "flags : fpu hypervisor");
  Put("sys/class/dmi/id/sys_vendor", "QEMU");
  Put(".dockerenv", "");
  EXPECT_EQ(ReadConditions(system).virtualisation(), "QEMU, container");
}

TEST_F(FakeMachine, OnlyWhatOthersDoWhileWeMeasureIsADisturbance) {
  const auto advance = [&](int n) {
    PutStat(10 * n, n);
    PutCpu("cpu0/thermal_throttle/core_throttle_count", std::to_string(n));
    Put("sys/fs/cgroup/lab/cpu.stat", "nr_periods 7\nnr_throttled " + std::to_string(2 * n));
  };
  Put("proc/self/cgroup", "0::/lab/worker");
  Put("sys/fs/cgroup/lab/cpu.max", "50000 100000");
  DisturbanceMeter meter(system);
  double ours = 0;
  for (const int n : {1, 5}) {
    advance(n);
    meter.Start();
    ours += hotgrid::Run({{"sh", "-c", "for i in $(seq 20000); do :; done"}}, {}).cpu_seconds;
    advance(n + 1);
    meter.Stop();
  }
  const proto::Disturbance seen = meter.Take();
  ASSERT_GT(ours, 0.001);
  EXPECT_NEAR(seen.other_cpu_seconds(), 20 - ours, 0.0005);
  EXPECT_DOUBLE_EQ(seen.steal_seconds(), 2);
  EXPECT_EQ(seen.throttles(), 6U);
}

}  // namespace
}  // namespace hotgrid
