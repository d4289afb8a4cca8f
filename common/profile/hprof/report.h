#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "common/archive.h"
#include "common/profile/profile.h"

// HPROF's text as it is written: traces, and tables whose rows refer to them.

namespace hotgrid::hprof {

struct TraceFrame {
  std::string class_name;
  std::string method;
  // 0 where unknown.
  uint32_t line = 0;
};

struct Row {
  uint64_t trace = 0;
  // Samples, or allocated objects and bytes.
  Tally tally = {};
  // What HPROF orders and cuts the table by: samples, or live bytes.
  uint64_t size = 0;
};

struct Table {
  std::vector<Row> rows = {};
  // The samples that HPROF took. The table of sites does not say.
  std::optional<uint64_t> total = {};
  // The last row's accumulated share is 100%.
  bool adds_up = true;
};

struct Report {
  std::vector<TraceFrame> frames = {};
  // By number. Into `frames`, from the leaf to the root.
  std::unordered_map<uint64_t, std::vector<uint32_t>> traces = {};
  // A JVM can be asked for its tables at any time, and the last includes those before it.
  std::map<Metric, Table> tables = {};
};

// Throws InputError, naming the line, for a file that is damaged, cut off or without a table.
Report ParseReport(UnpackedFile& file);

}  // namespace hotgrid::hprof
