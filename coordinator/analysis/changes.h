#pragma once

#include <string>
#include <vector>

#include "coordinator/analysis/cell.h"
#include "coordinator/analysis/figure.h"
#include "coordinator/analysis/student.h"

// Which methods rose or fell from one cell to another, and whether by more than noise.

namespace hotgrid::analysis {

// Why the two cells' weights cannot be compared as costs. Empty if they can.
std::string WhyCostsDiffer(const Cell& a, const Cell& b);

// The change between two cells in a figure that each repeat has.
struct Shift {
  // Means over the repeats.
  double before = 0;
  double after = 0;
  Maybe<WelchTest> test = {};
  // The test's p-value, raised to what sampling noise alone would give, and with Holm's correction
  // if several methods are tested.
  Figure corrected_p = {};

  double change() const { return after - before; }
  bool beyond_noise() const { return corrected_p && *corrected_p <= kSignificance; }
};

struct MethodChange {
  std::string method;
  // If one method's share falls, all other shares rise.
  Shift share;
  // The weight in one run of the workload. It has no test if WhyCostsDiffer gives a reason.
  Shift weight;
};

// Every method of either cell, the largest change of share first. Ties go by name.
Maybe<std::vector<MethodChange>> MethodChanges(const Cell& before, const Cell& after);

// The change in the total weight of one run of the workload.
Shift ChangeOfTotal(const Cell& before, const Cell& after);

// A part of a cell's stacks, such as a frame of a flame graph.
struct PartOfCell {
  // Its weight in one run, or its share, in each repeat or group of repeats.
  std::vector<double> values;
  // What a weight of 1 adds to the mean of the values.
  double scale = 1;
};

// For each pair of parts, whether it changed by more than noise, with Holm's correction for their
// number. If a cell has only one repeat, the only noise that is known is that of sampling.
std::vector<bool> ChangesBeyondNoise(const Cell& before, const Cell& after,
                                     const std::vector<std::pair<PartOfCell, PartOfCell>>& parts);

// Whether both cells have the same hot methods in the same order, apart from methods with close
// shares. Their colder methods may still differ by more than noise.
bool HotMethodsAgree(const Cell& a, const Cell& b);

}  // namespace hotgrid::analysis
