#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/profile/codec.h"
#include "tests/support/environment.h"
#include "worker/workload/workload.h"

namespace hotgrid::testing {

// A copy of a fixture, on a path with a space and a comma, and a job for it. The job profiles CPU
// time with JFR on JDK 17 until a test says otherwise.
class Project {
 public:
  explicit Project(const std::string& fixture);
  // Prints the log if the test has failed.
  ~Project();

  proto::Job& job() { return job_; }
  proto::Build& build() { return *job_.mutable_recipe()->mutable_project()->mutable_build(); }
  proto::Workload& workload() {
    return *job_.mutable_recipe()->mutable_project()->mutable_workload();
  }
  const fs::path& checkout() const { return checkout_; }

  void UseHprof();
  // Removes the fixture's pom.xml, and puts Gradle on PATH.
  void UseGradle(const std::string& tool = "gradle");
  void SetVariable(const std::string& name, const std::string& value);

  Workload& Build();

  const std::vector<std::string>& warnings() const { return warnings_; }

  // The tests that were reported as slow, with "" for the end of one.
  const std::vector<std::string>& slow_tests() const { return slow_tests_; }

  fs::path subdir;
  int jdk = 17;
  // 0: the same.
  int build_jdk = 0;

 private:
  TemporaryFolder folder_;
  fs::path checkout_;
  proto::Job job_;
  std::vector<std::string> warnings_;
  std::vector<std::string> slow_tests_;
  std::optional<Shell> shell_;
  std::optional<Workspace> workspace_;
  std::unique_ptr<Workload> workload_;
};

template <typename Tests>
std::vector<std::string> Names(const Tests& tests) {
  std::vector<std::string> names;
  for (const proto::Test& test : tests) names.push_back(NameOf(test));
  return names;
}

// The reasons, by name.
std::map<std::string, std::string> LeftOut(const proto::TestList& list);

// The tests of the stacks that have the project's method with this label. "" stands for none.
std::set<std::string> TestsThatCalled(const std::string& label, const Profile& profile);

}  // namespace hotgrid::testing
