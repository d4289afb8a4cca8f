#include "common/error.h"
#include "common/profile/formats.h"
#include "common/profile/jfr/events.h"
#include "common/text.h"

namespace hotgrid {
namespace {

using jfr::Source;

Metric MetricOf(Source source) {
  return source == Source::kExecutionSamples ? Metric::kCpu : Metric::kMemory;
}

std::string UnitOf(Source source) {
  if (source == Source::kExecutionSamples) return "samples";
  return source == Source::kNewTlabs ? "events" : "bytes";
}

Source BestSource(Metric metric, bool as_gin, const std::set<Source>& present) {
  if (metric == Metric::kCpu) return Source::kExecutionSamples;
  if (as_gin) return Source::kNewTlabs;
  return present.contains(Source::kAllocationSamples) && !present.contains(Source::kTlabBytes)
             ? Source::kAllocationSamples
             : Source::kTlabBytes;
}

void AddWarnings(const jfr::Findings& findings, Source source, bool unfinished,
                 Recorded& recorded) {
  const auto warn_if = [&](bool condition, std::string warning) {
    if (condition) recorded.warnings.push_back(std::move(warning));
  };
  warn_if(unfinished, "the JVM had not finished the recording, so its last samples are missing");
  warn_if(findings.lost_bytes > 0,
          fmt::format("JFR lost {} of events that came faster than it could write them",
                      Count(findings.lost_bytes, "byte")));
  warn_if(findings.odd_events > 0,
          fmt::format("it may be damaged, since its metadata does not fit {}",
                      Count(findings.odd_events, "event")));
  recorded.incomplete = !recorded.warnings.empty();
  warn_if(source == Source::kAllocationSamples,
          "it has no TLAB events, so bytes come from jdk.ObjectAllocationSample, whose weights can "
          "be far off for a single method");
  warn_if(findings.sleeping_threads,
          "it has samples of sleeping threads, so it shows elapsed time rather than CPU time");
  warn_if(findings.unnamed_methods > 0, fmt::format("it lacks the names of {}, shown as [unnamed]",
                                                    Count(findings.unnamed_methods, "method")));
  warn_if(findings.unnamed_tests > 0,
          fmt::format("it lacks the names of {}, whose stacks have none",
                      Count(findings.unnamed_tests, "test")));
}

Recorded ReadSource(UnpackedFile& file, Source source, jfr::Findings& findings) {
  ProfileBuilder builder(UnitOf(source));
  jfr::Timeline timeline(builder);
  jfr::KnownStrings strings;
  jfr::ChunkStream chunks(file);
  try {
    for (jfr::ChunkHeader previous; chunks.Next(); previous = chunks.header()) {
      if (!chunks.header().Continues(previous)) {
        timeline.EndJvm();
        strings.clear();
      }
      jfr::Chunk chunk(chunks.header(), chunks.bytes(), strings);
      timeline.Add(jfr::ReadSamples(chunk, source, builder, findings));
    }
  } catch (const InputError& error) {
    throw InputError("chunk {}: {}", chunks.number(), error.what());
  }
  timeline.EndJvm();
  Recorded recorded{.profile = std::move(builder).Finish(), .metric = MetricOf(source)};
  AddWarnings(findings, source, chunks.unfinished(), recorded);
  return recorded;
}

}  // namespace

// Only the end of a file shows which events it has. So this reads the likeliest source, and reads
// again in the rare case that another is better.
Recorded ReadJfr(UnpackedFile& file, const ReadOptions& options) {
  const Source likeliest = BestSource(options.metric.value_or(Metric::kCpu), options.as_gin, {});
  jfr::Findings findings;
  Recorded recorded = ReadSource(file, likeliest, findings);

  std::set<Metric> present;
  for (const Source source : findings.sources) present.insert(MetricOf(source));
  const Source best = BestSource(ChooseMetric(present, options), options.as_gin, findings.sources);
  if (best == likeliest) return recorded;
  file.Rewind();
  findings = {};
  return ReadSource(file, best, findings);
}

}  // namespace hotgrid
