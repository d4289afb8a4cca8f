#include "worker/workload/runner/runner.h"

#include <algorithm>
#include <array>

#include "common/text.h"
#include "worker/project/java/RecordList.java.h"
#include "worker/project/java/Records.java.h"
#include "worker/project/java/javac.h"
#include "worker/workload/runner/Categories.java.h"
#include "worker/workload/runner/ClockMarker.java.h"
#include "worker/workload/runner/CountingMarker.java.h"
#include "worker/workload/runner/Framework.java.h"
#include "worker/workload/runner/JfrMarker.java.h"
#include "worker/workload/runner/Journal.java.h"
#include "worker/workload/runner/Junit3.java.h"
#include "worker/workload/runner/Junit4.java.h"
#include "worker/workload/runner/JunitPlatform.java.h"
#include "worker/workload/runner/LeftThreads.java.h"
#include "worker/workload/runner/Main.java.h"
#include "worker/workload/runner/Marker.java.h"
#include "worker/workload/runner/OpenInput.java.h"
#include "worker/workload/runner/Plan.java.h"
#include "worker/workload/runner/TestId.java.h"
#include "worker/workload/runner/TestNg.java.h"
#include "worker/workload/runner/TestTree.java.h"

namespace hotgrid {
namespace {

constexpr auto kSources = std::to_array<JavaSource>({
    {"Categories", embedded::kCategoriesJava},
    {"ClockMarker", embedded::kClockMarkerJava},
    {"CountingMarker", embedded::kCountingMarkerJava},
    {"Framework", embedded::kFrameworkJava},
    {"JfrMarker", embedded::kJfrMarkerJava},
    {"Journal", embedded::kJournalJava},
    {"Junit3", embedded::kJunit3Java},
    {"Junit4", embedded::kJunit4Java},
    {"JunitPlatform", embedded::kJunitPlatformJava},
    {"LeftThreads", embedded::kLeftThreadsJava},
    {"Main", embedded::kMainJava},
    {"Marker", embedded::kMarkerJava},
    {"OpenInput", embedded::kOpenInputJava},
    {"Plan", embedded::kPlanJava},
    {"RecordList", embedded::kRecordListJava},
    {"Records", embedded::kRecordsJava},
    {"TestId", embedded::kTestIdJava},
    {"TestNg", embedded::kTestNgJava},
    {"TestTree", embedded::kTestTreeJava},
});

// The same for two suites only if one compiled runner suits both.
std::string FrameworkVersion(const Suite& suite, const std::vector<fs::path>& libraries) {
  std::vector<fs::path> jars;
  for (const fs::path& library : libraries) {
    const std::string name = library.filename();
    if (name.starts_with("junit") || name.starts_with("testng")) jars.push_back(library);
  }
  return suite.framework + ":" + JoinPaths(jars.empty() ? libraries : jars);
}

std::string MarkerFor(TestMarkKind marks, const proto::Jdk& jdk) {
  switch (marks) {
    case TestMarkKind::kFlightRecorder:
      // Oracle's JFR for JDK 8 has no jdk.jfr.
      return jdk.major() > 8 || !jdk.commercial_features() ? "JfrMarker" : "";
    case TestMarkKind::kClock:
      return "ClockMarker";
    case TestMarkKind::kNone:
      break;
  }
  return "";
}

std::vector<Record> PlanOf(const Launch& launch, const std::string& marker) {
  const Suite& suite = launch.suite;
  std::vector<Record> plan = suite.settings;
  plan.push_back({"framework", "hotgrid." + suite.framework});
  if (launch.counts_calls) plan.push_back({"mark", "hotgrid.CountingMarker", suite.NameSuffix()});
  if (launch.mark_tests) plan.push_back({"mark", "hotgrid." + marker, suite.NameSuffix()});
  if (launch.stops_at_failure) plan.push_back({"failure", "stop"});
  for (const std::string& candidate : suite.candidates) {
    if (std::ranges::count(launch.avoid, candidate, &TestId::root) > 0) continue;
    plan.push_back({"candidate", candidate});
  }
  for (const TestId& test : launch.tests) {
    plan.push_back({"test", test.root, test.class_name, test.method});
  }
  return plan;
}

}  // namespace

Runner::Runner(Shell& shell, proto::Jdk jdk, TestMarkKind marks, fs::path folder)
    : shell_(shell),
      jdk_(std::move(jdk)),
      marker_(MarkerFor(marks, jdk_)),
      folder_(std::move(folder)) {}

Command Runner::Prepare(const Launch& launch) {
  const Suite& suite = launch.suite;
  const fs::path plan = launch.folder / "plan";
  WriteRecords(plan, PlanOf(launch, marker_));
  if (!launch.properties_file.empty()) WriteRecords(launch.properties_file, suite.settings);
  std::vector<fs::path> class_path = suite.class_path;
  class_path.push_back(ClassesFor(suite));

  Command command{.args = {fs::path(jdk_.home()) / "bin/java"}, .folder = suite.folder};
  const auto add = [&](const std::vector<std::string>& args) {
    command.args.insert(command.args.end(), args.begin(), args.end());
  };
  add(suite.jvm_options);
  add(launch.profiler_options);
  if (!suite.module_path.empty()) add({"--module-path", JoinPaths(suite.module_path)});
  add({"-cp", JoinPaths(class_path), "hotgrid.Main", plan, launch.journal()});

  shell_.UseEnvironment(suite.env, command);
  shell_.UseJdk(jdk_, command);
  return command;
}

fs::path Runner::ClassesFor(const Suite& suite) {
  const std::vector<fs::path> libraries = suite.Libraries();
  const std::string version = FrameworkVersion(suite, libraries);
  if (const auto known = classes_.find(version); known != classes_.end()) return known->second;

  std::vector<JavaSource> sources(kSources.begin(), kSources.end());
  for (JavaSource& source : sources) {
    source.on_demand = source.name != "Main" && source.name != "CountingMarker" &&
                       source.name != suite.framework && source.name != marker_;
  }
  const fs::path classes = folder_ / std::to_string(classes_.size());
  CompileJava(shell_, jdk_, sources, libraries, classes, "the test runner for " + suite.name,
              "use launcher: build-tool");
  return classes_[version] = classes;
}

}  // namespace hotgrid
