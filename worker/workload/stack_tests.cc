#include "worker/workload/stack_tests.h"

#include <algorithm>
#include <ranges>

#include "common/profile/class_library.h"
#include "common/text.h"

namespace hotgrid {
namespace {

// A framework calls a test's method through one of these.
bool IsReflection(const Method& method) {
  const std::string& name = method.class_name;
  return name.starts_with("sun.reflect.") || name.starts_with("jdk.internal.reflect.") ||
         name.starts_with("java.lang.invoke.") || name == "java.lang.reflect.Method";
}

// The tests that have one method name, by their indexes in the profile.
struct TestsWithMethodName {
  // By the class that declares the method.
  std::map<std::string, uint32_t> declared;
  std::set<uint32_t> inherited;
};

// Computed once for each method, since a method has many frames.
struct FrameMethodInfo {
  const TestsWithMethodName* tests = nullptr;
  bool is_reflection = false;
};

std::optional<uint32_t> TestOf(const Stack& stack, const Profile& profile,
                               const std::vector<FrameMethodInfo>& of_methods) {
  bool called_by_reflection = false;
  for (const uint32_t frame : std::views::reverse(stack.frames)) {
    const FrameMethodInfo& method = of_methods[profile.frames[frame].method];
    if (method.tests != nullptr) {
      const auto& [declared, inherited] = *method.tests;
      const auto own = declared.find(profile.MethodAt(frame).class_name);
      if (own != declared.end()) {
        return inherited.empty() ? std::optional(own->second) : std::nullopt;
      }
      if (called_by_reflection && !method.is_reflection && !inherited.empty()) {
        return inherited.size() == 1 && !stack.test ? std::optional(*inherited.begin())
                                                    : std::nullopt;
      }
    }
    called_by_reflection = method.is_reflection;
  }
  return std::nullopt;
}

}  // namespace

void AssignAllStacksTo(const std::string& test_name, Profile& profile) {
  profile.tests = {ValidUtf8(test_name)};
  for (Stack& stack : profile.stacks) stack.test = 0;
}

TestFrames::TestFrames(const Suite& suite, const std::vector<TestId>& tests)
    : name_suffix_(suite.NameSuffix()) {
  ClassLibrary library(suite.Libraries());
  std::set<std::string> classes;
  for (const TestId& test : tests) classes.insert(test.class_name);
  library.Load(classes);
  for (const TestId& test : tests) {
    const std::vector<ClassFile>& files = library.Definitions(test.class_name);
    // An inherited nested class has no file under the name that it runs with.
    const bool declared =
        !files.empty() && std::ranges::any_of(files[0].methods, [&](const auto& method) {
          return method.name == test.method && !method.is_bridge;
        });
    if (!declared) inherited_.insert(test);
  }
}

void TestFrames::AssignTests(const std::set<TestId>& ran, Profile& profile) const {
  std::map<std::string, uint32_t> indexes;
  for (const std::string& marked : profile.tests) indexes.emplace(marked, indexes.size());
  std::map<std::string, TestsWithMethodName> by_method;
  for (const TestId& test : ran) {
    const auto [entry, is_new] =
        indexes.try_emplace(ValidUtf8(test.Name() + name_suffix_), profile.tests.size());
    if (is_new) profile.tests.push_back(entry->first);
    if (inherited_.contains(test)) {
      by_method[test.method].inherited.insert(entry->second);
    } else {
      by_method[test.method].declared[test.class_name] = entry->second;
    }
  }
  std::vector<FrameMethodInfo> of_methods;
  for (const Method& method : profile.methods) {
    const auto found = by_method.find(method.name);
    of_methods.push_back(
        {found == by_method.end() ? nullptr : &found->second, IsReflection(method)});
  }
  for (Stack& stack : profile.stacks) {
    if (stack.test && stack.truncated) continue;
    if (const auto test = TestOf(stack, profile, of_methods)) stack.test = test;
  }
}

}  // namespace hotgrid
