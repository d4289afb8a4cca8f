#include "worker/workload/test_workload.h"

#include <algorithm>
#include <set>

#include "common/isolation.h"
#include "common/text.h"
#include "worker/project/build/build_tool.h"
#include "worker/workload/batches.h"
#include "worker/workload/build_settings.h"
#include "worker/workload/counter/counting_run.h"
#include "worker/workload/folder_backup.h"
#include "worker/workload/library_digests.h"
#include "worker/workload/repeat_recorder.h"
#include "worker/workload/runner/runner.h"
#include "worker/workload/stack_tests.h"
#include "worker/workload/supervisor.h"
#include "worker/workload/test_list.h"
#include "worker/workload/unprofiled_run.h"

namespace hotgrid {
namespace {

// A repeat is tried again after each failure at a new test, up to this many tries in all.
constexpr size_t kMaxTries = 5;

// The tests that one repeat runs in one suite.
struct SuiteTests {
  const Suite& suite;
  std::vector<TestId> tests;
  // Read when first needed.
  std::optional<TestFrames> frames = {};
};

struct SuiteFault {
  const Suite* suite;
  TestFault fault;
};

// A selected test that the JVM did not start, or its whole class if the set-up of that failed.
std::optional<TestFault> FindMissing(const std::vector<TestId>& batch, const Journal& journal) {
  for (const TestId& test : batch) {
    if (journal.started.contains(test)) continue;
    const bool whole = journal.broken.contains(test.root) &&
                       std::ranges::count(journal.started, test.root, &TestId::root) == 0;
    return TestFault{whole ? TestId::OfClass(test.root) : test,
                     "does not run every time: " + WhyNotStarted(test, journal)};
  }
  return std::nullopt;
}

// One try at a repeat.
class RepeatTry {
 public:
  RepeatTry(const TestHarness& harness, const proto::TestList& list)
      : workspace_(harness.workspace),
        list_(list),
        can_mark_tests_(harness.launcher.CanMarkTests()),
        supervisor_(workspace_, harness.launcher, harness.slow_tests,
                    RepeatDeadline(workspace_.job)),
        recorder_(workspace_) {}

  // Runs the suite's tests once.
  std::optional<TestFault> Run(SuiteTests& part) {
    for (const auto& batch : SplitIntoBatches(part.tests, part.suite, settings_, list_)) {
      if (std::optional<TestFault> fault = RunBatch(part, batch)) return fault;
    }
    return std::nullopt;
  }

  Measurement Finish(Labeller& labeller) && { return std::move(recorder_).Finish(labeller); }

 private:
  bool HasJvmPerTest() const { return settings_.isolation() == proto::Workload::ISOLATION_METHOD; }

  std::optional<TestFault> RunBatch(SuiteTests& part, const std::vector<TestId>& batch) {
    const Recording recording = recorder_.NewRecording();
    const bool mark_tests = can_mark_tests_ && (!HasJvmPerTest() || batch.size() > 1);
    const JvmOutcome jvm = supervisor_.Run({.suite = part.suite,
                                            .tests = batch,
                                            .profiler_options = recording.JvmOptions(),
                                            .wrapper = recording.wrapper(),
                                            .mark_tests = mark_tests,
                                            .properties_file = recording.PropertiesFile()});
    if (recording.WasSuspended()) throw Suspended();
    if (jvm.fault) return FaultInBatch(batch, *jvm.fault);
    if (std::optional<TestFault> missing = FindMissing(batch, jvm.journal)) return missing;

    ProfilerResult result = recording.Read(workspace_.shell.stop(), jvm.journal.marks);
    AssignTests(part, jvm.journal.started, result.profile);
    result.jvm_facts =
        WithBuildSettings(result.jvm_facts, part.suite, workspace_.job.recipe().project());
    recorder_.Add(std::move(result), jvm.exit);
    AddDetails(part, batch, jvm);
    return std::nullopt;
  }

  void AssignTests(SuiteTests& part, const std::set<TestId>& ran, Profile& profile) const {
    if (HasJvmPerTest() && ran.size() == 1) {
      return AssignAllStacksTo(ran.begin()->Name() + part.suite.NameSuffix(), profile);
    }
    if (!part.frames) part.frames.emplace(part.suite, part.tests);
    part.frames->AssignTests(ran, profile);
  }

  void AddDetails(const SuiteTests& part, const std::vector<TestId>& batch, const JvmOutcome& jvm) {
    Measurement& measurement = recorder_.measurement();
    if (launched_.insert(&part.suite).second) measurement.commands.push_back(jvm.command);
    for (const TestId& test : jvm.journal.failed) {
      if (!failed_.emplace(&part.suite, test).second) continue;
      measurement.failed_tests.push_back(MessageOf(part.suite, test));
    }
    const std::set<TestId> asked(batch.begin(), batch.end());
    for (const TestId& test : jvm.journal.started) {
      if (asked.contains(test)) continue;
      workspace_.shell.Warn(
          fmt::format("{} also runs tests that it was not asked for, and their samples count. To "
                      "keep them out of the list, exclude the whole class",
                      test.root));
    }
  }

  const Workspace& workspace_;
  const proto::Workload& settings_ = workspace_.job.recipe().project().workload();
  const proto::TestList& list_;
  bool can_mark_tests_;
  Supervisor supervisor_;
  RepeatRecorder recorder_;
  std::set<const Suite*> launched_;
  std::set<std::pair<const Suite*, TestId>> failed_;
};

void CountBatch(const Suite& suite, const std::vector<TestId>& batch, Supervisor& supervisor,
                CountingRun& run) {
  const Recording recording = run.NewRecording();
  const JvmOutcome jvm = supervisor.Run({.suite = suite,
                                         .tests = batch,
                                         .profiler_options = recording.JvmOptions(),
                                         .counts_calls = true});
  if (const auto fault = jvm.fault ? jvm.fault : FindMissing(batch, jvm.journal)) {
    throw Error("while its calls are counted, {}{} {}", fault->test.Name(), suite.NameSuffix(),
                fault->reason);
  }
  std::vector<StartedTest> started;
  for (const TestId& test : jvm.journal.started) {
    started.push_back({ValidUtf8(test.Name() + suite.NameSuffix()), test.root,
                       jvm.journal.failed.contains(test)});
  }
  run.Add(recording, jvm.exit, started);
}

std::vector<fs::path> LibrariesOf(const std::vector<Suite>& suites) {
  std::vector<fs::path> all;
  std::set<fs::path> seen;
  for (const Suite& suite : suites) {
    for (const fs::path& library : suite.Libraries()) {
      if (seen.insert(library).second) all.push_back(library);
    }
  }
  return all;
}

class BuiltTests final : public TestWorkload {
 public:
  // Without a `runner`, the build tool launches the tests.
  BuiltTests(const Workspace& workspace, BuiltProject built, JavaSources sources,
             std::unique_ptr<Launcher> runner)
      : workspace_(workspace),
        build_(std::move(built.result)),
        build_tool_(std::move(built.tool)),
        runner_(std::move(runner)),
        labeller_(
            {build_.main_classes, LibrariesOf(suites_), workspace.jdk.home(), std::move(sources)}),
        backup_(workspace.checkout, workspace.scratch / "backup") {}

  std::string Dependencies() const override {
    return DigestOfLibraries(LibrariesOf(suites_), workspace_.checkout);
  }

  proto::TestList SelectTests() override {
    proto::TestList list = RunTestsUnprofiled(harness_);
    list.set_build_tool(build_.choice_of_tool);
    return list;
  }

  Measurement Measure(const proto::TestList& list) override {
    WarnOfSharedJvm(list);
    std::vector<SuiteTests> parts;
    for (std::vector<TestId>& tests : TestsBySuite(list, suites_)) {
      parts.push_back({suites_[parts.size()], std::move(tests)});
    }
    std::set<std::pair<const Suite*, TestId>> failed_before;
    while (true) {
      RepeatTry repeat(harness_, list);
      const std::optional<SuiteFault> failure = RunForks(parts, repeat);
      if (!failure) return std::move(repeat).Finish(labeller_);

      const auto& [suite, fault] = *failure;
      const std::string cause =
          fmt::format("{}{}: {}", fault.test.Name(), suite->NameSuffix(), fault.reason);
      if (!failed_before.emplace(suite, fault.test).second) {
        throw BadTest(LeftOutOf(*suite, fault.test, fault.reason, /*is_fault=*/true), cause);
      }
      if (failed_before.size() == kMaxTries) {
        throw Error("{} tries at a repeat each failed at another test; the last was {}", kMaxTries,
                    cause);
      }
      workspace_.shell.Warn("a repeat had to start again because of " + cause +
                            ". The run that failed is in no figure");
    }
  }

  proto::Calls CountCalls(const proto::TestList& list) override {
    const proto::Workload& settings = workspace_.job.recipe().project().workload();
    Supervisor supervisor(workspace_, harness_.launcher, slow_tests_,
                          RepeatDeadline(workspace_.job));
    CountingRun run(workspace_, build_.main_classes);
    backup_.Restore();
    for (auto suite = suites_.begin(); const auto& tests : TestsBySuite(list, suites_)) {
      for (const auto& batch : SplitIntoBatches(tests, *suite, settings, list)) {
        CountBatch(*suite, batch, supervisor, run);
      }
      ++suite;
    }
    return std::move(run).Finish(labeller_);
  }

  FolderBackup& files() override { return backup_; }
  const BuildResult& build() const override { return build_; }
  const TestHarness& harness() const override { return harness_; }
  Labeller& labeller() override { return labeller_; }

 private:
  void WarnOfSharedJvm(const proto::TestList& list) const {
    const proto::Workload& settings = workspace_.job.recipe().project().workload();
    if (EffectiveIsolation(settings, list) != proto::Workload::ISOLATION_SUITE ||
        std::ranges::none_of(suites_, &Suite::classes_per_jvm)) {
      return;
    }
    workspace_.shell.Warn(fmt::format(
        "the build starts new JVMs as it goes through its test classes, but here they share one; "
        "if they depend on that, {}",
        settings.isolation() == proto::Workload::ISOLATION_SUITE ? "remove `isolation: suite`"
                                                                 : "--restart the cell"));
  }

  std::optional<SuiteFault> RunForks(std::vector<SuiteTests>& parts, RepeatTry& repeat) {
    for (uint32_t fork = 0; fork < ForksOf(workspace_.job); ++fork) {
      backup_.Restore();
      for (SuiteTests& part : parts) {
        if (std::optional<TestFault> fault = repeat.Run(part)) {
          return SuiteFault{&part.suite, *fault};
        }
      }
    }
    return std::nullopt;
  }

  const Workspace& workspace_;
  BuildResult build_;
  const std::vector<Suite>& suites_ = build_.suites;
  std::unique_ptr<Launcher> build_tool_;
  std::unique_ptr<Launcher> runner_;
  Labeller labeller_;
  FolderBackup backup_;
  SlowTests slow_tests_{workspace_.shell};
  TestHarness harness_{workspace_,   suites_, runner_ ? *runner_ : *build_tool_,
                       *build_tool_, backup_, slow_tests_};
};

}  // namespace

std::unique_ptr<TestWorkload> BuildTestWorkload(const Workspace& workspace, TestMarkKind marks) {
  const proto::Recipe& recipe = workspace.job.recipe();
  const bool direct = recipe.project().workload().launcher() == proto::Workload::LAUNCHER_DIRECT;
  JavaSources sources(workspace.checkout);
  std::optional<BuiltProject> built =
      BuildProject(workspace, direct ? BuildGoal::kCapture : BuildGoal::kFindSuites);
  if (!built) {
    throw NoTests("the project has none of {}; set `subdir`, or name a `command` to profile",
                  BuildFileNames());
  }
  if (built->result.suites.empty()) {
    throw NoTests("the build runs no tests; name a `command` to profile instead");
  }
  std::unique_ptr<Launcher> runner;
  if (direct) {
    runner = std::make_unique<Runner>(workspace.shell, workspace.jdk, marks,
                                      workspace.scratch / "runner");
  }
  return std::make_unique<BuiltTests>(workspace, std::move(*built), std::move(sources),
                                      std::move(runner));
}

}  // namespace hotgrid
