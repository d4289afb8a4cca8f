#pragma once

#include "common/files.h"
#include "coordinator/cli/commands.h"

// The commands that write HTML.

namespace hotgrid {

struct ReportOptions {
  std::string store;
  // Empty: beside the store.
  std::string output;
  std::string figures;
  double persistence = analysis::kStudyPersistence;
  double precision = analysis::kUsualPrecision;
};
int ReportCommand(const ReportOptions& options);

struct FlameOptions {
  std::string cell_or_file;
  // The second cell or file of a differential graph.
  std::string against;
  std::string store;
  std::string output;
  std::string metric;
  std::string event;
  std::vector<std::string> packages;
  Slice slice;
  TimeFlags times;
};
int FlameCommand(const FlameOptions& options);

// Throws InputError if the file exists and is neither empty nor HTML, so that a typo cannot destroy
// a store or a recording.
void CheckHtmlOutput(const fs::path& file);
// Writes the file atomically, and creates its folder.
void WriteHtml(const fs::path& file, std::string_view html);

}  // namespace hotgrid
