#pragma once

#include <string>
#include <vector>

#include "coordinator/results/comparison.h"
#include "coordinator/results/pair_summary.h"

// The sentences about a pair of cells, for `compare` and the report.

namespace hotgrid {

// Whether the rankings differ. The second adds the figures of the test.
std::string DescribeRankings(const ListChanges& changes);
std::string DescribeRankingTest(const ListChanges& changes);
std::string DescribeTotalChange(const ListChanges& changes);
std::vector<std::string> DescribeCaveats(const Caveats& caveats);

// Whether the second cell is faster. None if the cells have no time or score in common.
std::optional<std::string> DescribeTimeChange(const ScoreComparison& scores);

// A clause on one method.
std::string DescribeMethodChange(const PairSummary::MethodChange& change);

// A clause, for example "the weight of all listed methods fell by 40.0%".
std::string DescribeChange(const PairSummary& pair);

}  // namespace hotgrid
