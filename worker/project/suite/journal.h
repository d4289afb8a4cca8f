#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/profile/reader.h"
#include "worker/project/java/records.h"
#include "worker/project/suite/test_id.h"

namespace hotgrid {

// What one JVM did with its tests, up to the last record that it wrote. These are the records, in
// which TEST is the three fields of a TestId:
//
//   enter ROOT, leave           around the work on a class
//   found TEST parameterised?   the build has this test
//   alias TEST NAME             a glob may also choose the test by this name
//   unlisted ROOT               the class has tests that are known only once it runs
//   start TEST, end             around a test, with a further start for each invocation
//   failed TEST
//   aborted TEST                an assumption did not hold
//   skipped TEST REASON         also cancels a start of the same test just before it
//   needs TEST NAME             the test NAME was not requested, but TEST depends on it
//   broken ROOT CAUSE           a failure outside any test
//   exit TEST                   a thread that this test or class left running ends the JVM
//   mark NANOSECONDS NAME       a TestMark
//   parallel                    the build runs tests in parallel, which hotgrid turned off
//   overlap                     two tests still ran at the same time
//   done                        the JVM did all that was requested
struct Journal {
  // Every test that is mentioned, in order.
  std::vector<TestId> tests;
  std::set<TestId> parameterised;
  std::map<TestId, std::string> aliases;
  // Each is also in `tests`, as a whole class.
  std::set<std::string> unlisted_roots;
  std::set<TestId> started;
  std::set<TestId> failed;
  // Of each test that is mentioned: its starts, less those that failed or were aborted.
  std::map<TestId, int> passes;
  // With the reason for each.
  std::map<TestId, std::string> skipped;
  // From the name of a test that was not requested, to a test that depends on it.
  std::map<std::string, TestId> needed_by;
  // From a root to the cause of its failure. The root is empty if the framework itself failed.
  std::map<std::string, std::string> broken;
  // The test, or else the class, that was running when the journal ended. Unset if it is done.
  std::optional<TestId> running;
  // The test, or the class, that left the thread running which ended the JVM.
  std::optional<TestId> starter_of_exiting_thread;
  std::vector<TestMark> marks;
  bool parallel = false;
  bool overlap = false;
  bool done = false;
};

// Throws Error for a damaged record.
Journal ParseJournal(const std::vector<Record>& records);

}  // namespace hotgrid
