#pragma once

#include <vector>

#include "proto/job.pb.h"
#include "worker/project/suite/suite.h"

// Converts between a suite's tests and the messages in which a cell stores them.

namespace hotgrid {

proto::Test MessageOf(const Suite& suite, const TestId& test);

proto::TestList::LeftOut LeftOutOf(const Suite& suite, const TestId& test,
                                   const std::string& reason, bool is_fault);

// The tests to run, with one list for each of `suites`. Throws InputError if a test belongs to no
// suite, or if no test is left.
std::vector<std::vector<TestId>> TestsBySuite(const proto::TestList& list,
                                              const std::vector<Suite>& suites);

// Leaves out the tests of a version's list that its baseline does not run.
void KeepOnlyTestsOf(const proto::TestList& baseline, proto::TestList& list);

}  // namespace hotgrid
