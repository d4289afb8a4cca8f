#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/exit_status.h"
#include "common/profile/slice.h"
#include "coordinator/analysis/settings.h"
#include "coordinator/matrix/versions.h"
#include "coordinator/output/tables/table.h"
#include "coordinator/results/row_kind.h"
#include "proto/recipe.pb.h"

// The commands of `hotgrid`, each in a file of its own. flags/ fills in their options. They
// write results to standard output and all else to the log, and return the exit status.

namespace hotgrid {

struct InitOptions {
  std::string source;
  std::string ref;
  std::string subdir;
  proto::Build::Tool build_tool = proto::Build::TOOL_AUTO;
  // Each may have several, between spaces.
  std::vector<std::string> build_args;
  std::string output;
};
int InitCommand(const InitOptions& options);

struct PlanOptions {
  std::string matrix;
  std::string store;
  Format format = Format::kTable;
};
int PlanCommand(const PlanOptions& options);

struct RunCommandOptions {
  std::string matrix;
  std::string store;
  std::vector<std::string> restart;
  std::vector<std::string> move_from;
  bool no_report = false;
  Format format = Format::kTable;
};
int RunCommand(const RunCommandOptions& options);
// Like RunCommand, but prints the table of the cells' states to `out`.
int RunMatrix(const RunCommandOptions& options, std::ostream& out);

struct JudgeOptions {
  std::string matrix;
  std::string store;
  VersionFlags versions;
  // Names of verdicts.
  std::vector<std::string> fail_on;
  bool restart = false;
  bool no_profile = false;
  bool no_report = false;
  Format format = Format::kTable;
};
int JudgeCommand(const JudgeOptions& options);

struct CancelOptions {
  std::string matrix;
  std::string store;
  // Workers whose jobs end whichever store they belong to.
  std::vector<std::string> evict;
};
int CancelCommand(const CancelOptions& options);

struct WorkersOptions {
  std::string matrix;
  std::string store;
  Format format = Format::kTable;
};
int WorkersCommand(const WorkersOptions& options);

struct CertsOptions {
  std::string folder;
  // Each is NAME=HOST[,HOST...].
  std::vector<std::string> workers;
  int days = 5 * 365;
  Format format = Format::kTable;
};
int CertsCommand(const CertsOptions& options);

struct StatusOptions {
  std::string store;
  Format format = Format::kTable;
};
int StatusCommand(const StatusOptions& options);

struct LogsOptions {
  std::string cell;
  std::string store;
  // 0: every attempt.
  uint32_t attempt = 0;
};
int LogsCommand(const LogsOptions& options);

// The part of a recording to read, as times since its start. An empty one is no limit.
struct TimeFlags {
  std::string from = {};
  std::string to = {};
};

struct TopOptions {
  std::string cell_or_file;
  std::string store;
  std::string metric;
  std::string attribute;
  std::vector<std::string> packages;
  // Show this method's callers, callees, lines and tests in place of the list.
  std::optional<std::string> method;
  // Unset: kRowsForPeople, and all in CSV and JSON.
  std::optional<size_t> limit;
  Format format = Format::kTable;
  std::string event = {};
  Slice slice = {};
  TimeFlags times = {};
  // Unset: a row is a method.
  std::optional<RowKind> by = {};
};
int TopCommand(const TopOptions& options);

struct ImportOptions {
  std::vector<std::string> paths;
  std::optional<std::string> cell;
  std::string attribute;
  std::vector<std::string> packages;
  std::string event;
  std::string store;
  Format format = Format::kTable;
};
int ImportCommand(const ImportOptions& options);

struct StatsOptions {
  // Empty: all.
  std::vector<std::string> projects;
  std::string store;
  double persistence = analysis::kStudyPersistence;
  double precision = analysis::kUsualPrecision;
  // Only kTable has a short form.
  bool all = false;
  Format format = Format::kTable;
};
int StatsCommand(const StatsOptions& options);

struct ScoresOptions {
  // Empty: all.
  std::vector<std::string> cells;
  std::string store;
  Format format = Format::kTable;
};
int ScoresCommand(const ScoresOptions& options);

struct CalibrateOptions {
  // Each is MAJOR or NAME=HOME. Empty: the default JDK.
  std::vector<std::string> jdks;
  // Empty: all that work here.
  std::vector<std::string> profilers;
  // Empty: all.
  std::vector<std::string> workloads;
  uint32_t repeats = 5;
  bool no_run = false;
  std::string store;
  Format format = Format::kTable;
};
int CalibrateCommand(const CalibrateOptions& options);

struct ExportOptions {
  std::string cell;
  enum class Form { kGin, kCollapsed, kPprof };
  Form as = Form::kGin;
  std::string store;
  std::string output;
  Format format = Format::kTable;
  Slice slice = {};
};
int ExportCommand(const ExportOptions& options);

}  // namespace hotgrid
