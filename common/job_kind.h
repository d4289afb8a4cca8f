#pragma once

#include <cstdint>
#include <stdexcept>
#include <string_view>

#include "common/error.h"
#include "proto/job.pb.h"

// The kinds of job, for the coordinator and the worker alike.

namespace hotgrid {

// proto::Job::Kind without protobuf's sentinel values, so that a switch can cover it. The numbers
// are saved in stores and in workers' state.
enum class JobKind {
  kMeasure = proto::Job::KIND_MEASURE,
  kPilot = proto::Job::KIND_PILOT,
  kCount = proto::Job::KIND_COUNT,
  kScreen = proto::Job::KIND_SCREEN,
  kTime = proto::Job::KIND_TIME,
};

// All that the scheduler, the planner, the progress display and the worker's queue know of a kind.
struct JobKindTraits {
  // For the progress display: the job, and one of its runs.
  std::string_view name;
  std::string_view run_name;
  // Its runs are the cell's repeats. They are split into jobs by `batch`, may keep recordings, and
  // count as progress. The results of other kinds decide what runs next, so they cause a new plan.
  bool makes_repeats = false;
  // Each run pools the cell's `forks` runs of the workload. Otherwise it is a single run.
  bool pools_forks = false;
  // Its first result binds the cell to the machine, JDK and libraries that produced it.
  bool pins_setup = false;
  // The cell's measurements do not depend on it. It needs no reboot, and its failure neither stops
  // the cell nor fails the run.
  bool is_optional = false;
};

constexpr JobKindTraits TraitsOf(JobKind kind) {
  switch (kind) {
    case JobKind::kMeasure:
      return {.name = "measure",
              .run_name = "repeat",
              .makes_repeats = true,
              .pools_forks = true,
              .pins_setup = true};
    case JobKind::kPilot:
      return {.name = "pilot", .run_name = "pilot run"};
    case JobKind::kCount:
      return {.name = "counting", .run_name = "counting run", .is_optional = true};
    case JobKind::kScreen:
      return {.name = "screening", .run_name = "version"};
    case JobKind::kTime:
      return {.name = "timing", .run_name = "timing", .pins_setup = true};
  }
  throw std::logic_error("not a kind of job");
}

// Throws InputError for a number that this version does not know.
inline JobKind JobKindFromNumber(int64_t number) {
  if (number < proto::Job::Kind_MIN || number > proto::Job::Kind_MAX) {
    throw InputError("this hotgrid does not know jobs of kind {}; use one version", number);
  }
  return static_cast<JobKind>(number);
}

inline JobKind KindOf(const proto::Job& job) { return JobKindFromNumber(job.kind()); }

inline void SetKind(proto::Job& job, JobKind kind) {
  job.set_kind(static_cast<proto::Job::Kind>(kind));
}

}  // namespace hotgrid
