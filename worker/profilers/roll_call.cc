#include "worker/profilers/roll_call.h"

#include <fmt/core.h>

#include "common/text.h"
#include "worker/profilers/profiler.h"

namespace hotgrid {
namespace {

// The log is XML only once the JVM has closed it, so it is searched rather than parsed.
std::string TextOf(std::string_view log, std::string_view element) {
  const std::string tag = fmt::format("<{}>", element);
  const size_t start = log.find(tag);
  const size_t end = log.find(fmt::format("</{}>", element), start);
  if (end == std::string_view::npos) return "";
  return ValidUtf8(Trim(log.substr(start + tag.size(), end - start - tag.size())));
}

}  // namespace

std::vector<std::string> RollCallOptions(const fs::path& folder) {
  // The time keeps two JVMs apart that got the same pid.
  return {"-XX:+UnlockDiagnosticVMOptions", "-XX:+LogVMOutput",
          fmt::format("-XX:LogFile={}/jvm-%p-%t.log", folder.native())};
}

std::vector<StartedJvm> StartedJvms(const fs::path& folder) {
  std::vector<StartedJvm> jvms;
  for (const auto& [path, pid] : FilesByPid(folder, "jvm-pid")) {
    const std::string log = ReadFile(path);
    jvms.push_back({pid, TextOf(log, "release"), TextOf(log, "command")});
  }
  return jvms;
}

}  // namespace hotgrid
