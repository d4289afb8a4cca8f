#pragma once

#include <map>
#include <optional>
#include <string>

#include "common/profile/ranking.h"

namespace hotgrid::analysis {

// The test that causes more than half of some weight.
struct MainTest {
  std::string test;
  double share = 0;
};

// Finds the test, if any, that causes most of a list or of one of its methods. With fewer than 20
// samples there is none, since chance would often give one.
class MainTests {
 public:
  // Adds the samples of one more profile.
  void Add(const Profile& profile, const Attribution& attribution);

  std::optional<MainTest> OfList() const { return MainTestOf(list_); }
  std::optional<MainTest> OfMethod(const std::string& label) const;

 private:
  struct Costs {
    Tally all;
    std::map<std::string, uint64_t> weight_by_test;
  };
  static std::optional<MainTest> MainTestOf(const Costs& costs);

  Costs list_;
  std::map<std::string, Costs> methods_;
};

}  // namespace hotgrid::analysis
