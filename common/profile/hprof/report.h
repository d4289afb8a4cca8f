#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "common/archive.h"
#include "common/profile/profile.h"

// The content of HPROF's text report: stack traces, and tables whose rows refer to them.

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
  // The value by which HPROF sorts the table and applies its cutoff: samples, or live bytes.
  uint64_t size = 0;
};

struct Table {
  std::vector<Row> rows = {};
  // The total number of samples. The SITES table has no total.
  std::optional<uint64_t> total = {};
  // The last row's accumulated share is 100%.
  bool adds_up = true;
};

struct Report {
  std::vector<TraceFrame> frames = {};
  // By trace number. Each trace has indexes into `frames`, from the leaf to the root.
  std::unordered_map<uint64_t, std::vector<uint32_t>> traces = {};
  // With HPROF's option thread=y: the number of each trace's thread, and each thread's name.
  std::unordered_map<uint64_t, uint64_t> thread_of_trace = {};
  std::unordered_map<uint64_t, std::string> thread_names = {};
  // The last table of each metric. A JVM can print its tables several times, and they are
  // cumulative.
  std::map<Metric, Table> tables = {};
};

// Throws InputError, naming the line, for a file that is damaged, cut off or without a table.
Report ParseReport(UnpackedFile& file);

}  // namespace hotgrid::hprof
