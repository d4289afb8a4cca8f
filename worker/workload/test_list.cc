#include "worker/workload/test_list.h"

#include <algorithm>
#include <set>

#include "common/error.h"

namespace hotgrid {
namespace {

TestId IdOf(const proto::Test& test) {
  return {test.root().empty() ? test.class_name() : test.root(), test.class_name(), test.method()};
}

}  // namespace

proto::Test MessageOf(const Suite& suite, const TestId& test) {
  proto::Test message;
  message.set_module(suite.module);
  message.set_suite(suite.index);
  message.set_class_name(test.class_name);
  message.set_method(test.method);
  if (test.root != test.class_name) message.set_root(test.root);
  return message;
}

proto::TestList::LeftOut LeftOutOf(const Suite& suite, const TestId& test,
                                   const std::string& reason, bool is_fault) {
  proto::TestList::LeftOut left_out;
  *left_out.mutable_test() = MessageOf(suite, test);
  left_out.set_reason(reason);
  left_out.set_is_fault(is_fault);
  return left_out;
}

std::vector<std::vector<TestId>> TestsBySuite(const proto::TestList& list,
                                              const std::vector<Suite>& suites) {
  const auto place_of = [&](const proto::Test& test) {
    const auto suite = std::ranges::find_if(suites, [&](const Suite& each) {
      return each.module == test.module() && each.index == test.suite();
    });
    if (suite != suites.end()) return suite - suites.begin();
    throw InputError("the build no longer has the suite of the test {}", IdOf(test).Name());
  };
  std::vector<std::vector<TestId>> tests(suites.size());
  for (const proto::Test& test : list.tests()) tests[place_of(test)].push_back(IdOf(test));
  for (const proto::TestList::LeftOut& left_out : list.left_out()) {
    if (!left_out.test().method().empty()) continue;
    const TestId whole_class = IdOf(left_out.test());
    std::erase_if(tests[place_of(left_out.test())],
                  [&](const TestId& test) { return whole_class.Covers(test); });
  }
  if (std::ranges::all_of(tests, &std::vector<TestId>::empty)) {
    throw InputError("no test is left to profile");
  }
  return tests;
}

void KeepOnlyTestsOf(const proto::TestList& baseline, proto::TestList& list) {
  std::set<std::string> kept;
  for (const proto::Test& test : baseline.tests()) kept.insert(test.SerializeAsString());
  const auto is_extra = [&](const proto::Test& test) {
    return !kept.contains(test.SerializeAsString());
  };
  for (const proto::Test& test : list.tests()) {
    if (!is_extra(test)) continue;
    proto::TestList::LeftOut& left_out = *list.add_left_out();
    *left_out.mutable_test() = test;
    left_out.set_reason("the baseline does not run it");
  }
  for (auto* tests : {list.mutable_tests(), list.mutable_failed(), list.mutable_parameterised()}) {
    tests->erase(std::remove_if(tests->begin(), tests->end(), is_extra), tests->end());
  }
}

}  // namespace hotgrid
