#include "coordinator/analysis/bias.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/profile/profiler_types.h"

namespace hotgrid::analysis {
namespace {

// The first JDK that has virtual threads.
constexpr uint32_t kFirstVirtualJdk = 19;
// A profile that lacks this part of the time may misplace as many points.
constexpr double kMostUnseen = 0.1;
// Short threads tend to run methods of their own, which then lack all their time.
constexpr double kMostInRemnants = 0.05;

double PartOfProgram(uint64_t nanoseconds, const ThreadTime& time) {
  return static_cast<double>(nanoseconds) / static_cast<double>(time.program_ns);
}

Undefined NoThreadTime() { return {"its repeats do not have the time of their threads"}; }

Figure CpuSeen(const BiasEvidence& evidence) {
  if (evidence.metric != Metric::kCpu) return Undefined{"the metric is not cpu"};
  if (!evidence.thread_time || evidence.thread_time->program_ns == 0) return NoThreadTime();
  return PartOfProgram(evidence.thread_time->sampled_ns, *evidence.thread_time);
}

std::string OtherProfilerFor(const BiasEvidence& evidence) {
  const KnownBias* bias =
      ProfilerTypeOf(kDefaultProfiler).FindBias(evidence.metric, evidence.jdk_major);
  return fmt::format("use the profiler {}{}", kDefaultProfiler,
                     bias != nullptr ? fmt::format(" on JDK {} or later", bias->last_jdk + 1) : "");
}

// The default profiler has no better one to turn to, so it needs a remedy of its own.
std::string RemedyFor(const BiasEvidence& evidence, const char* remedy_of_default) {
  return ProfilerTypeOrGeneric(evidence.profiler).is_default() ? remedy_of_default
                                                               : OtherProfilerFor(evidence);
}

// By whether the samples add up to the kernel's time, as nearly as their number lets them.
Bias BiasOfCpuSamples(const BiasEvidence& evidence, double seen) {
  const ThreadTime& time = *evidence.thread_time;
  const ProfilerType& type = ProfilerTypeOrGeneric(evidence.profiler);
  const auto biased = [&](const std::string& cause, const char* remedy_of_default) {
    return Bias{seen, true, cause, RemedyFor(evidence, remedy_of_default)};
  };
  const double chance = 3 * std::sqrt(PartOfProgram(evidence.period.count(), time));
  const double remnants = PartOfProgram(time.remnants_ns, time);
  if (type.has_timer_per_thread &&
      std::min(remnants, 1 - seen) > std::max(kMostInRemnants, chance)) {
    return biased(
        fmt::format("{:.0f}% of the program's CPU time is in threads too short to be sampled",
                    100 * remnants),
        "use async with a shorter `interval`, such as half of this one; `hotgrid workers` shows "
        "whether perf events allow that");
  }
  const double margin = std::max(kMostUnseen, chance);
  // The time of taking samples is missing from every method alike, so it is no bias.
  const std::chrono::duration<double> uncounted = type.uncounted_time_per_sample;
  const double own = uncounted.count() > 0 ? std::min(uncounted / evidence.period, kMostUnseen) : 0;
  if (seen < 1 - margin - own || seen > 1 + margin) {
    return biased(
        fmt::format("its samples stand for {}{:.0f}% of the program's CPU time{}",
                    seen < 1 ? "only " : "", 100 * seen,
                    seen < 1 ? "" : ", so some are of threads that were not running"),
        "use async with perf events and `interval: 1ms`, which leaves the program more time");
  }
  // Too few samples of some threads and too many of others can add up to the right number.
  if (!type.five_thread_bias.empty() && PartOfProgram(time.beyond_five_ns, time) > kMostUnseen) {
    return {seen, true, std::string(type.five_thread_bias), OtherProfilerFor(evidence)};
  }
  return {seen, false};
}

}  // namespace

Bias BiasOf(const BiasEvidence& evidence) {
  const Figure seen = CpuSeen(evidence);
  const auto biased = [&](std::string_view cause, std::string remedy) {
    return Bias{seen, true, std::string(cause), std::move(remedy)};
  };
  const ProfilerType& type = ProfilerTypeOrGeneric(evidence.profiler);
  if (const KnownBias* bias = type.FindBias(evidence.metric, evidence.jdk_major)) {
    return biased(bias->cause, OtherProfilerFor(evidence));
  }
  const ProfilerRevision* latest = type.FindRevision(evidence.metric, evidence.jdk_major);
  if (latest != nullptr && evidence.revision < latest->number) {
    return biased(latest->earlier_bias,
                  "run the matrix again, which measures the cell anew with " + evidence.profiler);
  }
  // They are counted, so no allowance for chance applies.
  if (evidence.lost_fraction > kMostUnseen) {
    return biased(
        fmt::format("the profiler lost {:.0f}% of its samples", 100 * evidence.lost_fraction),
        RemedyFor(evidence, "use a longer `interval`"));
  }
  switch (evidence.metric) {
    case Metric::kCpu:
      return seen ? BiasOfCpuSamples(evidence, *seen) : Bias{seen, Undefined{seen.reason()}};
    case Metric::kMemory:
      break;
    case Metric::kLock:
    case Metric::kWall:
      if (evidence.jdk_major < kFirstVirtualJdk) break;
      if (!evidence.thread_time) return {seen, NoThreadTime()};
      if (evidence.thread_time->has_virtual_threads) {
        return biased("the program has virtual threads, whose waits are not all recorded",
                      "no profiler sees them all, so run it on platform threads with async");
      }
      break;
  }
  return {seen, false};
}

}  // namespace hotgrid::analysis
