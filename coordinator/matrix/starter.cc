#include "coordinator/matrix/starter.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.h"
#include "coordinator/matrix/yaml_writer.h"

namespace hotgrid {
namespace {

std::string InstallSettings(const proto::JdkRequest& jdk) {
  return fmt::format("{{install: {}}}", jdk.install());
}

std::string ProjectLines(const InitSettings& starter) {
  std::string lines = fmt::format("  {}:\n", YamlScalar(starter.name));
  const auto add = [&](std::string_view key, const std::string& value) {
    lines += fmt::format("    {}: {}\n", key, value);
  };
  add("source", YamlScalar(starter.source));
  if (!starter.ref.empty()) add("ref", YamlScalar(starter.ref));
  if (!starter.subdir.empty()) add("subdir", YamlScalar(starter.subdir));
  if (const proto::JdkRequest& jdk = starter.build_jdk; jdk.major() != 0) {
    const bool has_name = jdk.install().empty() || jdk.major() == starter.jdk.major();
    add("build_jdk", has_name ? std::to_string(jdk.major()) : InstallSettings(jdk));
  }
  if (starter.build_tool != proto::Build::TOOL_AUTO) {
    add("build_tool", starter.build_tool == proto::Build::TOOL_WRAPPER ? "wrapper" : "system");
  }
  std::vector<std::string> args;
  std::ranges::transform(starter.build_args, std::back_inserter(args), YamlScalar);
  if (!args.empty()) add("build_args", "[" + Join(args, ", ") + "]");
  return lines;
}

std::string JdksValue(const InitSettings& starter) {
  const proto::JdkRequest& jdk = starter.jdk;
  if (starter.is_default_jdk) return fmt::format("[default]  # here JDK {}", jdk.major());
  return jdk.install().empty() ? fmt::format("[{}]", jdk.major())
                               : fmt::format("{{{}: {}}}", jdk.major(), InstallSettings(jdk));
}

}  // namespace

std::string ProjectNameOf(std::string source) {
  constexpr size_t kMaxLength = 60;
  source.erase(source.find_last_not_of('/') + 1);
  if (source.ends_with(".git")) source.resize(source.size() - 4);
  std::string name = source.substr(source.find_last_of("/:") + 1).substr(0, kMaxLength);
  std::ranges::replace_if(name, [](unsigned char c) { return c <= ' ' || c == 0x7F; }, '-');
  name.erase(0, name.find_first_not_of(".-"));
  return name.empty() ? "project" : ValidUtf8(name);
}

std::string StarterMatrix(const InitSettings& starter) {
  std::string text = fmt::format(
      "projects:\n{}\n"
      "# Each combination of these is a cell.\n"
      "jdks: {}\n"
      "profilers: [async]\n"
      "metrics: [cpu]  # or memory, or both\n\n"
      "repeats: {}\n"
      "forks: {}  # runs of the tests in each repeat; auto finds enough for a stable ranking\n",
      ProjectLines(starter), JdksValue(starter), kStarterRepeats,
      starter.forks ? std::to_string(*starter.forks) : "auto");
  if (starter.launcher == proto::Workload::LAUNCHER_BUILD_TOOL) {
    text += "launcher: build-tool  # slower, but some tests do not run or pass without it\n";
  }
  return text;
}

}  // namespace hotgrid
