#include "worker/profilers/recording.h"

#include <algorithm>
#include <set>

#include "common/error.h"
#include "common/profile/codec.h"
#include "common/profile/profiler_types.h"
#include "common/text.h"
#include "worker/profilers/agent.h"
#include "worker/profilers/agent/protocol.h"
#include "worker/profilers/gc_log.h"
#include "worker/profilers/jvm_start_log.h"

namespace hotgrid {

namespace embedded {
extern const std::string_view kQuiet;
}

namespace {

std::string Describe(const StartedJvm& jvm) {
  if (jvm.command.empty()) return fmt::format("the JVM with pid {}", jvm.pid);
  return fmt::format("the JVM with pid {} ({:.100})", jvm.pid, jvm.command);
}

void RequireJdkOfCell(const std::vector<StartedJvm>& jvms, const proto::Jdk& jdk) {
  for (const StartedJvm& jvm : jvms) {
    if (jvm.version.empty() || jvm.version == jdk.vm_version()) continue;
    throw InputError("{} has the version {}, not the {} of JDK {}; start it from JAVA_HOME or PATH",
                     Describe(jvm), jvm.version, jdk.vm_version(), jdk.major());
  }
}

void RequireFileFromEachJvm(const std::vector<StartedJvm>& jvms,
                            const std::vector<Profiler::File>& files) {
  std::multiset<int> recorded;
  for (const Profiler::File& file : files) recorded.insert(file.pids.begin(), file.pids.end());
  for (const StartedJvm& jvm : jvms) {
    if (recorded.extract(jvm.pid)) continue;
    throw Error(
        "{} left no recording: it halted, crashed, was killed or lost its JAVA_TOOL_OPTIONS",
        Describe(jvm));
  }
  if (!recorded.empty()) {
    throw InputError(
        "the JDK of the JVM with pid {} cannot be checked; do not set -XX:LogFile or "
        "-XX:-LogVMOutput",
        *recorded.begin());
  }
}

std::set<fs::path> AbsoluteCodePathsOf(const std::vector<StartedJvm>& jvms) {
  std::set<fs::path> paths;
  for (const StartedJvm& jvm : jvms) {
    for (const fs::path& entry : jvm.code_path) {
      if (entry.is_absolute()) paths.insert(entry);
    }
  }
  return paths;
}

Recorded ReadWholeFile(const ProfilerSetup& setup, const Profiler::File& file,
                       const std::vector<TestMark>& marks, const std::optional<Warmups>& warmups) {
  ReadOptions options{.metric = setup.metric,
                      .may_be_empty = true,
                      .as_gin = setup.settings.as_gin(),
                      .depth = setup.settings.depth(),
                      .event = ProfilerTypeOf(setup.settings.type()).EventFor(setup.metric),
                      .with_details = true,
                      .marks = marks,
                      .with_threads = true};
  if (warmups) {
    const int pid = file.pids.empty() ? file.continued_pid : file.pids.front();
    options.window = [&, pid](const SampleTime& time) {
      return warmups->IsOver(time.pid != 0 ? time.pid : pid, time.wall_clock);
    };
  }
  Recorded recorded;
  try {
    recorded = ReadRecording(file.path, options);
  } catch (const InputError& error) {
    // The user did not give us this file, and another try may leave a better one.
    throw Error("{}", error.what());
  }
  if (recorded.incomplete) throw Error("{}: {}", file.path.native(), recorded.warnings.front());
  return recorded;
}

ProfilerResult ResultOfFile(const Profiler& profiler, const ProfilerSetup& setup,
                            const Profiler::File& file, Recorded recorded) {
  ProfilerResult result{.profile = std::move(recorded.profile),
                        .jvms = static_cast<uint32_t>(file.pids.size()),
                        .files = {file.path}};
  // The warm-up is dropped last. Its weights need the same unit, and the CPU time that the samples
  // stand for is compared with that of the JVM's whole life.
  std::vector<Stack>& stacks = result.profile.stacks;
  const size_t kept = stacks.size();
  std::ranges::move(recorded.outside_window, std::back_inserter(stacks));
  profiler.complete(setup, file, recorded.details, result);
  for (; stacks.size() > kept; stacks.pop_back()) {
    result.profile.dropped[kWarmup] += stacks.back().tally;
  }
  return result;
}

std::vector<std::string> Concatenated(std::vector<std::string> first,
                                      const std::vector<std::string>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace

Recording::Recording(proto::Profiler profiler, proto::Jdk jdk, fs::path folder,
                     std::vector<std::string> cell_options)
    : profiler_(std::move(profiler)),
      jdk_(std::move(jdk)),
      folder_(std::move(folder)),
      cell_options_(std::move(cell_options)) {
  fs::create_directories(folder_);
  const Profiler& type = ProfilerOf(profiler_);
  const bool has_profiler = type.prepare != nullptr;
  common_options_ =
      Concatenated(JvmStartLogOptions(folder_), {PrepareAgent(folder_, has_profiler)});
  if (has_profiler) start_ = type.prepare(Setup());
  if (type.logs_collections) {
    start_.jvm_options = Concatenated(GcLogOptions(folder_, jdk_.major()), start_.jvm_options);
  }
}

ProfilerSetup Recording::Setup() const {
  const std::optional<Metric> metric = ParseMetric(profiler_.metric());
  if (!metric) throw InputError("this worker knows no metric \"{}\"", profiler_.metric());
  if (const std::string why = WhyUnsuited(profiler_.type(), *metric, jdk_.major()); !why.empty()) {
    throw InputError("{}", why);
  }
  if (profiler_.depth() == 0 || (HasInterval(*metric) && IntervalOf(profiler_).count() == 0)) {
    throw InputError("a profiler's depth and interval must be above 0");
  }
  return {profiler_, *metric, jdk_, folder_};
}

std::vector<std::string> Recording::OwnOptions() const {
  return Concatenated(common_options_, start_.jvm_options);
}

std::vector<std::string> Recording::JvmOptions() const {
  return Concatenated(OwnOptions(), cell_options_);
}

std::map<std::string, std::string> Recording::Variables(const proto::Project& project) const {
  const fs::path quiet = folder_ / "libquiet.so";
  if (!fs::exists(quiet)) WriteFile(quiet, embedded::kQuiet);
  // A JVM reads the first before its command line and the second after it, so the cell's options
  // win. Both have the common options, so a JVM is noticed even if a command unsets one of them.
  std::map<std::string, std::string> variables = {
      {"JAVA_TOOL_OPTIONS", Join(OwnOptions(), " ")},
      {"_JAVA_OPTIONS", Join(Concatenated(common_options_, cell_options_), " ")},
      {"LD_PRELOAD", std::string(Trim(EnvironmentValue("LD_PRELOAD") + " " + quiet.native()))}};
  for (const proto::Variable& own : project.env()) {
    if (variables.contains(own.name())) variables[own.name()].insert(0, own.value() + " ");
  }
  return variables;
}

fs::path Recording::PropertiesFile() const {
  return ProfilerOf(profiler_).starts_in_java ? folder_ / agent::kPropertiesFile : fs::path();
}

bool Recording::WasSuspended() const { return fs::exists(folder_ / agent::kSuspendedFile); }

ProfilerResult Recording::Read(const std::stop_token& stop, const std::vector<TestMark>& marks,
                               EndOfWarmup end_of_warmup) const {
  const Profiler& profiler = ProfilerOf(profiler_);
  const bool leaves_files = profiler.files != nullptr;
  const std::vector<StartedJvm> jvms = ReadJvmStartLogs(folder_);
  const auto files = leaves_files ? profiler.files(Setup(), stop) : std::vector<Profiler::File>();
  if (jvms.empty() && files.empty()) {
    throw InputError(
        "no JVM was started with the profiler; a command must run java and leave "
        "JAVA_TOOL_OPTIONS as it is, and JMH must fork");
  }
  RequireJdkOfCell(jvms, jdk_);
  if (!leaves_files) {
    return {.profile = {"samples"},
            .jvms = static_cast<uint32_t>(jvms.size()),
            .libraries = AbsoluteCodePathsOf(jvms),
            .jvm_facts = ReadJvmFacts(folder_, OwnOptions())};
  }

  RequireFileFromEachJvm(jvms, files);
  ProfilerResultPool pool;
  if (const auto age = static_cast<int64_t>(profiler_.warmup_ms()); age > 0 && !end_of_warmup) {
    end_of_warmup = [age](const StartedJvm& jvm) { return jvm.started_unix_ms + age; };
  }
  std::optional<Warmups> warmups;
  if (end_of_warmup) warmups.emplace(jvms, end_of_warmup);
  for (const Profiler::File& file : files) {
    pool.Add(ResultOfFile(profiler, Setup(), file, ReadWholeFile(Setup(), file, marks, warmups)));
  }
  ProfilerResult result = std::move(pool).Finish();
  result.libraries = AbsoluteCodePathsOf(jvms);
  AddAgentReports(folder_, jvms.size(), IntervalOf(profiler_), result);
  result.jvm_facts = ReadJvmFacts(folder_, OwnOptions());
  if (profiler.logs_collections) result.collections = ReadGcLogs(folder_, jvms.size());
  return result;
}

}  // namespace hotgrid
