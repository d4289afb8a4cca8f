#include "common/profile/profiler_types.h"

#include <algorithm>

#include "common/error.h"

namespace hotgrid {
namespace {

constexpr KnownBias kInliningBias = {Metric::kCpu, 16,
                                     "this JDK gives an inlined method's time to its caller"};
constexpr std::string_view kTlabBiasCause =
    "all bytes of a buffer go to the allocation that started it, which in a loop is often the same "
    "one";

const ProfilerType* FindProfilerType(std::string_view name) {
  const auto found = std::ranges::find(ProfilerTypes(), name, &ProfilerType::name);
  return found == ProfilerTypes().end() ? nullptr : &*found;
}

}  // namespace

const std::vector<ProfilerType>& ProfilerTypes() {
  using enum Metric;
  static const std::vector<ProfilerType> types = {
      {.name = "jfr",
       .metrics = {kCpu, kMemory, kLock},
       .gin_depth = 64,
       .has_timer_per_thread = false,
       .five_thread_bias = "JFR samples at most five threads at a time, and more were busy",
       .known_biases = {kInliningBias, {kMemory, kEveryJdk, kTlabBiasCause}}},
      {.name = "hprof",
       .metrics = {kCpu, kMemory},
       .last_jdk = 8,
       .gin_depth = 1,
       .has_times = false,
       .has_timer_per_thread = false,
       .known_biases = {{kCpu, kEveryJdk,
                         "HPROF samples only at safepoints, and counts threads that are idle in "
                         "native code"}}},
      {.name = "jfr-cputime", .metrics = {kCpu}, .first_jdk = 25, .cpu_event = "jdk.CPUTimeSample"},
      {.name = "async",
       .metrics = {kCpu, kMemory, kLock, kWall},
       .takes_microseconds = true,
       .can_adapt = true,
       .takes_library = true,
       // Enough for deep stacks on a virtual machine.
       .uncounted_time_per_sample = std::chrono::microseconds(20),
       // From JDK 11 on, the JVM itself samples its allocations.
       .known_biases = {kInliningBias, {kMemory, 10, kTlabBiasCause}},
       .revisions = {{kMemory, 11, 1,
                      "hotgrid 0.1 missed a JVM's first bytes, and weighed some objects too low"}}},
      // Older JDKs write no map of their code, and the kernel usually allows no more frames.
      {.name = "perf",
       .metrics = {kCpu},
       .first_jdk = 17,
       .depth = 127,
       .takes_microseconds = true,
       .known_biases = {{kCpu, kEveryJdk, "perf cannot name interpreted and inlined methods"}}},
      {.name = kNoProfiler,
       .metrics = {kCpu, kMemory, kLock, kWall},
       .takes_samples = false,
       .depth = 0,
       .has_times = false},
  };
  return types;
}

std::string ProfilerType::EventFor(Metric metric) const {
  return metric == Metric::kCpu ? std::string(cpu_event) : "";
}

const KnownBias* ProfilerType::FindBias(Metric metric, uint32_t jdk_major) const {
  for (const KnownBias& bias : known_biases) {
    if (bias.metric == metric && jdk_major <= bias.last_jdk) return &bias;
  }
  return nullptr;
}

const ProfilerRevision* ProfilerType::FindRevision(Metric metric, uint32_t jdk_major) const {
  for (const ProfilerRevision& revision : revisions) {
    const bool may_apply = jdk_major == 0 || jdk_major >= revision.first_jdk;
    if (revision.metric == metric && may_apply) return &revision;
  }
  return nullptr;
}

std::vector<std::string> ProfilerTypeNames() {
  std::vector<std::string> names;
  for (const ProfilerType& type : ProfilerTypes()) names.emplace_back(type.name);
  return names;
}

const ProfilerType& ProfilerTypeOf(std::string_view name) {
  if (const ProfilerType* type = FindProfilerType(name)) return *type;
  throw InputError("there is no profiler \"{}\"", name);
}

const ProfilerType& ProfilerTypeOrGeneric(std::string_view name) {
  static const ProfilerType generic = {.name = "", .metrics = {}};
  const ProfilerType* type = FindProfilerType(name);
  return type != nullptr ? *type : generic;
}

bool TakesSamples(std::string_view type) { return ProfilerTypeOrGeneric(type).takes_samples; }

std::string WhyUnsuited(std::string_view type, Metric metric, uint32_t jdk_major) {
  const ProfilerType& known = ProfilerTypeOf(type);
  if (!known.metrics.contains(metric)) {
    return fmt::format("{} does not measure {}", type, NameOf(metric));
  }
  if (jdk_major > known.last_jdk) {
    return fmt::format("{} ends with JDK {}, and this is JDK {}", type, known.last_jdk, jdk_major);
  }
  if (jdk_major != 0 && jdk_major < known.first_jdk) {
    return fmt::format("{} needs JDK {} or later, and this is JDK {}", type, known.first_jdk,
                       jdk_major);
  }
  return "";
}

uint32_t RevisionOf(std::string_view type, Metric metric, uint32_t jdk_major) {
  const ProfilerRevision* revision = ProfilerTypeOrGeneric(type).FindRevision(metric, jdk_major);
  return revision != nullptr ? revision->number : 0;
}

bool UsesCpuTimers(std::string_view engine) {
  return engine.find("timer") != std::string_view::npos;
}

}  // namespace hotgrid
