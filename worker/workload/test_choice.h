#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "proto/recipe.pb.h"
#include "worker/project/suite/journal.h"

namespace hotgrid {

// The matrix's choice among the tests of a build.
class TestChoice {
 public:
  explicit TestChoice(const proto::Workload& settings) : settings_(settings) {}

  // Returns nothing if the test is chosen. `journal` is the one that has the test.
  std::optional<std::string> WhyLeftOut(const TestId& test, const Journal& journal);
  // For a class whose tests are not known yet. Returns nothing if some may be chosen.
  std::optional<std::string> WhyAllAreLeftOut(const std::string& class_name);

  // One for each glob that has matched no test so far.
  std::vector<std::string> Warnings() const;

 private:
  using Globs = google::protobuf::RepeatedPtrField<std::string>;

  bool MatchesAny(const Globs& globs, const std::vector<std::string>& names);

  const proto::Workload& settings_;
  std::set<std::string> used_globs_;
};

}  // namespace hotgrid
