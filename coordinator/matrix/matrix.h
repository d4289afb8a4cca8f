#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/duration.h"
#include "common/files.h"
#include "common/profile/ranking.h"
#include "coordinator/matrix/fleet.h"
#include "coordinator/matrix/yaml.h"
#include "coordinator/model/cell_name.h"
#include "proto/job.pb.h"

namespace hotgrid {

struct Project {
  std::string name;
  // The git URL or the folder, as written in the matrix.
  std::string source;
  // Empty if the source is a git URL.
  fs::path folder = {};
  // If empty, a folder is used as it is, and a URL at its default branch.
  std::string ref = {};
  // Paths within `folder` that a job gets although git ignores them. An empty one is all of it.
  std::vector<fs::path> include_ignored = {};
  // Complete except for the source's version, which needs access to git or to the folder.
  proto::Project recipe = {};
  std::optional<Place> build_jdk_place = {};
  std::vector<std::string> packages = {};
  // If empty, any worker may run the project.
  std::string worker = {};
  bool counts_calls = false;
  // Absent: only JMH's own warm-up is left out.
  std::optional<Duration> warmup = {};
  Place place = {};

  // The index of its baseline in the matrix's projects: its own, unless it is a version.
  size_t baseline = 0;
  // The rest is for a version, whose `name` is BASELINE@VERSION.
  std::string version = {};
  std::vector<fs::path> patch_files = {};
  // Its `ref` is resolved anew in each run, and not pinned.
  bool follows_ref = false;

  bool is_version() const { return !version.empty(); }
};

struct NamedProfiler {
  std::string name;
  std::string type;
  // If absent, the default for the type and the metric applies.
  std::optional<std::chrono::microseconds> interval = {};
  uint32_t depth = 0;
  Credit credit = Credit::kProject;
  std::string library = {};
  Place place = {};
};

struct NamedJdk {
  std::string name;
  proto::JdkRequest request;
  Place place;
};

struct NamedJvm {
  std::string name;
  std::vector<std::string> options = {};
  Place place = {};
};

// One combination of the axes. The numbers are indexes into the matrix's lists.
struct Cell {
  CellName name;
  size_t project = 0;
  size_t profiler = 0;
  size_t jdk = 0;
  Metric metric = Metric::kCpu;
  size_t jvm = 0;
};

// A valid matrix file, with its defaults filled in. docs/matrix.md describes each key.
struct Matrix {
  fs::path file;
  std::string text;

  std::string name;
  // Versions come after all baselines.
  std::vector<Project> projects;
  std::vector<NamedProfiler> profilers;
  std::vector<NamedJdk> jdks;
  std::vector<NamedJvm> jvms;
  // The cells that are not excluded, in the order in which they run.
  std::vector<Cell> cells;

  bool as_gin = false;
  uint32_t repeats = 0;
  // Absent for `forks: auto`.
  std::optional<uint32_t> forks;
  // Repeats for each job. If absent, one job runs all repeats of a cell, and takes turns with
  // others.
  std::optional<uint32_t> batch;
  uint32_t retries = 0;
  proto::Timeouts timeouts;
  // How long `run` waits for a worker that does not answer.
  Duration away_timeout{};
  bool keep_recordings = false;
  FleetSettings fleet;
  proto::Rule rule;
  // Of `judge.by`, if it is there.
  Place measure_place;
};

// Both throw InputError with the file, line and column of the first error.
Matrix LoadMatrix(const fs::path& file);
Matrix ParseMatrix(std::string text, const fs::path& file);

// Adds the versions as projects, each with a cell for every cell of its baseline. Throws
// InputError.
void AddVersions(Matrix& matrix, std::vector<Project> versions);

// The same for cells that always share a worker, and in Slurm a node.
std::string PlacementKeyOf(const Matrix& matrix, const Cell& cell);
// The same for cells that take turns: those that are known to share a machine.
std::string TurnsOf(const Matrix& matrix, const Cell& cell);

// Returns everything that decides what the cell measures. Its digest is the cell's fingerprint.
// `source` is the project's source, with the version filled in.
proto::Recipe RecipeOf(const Matrix& matrix, const Cell& cell, const proto::Source& source);
proto::Profiler ProfilerSettingsOf(const Matrix& matrix, const Cell& cell);
Attribution AttributionOf(const Matrix& matrix, const Cell& cell);

}  // namespace hotgrid
