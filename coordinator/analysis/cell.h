#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "common/profile/ranking.h"
#include "coordinator/analysis/bias.h"
#include "coordinator/analysis/test_outcomes.h"
#include "coordinator/model/kinds.h"

// What the statistics are computed from.

namespace hotgrid::analysis {

// Gives each distinct name an id, from 0, in the order in which they are added.
class Names {
 public:
  uint32_t Add(const std::string& name);
  std::optional<uint32_t> Find(const std::string& name) const;

  const std::string& operator[](uint32_t id) const { return names_[id]; }
  uint32_t size() const { return static_cast<uint32_t>(names_.size()); }

 private:
  std::vector<std::string> names_;
  std::unordered_map<std::string, uint32_t> ids_;
};

// A line of a repeat's list.
struct Entry {
  // An index into Cell::methods.
  uint32_t method = 0;
  Tally tally = {};
  // Indexes into Cell::tests, without duplicates.
  std::vector<uint32_t> tests = {};
};

struct Repeat {
  int number = 0;
  // How many of the cell's repeats ran before it.
  int run_order = 0;
  // The denominator of its shares.
  Tally total = {};
  // Hottest first, each method once.
  std::vector<Entry> entries = {};
};

// How a cell was measured. An imported cell has none of it.
struct Provenance {
  // Identifies the machine. Two machines may have the same name.
  std::string machine_id = {};
  std::string machine_name = {};
  // The commit, or the digest of a folder's snapshot.
  std::string commit = {};
  std::string isolation = {};
  int forks = 1;
  // When each repeat started, as text that sorts by time.
  std::vector<std::string> starts = {};
  // Something was seen to disturb a repeat.
  bool was_disturbed = false;
};

struct Cell {
  // As in "shop/jfr/17/cpu".
  std::string name;
  CellKind kind = CellKind::kImported;
  Metric metric = Metric::kCpu;
  // The unit of the weights.
  std::string unit = "samples";
  // A sample counts for every method on its stack, so a list's shares add up to more than 1.
  bool inclusive = false;
  // Present if the cell is measured and has a repeat.
  std::optional<Provenance> provenance = {};
  // The share of its weight that was spent loading classes, if its stacks show that.
  std::optional<double> class_loading = {};
  // Identifies the profiler and all its settings. For an imported cell, it is the profiler's name.
  std::string weighed_by = {};
  Bias bias = {};
  TestOutcomes outcomes = {};

  // Every method here is in some repeat.
  Names methods = {};
  Names tests = {};
  std::vector<Repeat> repeats = {};

  // Appends a repeat, with the next number and the next place in the run order.
  void AddRepeat(const Ranking& ranking);

  // The sum over all repeats.
  Tally Total() const;
  double SamplesPerRepeat() const;
  // The number of runs of the workload in one repeat, and in all repeats.
  int Forks() const { return provenance ? provenance->forks : 1; }
  double Runs() const { return static_cast<double>(repeats.size()) * Forks(); }
};

// With fewer samples in a repeat, repeats can agree by chance, or because they list only one
// method.
inline constexpr double kFewestSamplesToRank = 50;

// Maps each id of `other` to the id of the same name in `own`. Names that `own` lacks get new ids,
// from own.size() on.
std::vector<uint32_t> MapIds(const Names& other, const Names& own);

}  // namespace hotgrid::analysis
