#pragma once

#include <string>
#include <vector>

#include "coordinator/cli/table.h"

// The commands of `hotgrid`, each in a file of its own. main.cc fills in their options. They
// write results to standard output and all else to the log, and return the exit status.

namespace hotgrid {

inline constexpr int kExitDone = 0;
inline constexpr int kExitFailed = 1;
inline constexpr int kExitBadInput = 2;
inline constexpr int kExitInterrupted = 130;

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

struct TopOptions {
  std::string cell_or_file;
  std::string store;
  std::string metric;
  std::string attribute;
  std::vector<std::string> packages;
  // 0: 20 rows in a table, and all in CSV and JSON.
  size_t limit = 0;
  Format format = Format::kTable;
};
int TopCommand(const TopOptions& options);

}  // namespace hotgrid
