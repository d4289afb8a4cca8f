#pragma once

#include <vector>

#include "proto/job.pb.h"

namespace hotgrid {

// The cost that a run's scores stand for: the one that the rule names, or its reciprocal if a
// higher one is better. Throws InputError if no one score has that name, if its unit does not tell
// which way is better, or if it is not above zero.
double CostOfScores(const std::vector<proto::Score>& scores, const proto::Rule::Cost& cost);

}  // namespace hotgrid
