#include "worker/profilers/probe.h"

#include "common/error.h"
#include "common/process.h"
#include "common/profile/profiler_types.h"
#include "common/text.h"
#include "worker/profilers/recording.h"

namespace hotgrid {
namespace {

using ProbeResult = proto::ProbeResult;

// The first line that is not blank and not a standard heading.
std::string FirstErrorLine(std::string_view output) {
  for (std::string_view line : Lines(output)) {
    line = Trim(line);
    if (line.empty() || line.starts_with("Picked up ") || line == "Error:" ||
        line == "Error occurred during initialization of VM") {
      continue;
    }
    if (line.ends_with('.')) line.remove_suffix(1);
    return fmt::format("{:.300}", ValidUtf8(line));
  }
  return "it gives no reason";
}

// A JVM still starts if it ignores an option, or if async-profiler has failed.
std::string NonFatalErrorLine(std::string_view output) {
  for (const std::string_view line : Lines(output)) {
    if (line.starts_with("[ERROR]") ||
        Lowercase(line).find("ignoring option") != std::string::npos) {
      return FirstErrorLine(line);
    }
  }
  return "";
}

struct ProbeRun {
  // Empty if there was none.
  std::string error;
  std::string engine = {};
};

ProbeRun RunProbeJvm(const proto::Probe& probe, const proto::Jdk& jdk, const fs::path& folder,
                     const std::stop_token& stop) {
  const Recording recording(probe.profiler(), jdk, folder,
                            {probe.jvm_options().begin(), probe.jvm_options().end()});
  Command java{.args = recording.wrapper(), .folder = folder};
  // The optimising compiler would only add to the cost of starting.
  java.args.insert(java.args.end(),
                   {fs::path(jdk.home()) / "bin/java", "-XX:TieredStopAtLevel=1", "-version"});
  java.env["JDK_JAVA_OPTIONS"] = std::nullopt;
  for (const auto& [name, value] : recording.Variables()) java.env[name] = value;

  const Captured result = Capture(java, std::chrono::minutes(5), stop);
  if (result.exit.timed_out) {
    throw Error("{} with {} {}", jdk.home(), probe.profiler().type(), result.exit.Describe());
  }
  const std::string output = result.output + result.errors;
  if (!result.exit.ok()) return {FirstErrorLine(output)};
  try {
    return {NonFatalErrorLine(output), recording.Read(stop).engine};
  } catch (const Error& error) {
    const std::string own = NonFatalErrorLine(output);
    return {own.empty() ? error.what() : own};
  }
}

struct ProbeOutcome {
  ProbeResult::Outcome outcome;
  std::string reason;
  std::string engine = {};
};

ProbeOutcome ProbeOutcomeOf(const proto::Probe& probe, const proto::Jdk& jdk,
                            const fs::path& folder, const std::stop_token& stop) {
  const Profiler& profiler = ProfilerOf(probe.profiler());
  const Metric metric = ParseMetric(probe.profiler().metric()).value_or(Metric::kCpu);
  if (std::string why = WhyUnsuited(profiler.type, metric, jdk.major()); !why.empty()) {
    return {ProbeResult::OUTCOME_UNSUITED, why};
  }
  RequireProfiler(probe.profiler());
  const auto [problem, engine] = RunProbeJvm(probe, jdk, folder, stop);
  if (problem.empty()) return {ProbeResult::OUTCOME_WORKS, "", engine};

  const std::string where = fmt::format("{} in {}", jdk.build(), jdk.home());
  if (!probe.jvm_options().empty()) {
    throw InputError("{} does not take these options ({}); mend them, or `exclude` its cells",
                     where, problem);
  }
  const std::string reason =
      fmt::format("{} does not start on {} ({})", profiler.type, where, problem);
  if (profiler.require != nullptr) throw InputError("{}; {}", reason, profiler.remedy);
  return {ProbeResult::OUTCOME_UNSUITED, reason};
}

}  // namespace

ProbeResult RunProbe(const proto::Probe& probe, const proto::Jdk& jdk, const fs::path& folder,
                     const std::stop_token& stop) {
  ProbeResult result;
  *result.mutable_probe() = probe;
  try {
    const auto [outcome, reason, engine] = ProbeOutcomeOf(probe, jdk, folder, stop);
    result.set_outcome(outcome);
    result.set_reason(reason);
    result.set_engine(engine);
  } catch (const InputError& error) {
    result.set_outcome(ProbeResult::OUTCOME_LACKING);
    result.set_reason(error.what());
  }
  return result;
}

void RequireProfiler(const proto::Profiler& settings) {
  if (const auto require = ProfilerOf(settings).require) require(settings);
}

}  // namespace hotgrid
