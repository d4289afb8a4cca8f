#include "worker/profilers/agent.h"

#include <algorithm>

#include "common/error.h"
#include "common/text.h"
#include "worker/profilers/agent/protocol.h"
#include "worker/profilers/profiler.h"

namespace hotgrid {

namespace embedded {
extern const std::string_view kAgent;
}

namespace {

struct AgentReport {
  ThreadTime threads;
  double process_seconds = 0;
  double children_seconds = 0;
};

// Returns nothing if the JVM did not finish the report.
std::optional<AgentReport> ParseAgentReport(std::string_view text, uint64_t interval_ns) {
  constexpr size_t kBusiest = 5;
  AgentReport report;
  ThreadTime& time = report.threads;
  std::vector<uint64_t> threads;
  bool is_complete = false;
  for (const std::string_view line : Lines(text)) {
    const std::string_view rest = line.substr(line.find(' ') + 1);
    if (line.starts_with("error ")) throw Error("{}", rest);
    const uint64_t number = ParseNumber<uint64_t>(rest).value_or(0);
    if (line.starts_with("cpu ")) threads.push_back(number);
    if (line.starts_with("process ")) report.process_seconds = static_cast<double>(number) / 1e6;
    if (line.starts_with("children ")) report.children_seconds = static_cast<double>(number) / 1e6;
    time.has_virtual_threads |= line == "virtual";
    is_complete |= line == "end";
  }
  std::ranges::sort(threads, std::greater());
  for (size_t i = 0; i < threads.size(); ++i) {
    time.program_ns += threads[i];
    time.remnants_ns += threads[i] < interval_ns ? threads[i] : interval_ns / 2;
    if (i >= kBusiest) time.beyond_five_ns += threads[i];
  }
  return is_complete ? std::optional(report) : std::nullopt;
}

// Returns nothing if the JVM was killed before it had finished the file.
std::optional<JvmFacts> ParseJvmFacts(std::string_view text) {
  JvmFacts facts;
  for (const std::string_view record : Split(text, '\0')) {
    const std::string_view key = record.substr(0, record.find(' '));
    const std::string_view value = record.substr(record.find(' ') + 1);
    const uint64_t number = ParseNumber<uint64_t>(value).value_or(0);
    if (key == "processors") facts.processors = number;
    if (key == "quota") facts.quota_percent = number;
    if (key == "memory") facts.memory_bytes = number;
    if (key == "heap") facts.max_heap_bytes = number;
    if (key == "collector") facts.collector = value;
    if (key == "option") facts.options.emplace_back(value);
    if (key == "end") return facts;
  }
  return std::nullopt;
}

}  // namespace

std::string PrepareAgent(const fs::path& folder, bool has_profiler) {
  if (!has_profiler) WriteFile(folder / agent::kUnprofiledFile, "");
  WriteFile(folder / "libhotgrid.so", embedded::kAgent);
  return fmt::format("-agentpath:{0}/libhotgrid.so={0}", folder.native());
}

std::set<JvmFacts> ReadJvmFacts(const fs::path& folder,
                                const std::vector<std::string>& own_options) {
  std::set<JvmFacts> all;
  for (const Profiler::File& file : FilesByPid(folder, agent::kFactsPrefix)) {
    std::optional<JvmFacts> facts = ParseJvmFacts(ReadFile(file.path));
    if (!facts) continue;
    // There is always the option that loads the agent.
    if (facts->options.empty()) {
      throw InputError("the JVM does not tell its options; use a JDK whose JVM is HotSpot");
    }
    for (const std::string& option : own_options) std::erase(facts->options, option);
    all.insert(std::move(*facts));
  }
  if (all.empty()) {
    throw Error("no JVM left its settings in {}; it was killed as it started, or the disk is full",
                folder.native());
  }
  return all;
}

void AddAgentReports(const fs::path& folder, size_t jvms, std::chrono::nanoseconds interval,
                     ProfilerResult& result) {
  size_t whole = 0;
  for (const Profiler::File& file : FilesByPid(folder, agent::kReportPrefix)) {
    const auto report = ParseAgentReport(ReadFile(file.path), interval.count());
    if (!report) continue;
    result.thread_time += report->threads;
    result.jvm_cpu_seconds += report->process_seconds;
    result.unprofiled_cpu_seconds += report->children_seconds;
    ++whole;
  }
  if (whole < jvms) {
    throw Error("{} of {} ended without the CPU time of their threads, as after a crash",
                jvms - whole, Count(jvms, "JVM"));
  }
}

}  // namespace hotgrid
