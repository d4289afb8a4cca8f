#pragma once

#include <string>
#include <vector>

#include "coordinator/output/tables/table.h"
#include "coordinator/results/judgements.h"

// The verdicts on versions in words, for `judge` and the report.

namespace hotgrid {

// A sentence, as in "hoist is 12% faster (10 to 14%), and passes all 1,231 tests."
std::string DescribeVerdict(const JudgedVersion& version);

// Sentences on the tests that run the changed code, and on the methods whose cost or calls changed.
std::vector<std::string> ExplainVerdict(const JudgedVersion& version);

// As in "Of 20 versions, 2 are faster and 18 are broken."
std::string CountVerdicts(const std::vector<JudgedVersion>& versions);

// The columns of the view `judgements`.
Table JudgementTable(const std::vector<JudgedVersion>& versions);

// What a ratio is of, and how sure its interval is.
std::string LegendOfRatios(const proto::Rule& rule);

}  // namespace hotgrid
