#include "tests/support/environment.h"

#include <chrono>
#include <thread>

#include "common/error.h"
#include "common/process.h"

namespace hotgrid::testing {
namespace {

std::optional<fs::path> IfExists(const fs::path& path) {
  if (!fs::exists(path)) return std::nullopt;
  return fs::canonical(path);
}

// Where scripts/test-tools puts things.
fs::path ToolsFolder() { return CacheFolder() / "tools"; }

}  // namespace

fs::path SourcePath(std::string_view relative) { return fs::path(HOTGRID_SOURCE_DIR) / relative; }

fs::path BuildPath(std::string_view relative) { return fs::path(HOTGRID_BINARY_DIR) / relative; }

std::optional<fs::path> SharedPath(std::string_view relative) {
  return IfExists(SourcePath("../shared") / relative);
}

std::optional<fs::path> ToolPath(std::string_view name) {
  const fs::path tool =
      ToolsFolder() / name / "bin" / name.substr(0, name.find_first_of("0123456789"));
  return fs::exists(tool) ? std::optional(tool) : std::nullopt;
}

std::optional<fs::path> JdkHome(int major) {
  const fs::path prefix = ToolsFolder() / fmt::format("jdk{}", major);
  std::vector<fs::path> homes = {prefix / "lib/jvm", prefix};
  for (const fs::path& home : ListFolder("/usr/lib/jvm")) {
    if (home.filename().native().find(fmt::format("-{}-", major)) != std::string::npos) {
      homes.push_back(home);
    }
  }
  for (const fs::path& home : homes) {
    if (fs::exists(home / "bin/javac")) return fs::canonical(home);
  }
  return std::nullopt;
}

bool CanRunPerf() {
  const Command perf{{"perf", "stat", "--event=cpu-clock", "true"}};
  return FindOnPath("perf") && Capture(perf, std::chrono::minutes(1)).exit.ok();
}

std::string ErrorOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  ADD_FAILURE() << "no Error was thrown";
  return "";
}

bool Eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(5);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return true;
}

bool InCi() { return !EnvironmentValue("CI").empty(); }

}  // namespace hotgrid::testing
