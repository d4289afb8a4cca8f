#include "common/profile/origins.h"

#include <algorithm>
#include <initializer_list>
#include <set>

#include "common/profile/mocks.h"

namespace hotgrid {
namespace {

bool StartsWithAny(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes,
                             [&](std::string_view prefix) { return text.starts_with(prefix); });
}

bool LoadsOrLinks(const Method& method) {
  return LoadsClass(method) || method.name == "<clinit>" ||
         method.class_name == "sun.launcher.LauncherHelper" ||
         method.class_name == "java.lang.invoke.MethodHandleNatives";
}

bool IsTestFrameworkCode(const Method& method) {
  return StartsWithAny(
      method.class_name,
      {"hotgrid.", "junit.", "org.junit.", "org.opentest4j.", "org.testng.", "org.spockframework.",
       "org.hamcrest.", "org.assertj.", "com.google.common.truth.", "org.apache.maven.surefire.",
       "org.gradle.", "worker.org.gradle.", "org.openjdk.jmh."});
}

std::string_view OutermostClass(std::string_view name) { return name.substr(0, name.find('$')); }

std::set<std::string_view> TestClasses(const Profile& profile) {
  std::set<std::string_view> classes;
  for (std::string_view test : profile.tests) {
    test = test.substr(0, test.find(' '));
    classes.insert(OutermostClass(test.substr(0, test.rfind('.'))));
  }
  return classes;
}

}  // namespace

Origins::Origins(const Profile& profile) {
  const std::set<std::string_view> test_classes = TestClasses(profile);
  std::vector<FrameKind> method_kinds;
  for (const Method& method : profile.methods) {
    const FrameKind kind = KindOf(method);
    const bool is_test =
        kind == FrameKind::kJava && test_classes.contains(OutermostClass(method.class_name));
    method_kinds.push_back(is_test ? FrameKind::kTest : kind);
  }
  for (const Frame& frame : profile.frames) kinds_.push_back(method_kinds[frame.method]);
}

Origins::FrameKind Origins::KindOf(const Method& method) {
  if (!IsNativeCode(method)) {
    if (LoadsOrLinks(method)) return FrameKind::kLoading;
    if (IsMockLibraryCode(method)) return FrameKind::kMock;
    return IsTestFrameworkCode(method) ? FrameKind::kFramework : FrameKind::kJava;
  }
  const std::string& name = method.name;
  // perf cannot name an interpreted method.
  if (name == "Interpreter" || name == "call_stub") return FrameKind::kJava;
  if (StartsWithAny(name, {"CompileBroker::", "Compile::", "Compilation::", "NMethodSweeper::"})) {
    return FrameKind::kCompiler;
  }
  if (StartsWithAny(name, {"GangWorker::", "WorkerThread::", "GCTaskThread::",
                           "ConcurrentGCThread::", "ConcurrentMarkThread::",
                           "ConcurrentG1RefineThread::", "ConcurrentMarkSweepThread::", "VM_G1",
                           "VM_Parallel", "VM_GenCollect", "VM_Serial", "VM_Z", "VM_Shenandoah"})) {
    return FrameKind::kCollector;
  }
  if (StartsWithAny(name, {"thread_native_entry", "java_start"})) return FrameKind::kJvmThread;
  // What async-profiler puts where it cannot walk on.
  return StartsWithAny(name, {"break_", "unknown", "not_walkable", "no_Java_frame"})
             ? FrameKind::kUnwalkable
             : FrameKind::kNative;
}

bool Origins::Has(const Stack& stack, FrameKind kind) const {
  return std::ranges::any_of(stack.frames, [&](uint32_t frame) { return kinds_[frame] == kind; });
}

bool Origins::IsJvmThread(const Stack& stack) const {
  bool is_jvm_thread = false;
  for (const uint32_t frame : stack.frames) {
    const FrameKind kind = kinds_[frame];
    if (kind < FrameKind::kNative) return false;
    is_jvm_thread |= kind == FrameKind::kJvmThread || kind == FrameKind::kCompiler ||
                     kind == FrameKind::kCollector;
  }
  return is_jvm_thread;
}

std::string_view Origins::Describe(const Stack& stack) const {
  if (IsJvmThread(stack)) {
    if (Has(stack, FrameKind::kCompiler)) return "the JIT compiler";
    return Has(stack, FrameKind::kCollector) ? "the garbage collector" : "the JVM's other threads";
  }
  if (Has(stack, FrameKind::kLoading)) return "start-up and class loading";
  for (const uint32_t frame : stack.frames) {
    if (kinds_[frame] == FrameKind::kMock) return "mocks";
    if (kinds_[frame] == FrameKind::kFramework) return "the test framework";
    if (kinds_[frame] == FrameKind::kTest) return "the tests' own code";
  }
  const bool is_cut =
      stack.truncated || Has(stack, FrameKind::kUnwalkable) || !Has(stack, FrameKind::kJava);
  return is_cut ? "stacks that do not show their callers" : "libraries and the JDK";
}

bool LoadsClass(const Method& method) {
  return method.name == "loadClass" && method.class_name.find("ClassLoader") != std::string::npos;
}

Tally ProgramThreadsTally(const Profile& profile) {
  const Origins origins(profile);
  Tally program;
  for (const Stack& stack : profile.stacks) {
    if (!origins.IsJvmThread(stack)) program += stack.tally;
  }
  return program;
}

}  // namespace hotgrid
