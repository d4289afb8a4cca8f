#pragma once

#include <string>

#include "coordinator/analysis/figure.h"
#include "coordinator/analysis/summary.h"
#include "coordinator/cli/table.h"

// The analysis's figures as values of a table.

namespace hotgrid {

Value ValueOf(const analysis::Figure& figure);

// For people, as in "0.81 to 0.87".
Value RangeOf(const analysis::Maybe<analysis::Interval>& interval, std::string (*show)(double));

// The interval of a median overlap, marked where so few repeats make it approximate.
Value OverlapRange(const analysis::OverlapSummary& overlap, size_t repeats);

// Ways to show a number.
std::string Whole(double number);
std::string TwoDecimals(double number);
std::string ThreeDecimals(double number);
std::string PValue(double p);

}  // namespace hotgrid
