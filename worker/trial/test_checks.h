#pragma once

#include <map>
#include <optional>
#include <set>

#include "worker/trial/subject.h"
#include "worker/workload/test_workload.h"

namespace hotgrid {

// Runs the baseline's tests on its own build or a version's, and decides whose fault a failure is.
class TestChecks {
 public:
  struct Test {
    // An index into the build's suites.
    size_t suite = 0;
    TestId id;
    // As in Profile::tests.
    std::string name;
  };
  // Indexes into tests(), in the order in which to run them.
  using Selection = std::vector<uint32_t>;

  // `excuse` is called once with each test that fails on the baseline.
  TestChecks(TestWorkload& baseline, proto::TestList list,
             std::function<void(const std::string&)> excuse);

  const proto::TestList& list() const { return list_; }
  const std::vector<Test>& tests() const { return tests_; }

  // Runs all tests. Null stands for the baseline. Throws BrokenVersion.
  RunCost RunAll(const VersionBuild* version);

  // From now on RunAll leaves out the tests that the baseline has failed, since a version could
  // gain time by failing them sooner.
  void LeaveOutFailingTests();

  // Runs some tests up to the first failure. Throws BrokenVersion.
  void RunUntilFailure(const VersionBuild& version, Selection selection);

 private:
  struct Failure {
    // Of a test or a class. Empty if the JVM failed outside them.
    std::string name;
    // Where to run it again.
    size_t suite = 0;
    std::string root;
    std::string description;
    bool hangs = false;
    // See Journal::passes. Unknown for a class, and for a test that did not get to its end.
    std::optional<int> passes = {};
    // No case of the test fails, but fewer pass than on the baseline.
    bool is_shortfall = false;
  };
  struct Outcome {
    std::vector<Failure> failures = {};
    // No test was kept from running by another.
    bool is_complete = true;
    double seconds = 0;
    double cpu_seconds = 0;
    std::map<std::string, double> test_seconds = {};

    std::map<std::string, int> passes = {};

    bool Repeats(const Failure& failure) const;
  };
  // All runs of one selection on the baseline.
  struct History {
    size_t runs = 0;
    std::map<std::string, size_t> failures = {};
    std::map<std::string, int> fewest_passes = {};

    // Whether a run did as badly.
    bool Has(const Failure& failure) const;
  };

  Outcome Run(const VersionBuild* version, const Selection& selection, bool stops_at_failure);
  void RunJvm(const Suite& suite, size_t index, const std::vector<TestId>& batch,
              bool stops_at_failure, bool is_brief, Outcome& outcome);
  // Whether these tests end before the JVM's optimising compiler would pay off. A run of all tests
  // never counts as brief, so what is timed, and what lets a version pass, has the usual JVM.
  bool IsBrief(const Selection& selection) const;
  void AddShortfalls(const Selection& selection, Outcome& outcome) const;
  Outcome RunBaseline(const Selection& selection);
  bool BaselineNeverHas(const Failure& failure, const Selection& selection, size_t runs);
  // `alone` has the class of the failure.
  bool BaselineVouchesFor(const Failure& failure, const Selection& alone);
  // Throws BrokenVersion for the first failure that the baseline does not have.
  void RequireNoOwnFailure(const VersionBuild& version, const Selection& selection,
                           const Outcome& outcome);
  bool IsOwnFailure(const VersionBuild& version, const Selection& selection,
                    const Failure& failure);
  bool IsExcused(const Failure& failure) const;
  void Excuse(const std::string& name);

  const TestHarness& harness_;
  const Workspace& workspace_ = harness_.workspace;
  proto::TestList list_;
  std::function<void(const std::string&)> excuse_;
  std::vector<Test> tests_;
  Selection all_;
  std::set<std::string> excused_;
  std::map<Selection, History> histories_;
  // Of each test, in the baseline's runs of all tests.
  std::map<std::string, int> fewest_passes_;
  // Of each test, in the baseline's latest run of all tests. Empty if that is not known.
  std::map<std::string, double> seconds_of_test_;
  // The time of the baseline's latest run of all tests, and of all its runs of fewer.
  double seconds_of_whole_run_ = 0;
  double seconds_of_parts_ = 0;
  // How often RunAll has run the baseline.
  size_t rounds_ = 0;
};

}  // namespace hotgrid
