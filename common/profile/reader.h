#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/files.h"
#include "common/profile/collection.h"
#include "common/profile/profile.h"

namespace hotgrid {

// Data in a flight recording other than its samples.
struct RecordedDetails {
  // For each JVM, sorted by start time.
  std::vector<Collection> collections = {};
  // The settings that async-profiler records: "version", "engine", "interval" and "alloc".
  std::map<std::string, std::string> settings = {};
};

// The content of a recording for one metric.
struct Recorded {
  // Not yet labelled: see Labeller.
  Profile profile;
  Metric metric = Metric::kCpu;
  // Why the numbers may mislead. Each is a sentence without the file's name or a full stop.
  std::vector<std::string> warnings = {};
  // An unknown number of samples may be missing. The first warning says why.
  bool incomplete = false;
  // Filled if ReadOptions::with_details is set.
  RecordedDetails details = {};
  // The samples outside ReadOptions::window. They refer to `profile`, and are not counted in it.
  std::vector<Stack> outside_window = {};
};

// When a sample was taken.
struct SampleTime {
  // Since 1970. For perf, only if it recorded with --clockid=realtime.
  std::chrono::nanoseconds wall_clock;
  // Since its JVM began the recording. For perf, since the file's first sample.
  std::chrono::nanoseconds since_start;
  // 0 unless the file names each sample's process.
  int pid = 0;
};

// The start of a test. An empty name marks the end of the running test.
struct TestMark {
  // In the ticks of the recording.
  int64_t time = 0;
  std::string test;
};

struct ReadOptions {
  // If not set: cpu, or else the metric that the file has.
  std::optional<Metric> metric = {};
  // Accept a file with no samples of `metric`. Set it if the metric is known to have been recorded.
  bool may_be_empty = false;
  // Count what Gin counts: JFR's new TLABs, in "events", and HPROF's rows above its usual cutoff.
  bool as_gin = false;
  // The depth at which the profiler cut stacks, for a format that does not mark them. 0: unknown.
  uint32_t depth = 0;
  // Read only this event of JFR or perf, such as "jdk.CPUTimeSample". Empty: the best for the
  // metric.
  std::string event = {};
  // Also read RecordedDetails. Only with this option does memory grow with the file's length.
  bool with_details = false;
  // Test marks for a flight recording of one JVM that contains none.
  std::vector<TestMark> marks = {};
  // Keep the samples of each thread apart, if the file names threads.
  bool with_threads = false;
  // If set, says which samples to keep. A file without times is then refused.
  std::function<bool(const SampleTime&)> window = {};
};

// In collapsed stacks, the root of a stack whose real root was cut off.
inline constexpr std::string_view kTruncatedRoot = "[truncated]";

enum class FileKind {
  kCollapsed,
  // Any other supported format.
  kRecording,
  // A known but unsupported format, or a file that is too damaged to identify.
  kRefused,
  kUnknown,
};

// Identifies a file by the start of its content.
FileKind KindOfFile(const fs::path& file);

// Reads a file of any format in formats.h. It may be compressed with gzip, zip or lz4. The format
// is detected from the content. Throws InputError, naming the file and the cause.
Recorded ReadRecording(const fs::path& file, const ReadOptions& options);

}  // namespace hotgrid
