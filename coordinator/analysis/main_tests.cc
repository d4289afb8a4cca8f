#include "coordinator/analysis/main_tests.h"

#include <set>

namespace hotgrid::analysis {

void MainTests::Add(const Profile& profile, const Attribution& attribution) {
  ForEachCredit(profile, attribution, [&](const Stack& stack, const std::vector<uint32_t>& frames) {
    std::set<Costs*> credited = {&list_};
    for (const uint32_t frame : frames) credited.insert(&methods_[profile.MethodAt(frame).label]);
    for (Costs* costs : credited) {
      costs->all += stack.tally;
      if (stack.test) costs->weight_by_test[profile.tests[*stack.test]] += stack.tally.weight;
    }
  });
}

std::optional<MainTest> MainTests::OfMethod(const std::string& label) const {
  const auto found = methods_.find(label);
  return found == methods_.end() ? std::nullopt : MainTestOf(found->second);
}

std::optional<MainTest> MainTests::MainTestOf(const Costs& costs) {
  constexpr uint64_t kFewestSamples = 20;
  if (costs.all.samples < kFewestSamples) return std::nullopt;
  for (const auto& [test, weight] : costs.weight_by_test) {
    if (weight <= costs.all.weight / 2) continue;
    return MainTest{test, static_cast<double>(weight) / static_cast<double>(costs.all.weight)};
  }
  return std::nullopt;
}

}  // namespace hotgrid::analysis
