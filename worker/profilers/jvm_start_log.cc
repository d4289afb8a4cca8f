#include "worker/profilers/jvm_start_log.h"

#include <fmt/core.h>

#include <pugixml.hpp>

#include "common/text.h"
#include "worker/profilers/profiler.h"

namespace hotgrid {
namespace {

// The log is XML only once the JVM has closed it, so an element is parsed on its own.
std::string TextOf(std::string_view log, std::string_view element) {
  const std::string tag = fmt::format("<{}>", element);
  const size_t start = log.find(tag);
  const size_t end = log.find(fmt::format("</{}>", element), start);
  if (end == std::string_view::npos) return "";
  pugi::xml_document part;
  part.load_buffer(log.data() + start, end + tag.size() + 1 - start);
  return ValidUtf8(Trim(part.first_child().child_value()));
}

std::vector<fs::path> CodePath(std::string_view log) {
  std::vector<fs::path> entries;
  const std::string properties = TextOf(log, "properties");
  for (const std::string_view line : Lines(properties)) {
    if (!line.starts_with("java.class.path=") && !line.starts_with("jdk.module.path=")) continue;
    for (const std::string_view entry : Split(line.substr(line.find('=') + 1), ':')) {
      entries.emplace_back(entry);
    }
  }
  return entries;
}

int64_t StartTime(std::string_view log) {
  constexpr std::string_view kAttribute = "time_ms='";
  const size_t start = log.find(kAttribute);
  if (start == std::string_view::npos) return 0;
  log.remove_prefix(start + kAttribute.size());
  return ParseNumber<int64_t>(log.substr(0, log.find('\''))).value_or(0);
}

}  // namespace

std::vector<std::string> JvmStartLogOptions(const fs::path& folder) {
  // The time keeps two JVMs apart that got the same pid.
  return {"-XX:+UnlockDiagnosticVMOptions", "-XX:+LogVMOutput",
          fmt::format("-XX:LogFile={}/jvm-%p-%t.log", folder.native())};
}

std::vector<StartedJvm> ReadJvmStartLogs(const fs::path& folder) {
  std::vector<StartedJvm> jvms;
  for (const Profiler::File& file : FilesByPid(folder, "jvm-pid")) {
    const std::string log = ReadFile(file.path);
    jvms.push_back({file.pids[0], TextOf(log, "release"), TextOf(log, "command"), CodePath(log),
                    StartTime(log)});
  }
  return jvms;
}

}  // namespace hotgrid
