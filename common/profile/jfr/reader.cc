#include <cmath>

#include "common/error.h"
#include "common/profile/formats.h"
#include "common/profile/jfr/events.h"
#include "common/text.h"

namespace hotgrid {
namespace {

using jfr::SampleSource;

struct MetricAndUnit {
  Metric metric;
  const char* unit;
};

MetricAndUnit MetricAndUnitOf(SampleSource source) {
  switch (source) {
    case SampleSource::kExecutionSamples:
    case SampleSource::kTimerSamples:
      return {Metric::kCpu, "samples"};
    case SampleSource::kCpuTimeSamples:
      return {Metric::kCpu, "nanoseconds"};
    case SampleSource::kTlabBytes:
    case SampleSource::kAllocationSamples:
      return {Metric::kMemory, "bytes"};
    case SampleSource::kNewTlabs:
      return {Metric::kMemory, "events"};
    case SampleSource::kWaits:
      return {Metric::kLock, "nanoseconds"};
    case SampleSource::kStateSamples:
    case SampleSource::kWallClockSamples:
      break;
  }
  return {Metric::kWall, "samples"};
}

SampleSource BestSource(Metric metric, bool as_gin, const std::set<SampleSource>& present) {
  const auto preferred_or = [&](SampleSource preferred, SampleSource other) {
    return present.contains(other) && !present.contains(preferred) ? other : preferred;
  };
  if (metric == Metric::kLock) return SampleSource::kWaits;
  if (metric == Metric::kWall)
    return preferred_or(SampleSource::kWallClockSamples, SampleSource::kStateSamples);
  if (metric == Metric::kMemory) {
    return as_gin ? SampleSource::kNewTlabs
                  : preferred_or(SampleSource::kTlabBytes, SampleSource::kAllocationSamples);
  }
  if (present.contains(SampleSource::kTimerSamples) &&
      present.contains(SampleSource::kStateSamples)) {
    return SampleSource::kTimerSamples;
  }
  return preferred_or(SampleSource::kExecutionSamples, SampleSource::kCpuTimeSamples);
}

Metric BestMetric(const jfr::ScanSummary& summary, const ReadOptions& options) {
  const std::set<SampleSource>& sources = summary.sources;
  if (sources.empty() && !summary.other_events.empty() && !options.may_be_empty) {
    const std::string others =
        Join({summary.other_events.begin(), summary.other_events.end()}, ", ");
    if (options.event.empty()) throw InputError("it has only {}, which cannot be read", others);
    throw InputError("it has no samples of the event {}, only of {}", options.event, others);
  }
  // These execution samples can be read as cpu, but are not what they seem.
  if (!options.metric && sources.contains(SampleSource::kStateSamples) &&
      !sources.contains(SampleSource::kTimerSamples)) {
    return Metric::kWall;
  }
  std::set<Metric> present;
  for (const SampleSource source : sources) present.insert(MetricAndUnitOf(source).metric);
  return ChooseMetric(present, options);
}

void AddWarnings(const jfr::ScanSummary& summary, const jfr::Selection& selection, bool unfinished,
                 Recorded& recorded) {
  const auto warn_if = [&](bool condition, std::string warning) {
    if (condition) recorded.warnings.push_back(std::move(warning));
  };
  warn_if(unfinished, "the JVM had not finished the recording, so its last samples are missing");
  warn_if(summary.lost_bytes > 0,
          fmt::format("JFR lost {} of events that came faster than it could write them",
                      Count(summary.lost_bytes, "byte")));
  warn_if(summary.malformed_events > 0,
          fmt::format("it may be damaged, since its metadata does not fit {}",
                      Count(summary.malformed_events, "event")));
  recorded.incomplete = !recorded.warnings.empty();
  warn_if(summary.lost_samples > 0,
          fmt::format("the CPU-time sampler lost {}", Count(summary.lost_samples, "sample")));
  warn_if(selection.source == SampleSource::kAllocationSamples,
          "its bytes come from jdk.ObjectAllocationSample, whose weights can be far off for a "
          "single method; the TLAB events are better");
  const bool executions = selection.source == SampleSource::kExecutionSamples;
  warn_if(executions && summary.sources.contains(SampleSource::kStateSamples),
          "it has samples of sleeping threads, so it shows elapsed time rather than CPU time");
  warn_if(executions && summary.sources.contains(SampleSource::kCpuTimeSamples),
          "it also has jdk.CPUTimeSample, which `--event jdk.CPUTimeSample` reads instead");
  warn_if(
      executions && selection.event.empty() && summary.other_events.contains(jfr::kDatadogSample),
      fmt::format("it also has {}, which is not read", jfr::kDatadogSample));
  warn_if(summary.unnamed_methods > 0, fmt::format("it lacks the names of {}, shown as [unnamed]",
                                                   Count(summary.unnamed_methods, "method")));
  warn_if(summary.unnamed_tests > 0, fmt::format("it lacks the names of {}, whose stacks have none",
                                                 Count(summary.unnamed_tests, "test")));
}

// `start_nanos` is the start of the JVM's first chunk.
void ApplyWindow(const ReadOptions& options, const jfr::ChunkHeader& chunk, uint64_t start_nanos,
                 jfr::ChunkSamples& samples) {
  using std::chrono::nanoseconds;
  constexpr long double kLatest = 0x1p62L;
  for (jfr::ChunkSamples::Sample& sample : samples.samples) {
    const long double ticks = static_cast<long double>(sample.time) - chunk.start_ticks;
    const long double nanos = chunk.start_nanos + ticks * 1e9L / chunk.ticks_per_second;
    if (!(std::abs(nanos) < kLatest) || start_nanos > kLatest) {
      throw InputError("damaged: an event has an impossible time");
    }
    const nanoseconds time(static_cast<int64_t>(nanos));
    sample.is_in_window =
        options.window({time, std::max(time - nanoseconds(start_nanos), nanoseconds(0))});
  }
}

Recorded ReadSource(UnpackedFile& file, SampleSource source, const ReadOptions& options,
                    jfr::ScanSummary& summary) {
  const jfr::Selection selection{source, options.event, options.with_details, options.with_threads};
  const MetricAndUnit measure = MetricAndUnitOf(selection.source);
  ProfileBuilder builder(measure.unit);
  jfr::Timeline timeline(builder, options.marks);
  jfr::KnownStrings strings;
  jfr::ChunkStream chunks(file);
  uint64_t start_nanos = 0;
  try {
    for (jfr::ChunkHeader previous; chunks.Next(); previous = chunks.header()) {
      if (!chunks.header().Continues(previous)) {
        start_nanos = chunks.header().start_nanos;
        timeline.EndJvm();
        strings.clear();
      }
      jfr::Chunk chunk(chunks.header(), chunks.bytes(), strings);
      jfr::ChunkSamples samples = jfr::ReadSamples(chunk, selection, builder, summary);
      if (options.window) ApplyWindow(options, chunks.header(), start_nanos, samples);
      timeline.Add(std::move(samples));
    }
  } catch (const InputError& error) {
    throw InputError("chunk {}: {}", chunks.number(), error.what());
  }
  timeline.EndJvm();
  if (summary.lost_samples > 0) builder.Drop(kLostSamples, {summary.lost_samples, 0});
  Recorded recorded{.profile = std::move(builder).Finish(),
                    .metric = measure.metric,
                    .details = std::move(summary.details),
                    .outside_window = timeline.TakeOutsideWindow()};
  AddWarnings(summary, selection, chunks.unfinished(), recorded);
  return recorded;
}

}  // namespace

// Only the end of a file shows which events it has. So this reads the likeliest source, and reads
// again in the rare case that another is better.
Recorded ReadJfr(UnpackedFile& file, const ReadOptions& options) {
  const SampleSource expected =
      BestSource(options.metric.value_or(Metric::kCpu), options.as_gin, {});
  jfr::ScanSummary summary;
  Recorded recorded = ReadSource(file, expected, options, summary);

  const SampleSource best =
      BestSource(BestMetric(summary, options), options.as_gin, summary.sources);
  if (best == expected) return recorded;
  file.Rewind();
  summary = {};
  recorded = {};
  return ReadSource(file, best, options, summary);
}

}  // namespace hotgrid
