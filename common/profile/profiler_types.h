#pragma once

#include <chrono>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "common/profile/profile.h"

// What each profiler can do, and where it is known to be wrong. Other code asks a ProfilerType,
// and never tests a profiler's name. worker/profilers/ has the code that runs them.
//
// Below, `jdk_major` is a JDK's major version, or 0 if that is not known.

namespace hotgrid {

// Runs the workload without a profiler. Its cells have times and scores, but no samples.
inline constexpr std::string_view kNoProfiler = "none";
// The most accurate profiler in docs/calibration.md.
inline constexpr std::string_view kDefaultProfiler = "async";
// The default with `as_gin`, since Gin has no async-profiler.
inline constexpr std::string_view kDefaultGinProfiler = "jfr";

inline constexpr uint32_t kEveryJdk = UINT32_MAX;

// The profiler gives wrong shares of `metric` on each JDK up to `last_jdk`.
struct KnownBias {
  Metric metric;
  uint32_t last_jdk;
  // A clause for the user.
  std::string_view cause;
};

// A correction to how hotgrid measures `metric` with the profiler, on `first_jdk` and later. Its
// number is part of the fingerprint, so the affected cells are measured again.
struct ProfilerRevision {
  Metric metric;
  uint32_t first_jdk;
  // From 1 up.
  uint32_t number;
  // A clause for the user: why the measurements of earlier revisions are biased.
  std::string_view earlier_bias;
};

struct ProfilerType {
  // As written in a matrix.
  std::string_view name;
  std::set<Metric> metrics;
  // The range of major versions that it supports.
  uint32_t first_jdk = 0;
  uint32_t last_jdk = kEveryJdk;
  // If false, it has no settings, and its cells have no lists of hot methods.
  bool takes_samples = true;

  // The default number of frames in a stack.
  uint32_t depth = 1024;
  // The default with `as_gin`. 0 if Gin does not have this profiler.
  uint32_t gin_depth = 0;
  // Its interval for cpu need not be whole milliseconds.
  bool takes_microseconds = false;
  // Its interval for cpu adapts, unless the matrix sets one. See proto::Profiler::adapts.
  bool can_adapt = false;
  // A matrix may name the native library to load.
  bool takes_library = false;
  // Its samples have times, so a warm-up can be left out.
  bool has_times = true;
  // The event to read from its recordings of cpu. If empty, the reader chooses.
  std::string_view cpu_event = {};

  // Each thread has a timer of its own, so a thread shorter than the interval gets no sample.
  bool has_timer_per_thread = true;
  // Set if it samples at most five threads at a time: a clause that tells the user so.
  std::string_view five_thread_bias = {};
  // The CPU time of taking one sample, if the kernel counts that time and the profiler does not.
  std::chrono::microseconds uncounted_time_per_sample = {};
  std::vector<KnownBias> known_biases = {};
  // The newest first.
  std::vector<ProfilerRevision> revisions = {};

  bool is_default() const { return name == kDefaultProfiler; }
  // The value for ReadOptions::event.
  std::string EventFor(Metric metric) const;
  // Each returns null if none applies.
  const KnownBias* FindBias(Metric metric, uint32_t jdk_major) const;
  const ProfilerRevision* FindRevision(Metric metric, uint32_t jdk_major) const;
};

const std::vector<ProfilerType>& ProfilerTypes();
std::vector<std::string> ProfilerTypeNames();

// Throws InputError for an unknown name.
const ProfilerType& ProfilerTypeOf(std::string_view name);

// For a name from a store or an imported cell, which this version may not know. An unknown name
// gives a type with the default value in each field.
const ProfilerType& ProfilerTypeOrGeneric(std::string_view name);

// Short for ProfilerTypeOrGeneric(type).takes_samples.
bool TakesSamples(std::string_view type);

// Why the profiler cannot measure the metric on any JDK of this version. Empty if it may be able
// to. Throws InputError for an unknown type.
std::string WhyUnsuited(std::string_view type, Metric metric, uint32_t jdk_major);

// The value for proto::Profiler::revision.
uint32_t RevisionOf(std::string_view type, Metric metric, uint32_t jdk_major);

// Whether an engine, as proto::Setup names it, samples with the kernel's CPU timers. Those fire at
// most once in each tick of the kernel, whatever the interval.
bool UsesCpuTimers(std::string_view engine);

// Whether the metric is sampled at an interval of time.
inline bool HasInterval(Metric metric) { return metric == Metric::kCpu || metric == Metric::kWall; }

}  // namespace hotgrid
