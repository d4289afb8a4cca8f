#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/process.h"
#include "common/profile/profile.h"
#include "proto/job.pb.h"
#include "tests/support/environment.h"

namespace hotgrid {

// A row of CSV, by the names of its columns.
using CsvRow = std::map<std::string, std::string>;
std::vector<CsvRow> RowsOfCsv(const std::string& text);

// How a made-up cell was measured.
struct Circumstances {
  std::string machine = "lab1";
  std::string commit = "c0ffee";
  uint32_t forks = 1;
  proto::Workload::Isolation isolation = proto::Workload::ISOLATION_SUITE;
  // What else the first repeats have.
  std::vector<proto::Repeat> details = {};
  // The project of which the cell's is a version.
  std::string baseline = {};
};

// Runs the real `hotgrid` in an empty folder.
class Workspace : public ::testing::Test {
 protected:
  Captured Hotgrid(std::vector<std::string> args) const;
  // These fail the test unless the command ends with status 0, or for the last with status 2.
  std::string Output(const std::vector<std::string>& args) const;
  std::vector<CsvRow> Csv(std::vector<std::string> args) const;
  std::string Refusal(const std::vector<std::string>& args) const;

  fs::path Path(const std::string& relative) const { return folder_.path() / relative; }
  fs::path StorePath() const { return Path("results/imported.db"); }

  // Writes a Gin file for each repeat, in which method "a.B.m<i>()" has counts[i] samples.
  void WriteGinFolder(const std::string& folder,
                      const std::vector<std::vector<uint64_t>>& repeats) const;
  // Puts a cell into the store as one job would, with ever longer pauses between its repeats.
  void AddMeasuredCell(const std::string& name, const std::vector<Profile>& repeats,
                       const Circumstances& circumstances = {}) const;

 private:
  TemporaryFolder folder_;
};

// The value of the only row of `stats` or `compare` that has all of `key`.
std::string ValueWhere(const std::vector<CsvRow>& rows, const CsvRow& key);

}  // namespace hotgrid
