#pragma once

#include <vector>

#include "proto/job.pb.h"
#include "worker/project/suite/suite.h"

namespace hotgrid {

// Groups a suite's tests into one batch for each JVM, as the settings and the cell's list say. The
// batches are in the order of their first tests.
std::vector<std::vector<TestId>> SplitIntoBatches(const std::vector<TestId>& tests,
                                                  const Suite& suite,
                                                  const proto::Workload& settings,
                                                  const proto::TestList& list);

}  // namespace hotgrid
