#pragma once

#include <optional>
#include <string>
#include <vector>

#include "proto/recipe.pb.h"

namespace hotgrid {

// What `hotgrid init` has found out about a project.
struct InitSettings {
  std::string name;
  // The value for the key `source`.
  std::string source;
  std::string ref = {};
  std::string subdir = {};
  std::vector<std::string> build_args = {};
  proto::Build::Tool build_tool = proto::Build::TOOL_AUTO;
  // Each has its major version, unless it is not known yet.
  proto::JdkRequest build_jdk = {};
  proto::JdkRequest jdk = {};
  // `jdk` is the one that the machine uses by default.
  bool is_default_jdk = true;
  proto::Workload::Launcher launcher = proto::Workload::LAUNCHER_DIRECT;
  // Unset: auto.
  std::optional<uint32_t> forks = {};
};

inline constexpr uint32_t kStarterRepeats = 5;

// Derives a valid project name from a folder or a URL.
std::string ProjectNameOf(std::string source);

// Returns the text of a matrix, with comments for a first-time user.
std::string StarterMatrix(const InitSettings& starter);

}  // namespace hotgrid
