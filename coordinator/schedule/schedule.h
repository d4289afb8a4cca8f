#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// Decides which jobs there should be. Pure, so the same facts give the same decision, whether they
// come from a fresh start, a crash or an edit.

namespace hotgrid {

// What a job works on: the repeats of a version of a cell, or that cell's pilot runs.
struct Target {
  int64_t cell = 0;
  bool is_pilot = false;

  auto operator<=>(const Target&) const = default;
};

struct Need {
  Target target;
  // Numbers 1 to this.
  uint32_t wanted = 0;
  // Rising.
  std::vector<uint32_t> stored = {};
  // A digest of what a job is told beyond its recipe, such as its timeouts.
  std::string terms = {};
};

struct PlannedJob {
  Target target;
  std::vector<uint32_t> repeats;
  std::string terms = {};
  // Empty for a job that is yet to be created.
  std::string id = {};

  bool operator==(const PlannedJob&) const = default;
};

struct Decision {
  // The ids of open jobs that no longer fit a need.
  std::vector<std::string> withdraw;
  // In the order of the needs.
  std::vector<PlannedJob> add;
};

// A repeat is never in two open jobs: those of a withdrawn job are planned again once it is over.
// A job has at most `batch` repeats.
Decision Schedule(const std::vector<Need>& needs, const std::vector<PlannedJob>& open,
                  std::optional<uint32_t> batch);

}  // namespace hotgrid
