#include "worker/workload/batches.h"

#include <map>
#include <set>

namespace hotgrid {

std::vector<std::vector<TestId>> SplitIntoBatches(const std::vector<TestId>& tests,
                                                  const Suite& suite,
                                                  const proto::Workload& settings,
                                                  const proto::TestList& list) {
  const std::set<std::string> inseparable(list.inseparable_roots().begin(),
                                          list.inseparable_roots().end());
  std::map<std::string, size_t> root_numbers;
  // Tests share a JVM if this is the same for them.
  const auto key_of = [&](const TestId& test) -> TestId {
    const proto::Workload::Isolation isolation = settings.isolation();
    if (list.has_jvm_per_class() && suite.classes_per_jvm > 0) {
      const size_t number = root_numbers.try_emplace(test.root, root_numbers.size()).first->second;
      return {std::to_string(number / suite.classes_per_jvm)};
    }
    if (isolation != proto::Workload::ISOLATION_CLASS &&
        isolation != proto::Workload::ISOLATION_METHOD) {
      return {};
    }
    if (inseparable.contains(test.root)) return TestId::OfClass(test.root);
    if (isolation == proto::Workload::ISOLATION_METHOD) return test;
    return {test.root, test.class_name.substr(0, test.class_name.find('$'))};
  };

  std::vector<std::vector<TestId>> batches;
  std::map<TestId, size_t> places;
  for (const TestId& test : tests) {
    const auto [place, is_new] = places.try_emplace(key_of(test), batches.size());
    if (is_new) batches.emplace_back();
    batches[place->second].push_back(test);
  }
  return batches;
}

}  // namespace hotgrid
