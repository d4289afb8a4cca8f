#pragma once

#include <functional>
#include <string>
#include <vector>

#include "coordinator/analysis/consistency.h"
#include "coordinator/analysis/figure.h"
#include "coordinator/analysis/sets.h"
#include "coordinator/analysis/summary.h"
#include "coordinator/output/tables/table.h"
#include "coordinator/output/tables/words.h"
#include "coordinator/results/direction.h"

// Turns figures into the values of a table.

namespace hotgrid {

Value ValueOf(const analysis::Figure& figure);
Value CountOf(const analysis::Maybe<uint64_t>& count);

// For people, for example "0.81 to 0.87".
Value RangeOf(const analysis::Maybe<analysis::Interval>& interval, const ShowNumber& show);

// The interval of a median overlap. It starts with "approx." if there are few repeats.
Value OverlapRange(const analysis::OverlapSummary& overlap, size_t repeats);

// As in "from a seeded sample of 20000 of the 1999000 pairs of repeats". Empty if all were
// compared.
std::string SampleNote(analysis::PairCount pairs);
// Adds a note to the table that says this of `subject`, if its pairs are a sample.
void NoteSample(std::string_view subject, analysis::PairCount pairs, Table& table);

// As in "from a seeded sample of 200 redrawn repeats, not 2000". Empty if none was left out.
std::string RedrawnNote(const analysis::Consistency& cell);

// These two append the overlaps of a cell or a pair to the columns or values that name it.
std::vector<Column> WithOverlapColumns(std::vector<Column> columns);
template <typename Sets>
std::vector<Value> WithOverlaps(std::vector<Value> row, const Sets& sets, size_t repeats) {
  const auto& all = sets[static_cast<size_t>(analysis::MethodSet::kUnion)];
  for (const auto& set : sets) {
    row.insert(row.end(), {ValueOf(set.wrbo.median), ValueOf(set.wrbo.iqr)});
    if (&set == &all) row.push_back(OverlapRange(all.wrbo, repeats));
  }
  row.push_back(ValueOf(all.tie_aware.median));
  return row;
}

// Removes each column in which `matches` is true of every value. A table without rows keeps its
// columns.
void DropColumnsWhereAll(Table& table, const std::function<bool(const Value&)>& matches);

// Removes the columns in which every value is blank or undefined.
void DropEmptyColumns(Table& table);

// Formats for Column::show.
std::string Whole(double number);
std::string TwoDecimals(double number);
std::string ThreeDecimals(double number);
// At least three significant digits, and no exponent.
std::string ThreeDigits(double number);
std::string PValue(double p);

Value YesOrNo(const analysis::Maybe<bool>& answer);
// "untested", "within noise", or one of the two given words.
std::string WordFor(Direction direction, const char* up, const char* down);

}  // namespace hotgrid
