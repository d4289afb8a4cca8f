#include "worker/trial/test_subject.h"

#include <algorithm>
#include <numeric>

#include "common/snapshot.h"
#include "common/text.h"
#include "common/workload_kind.h"
#include "worker/trial/checkouts.h"
#include "worker/trial/covering_tests.h"
#include "worker/trial/recompiler.h"
#include "worker/trial/test_checks.h"

namespace hotgrid {
namespace {

// Relative to the checkout.
using Names = std::set<fs::path>;

bool IsInAny(const fs::path& name, const Names& folders) {
  return std::ranges::any_of(folders, [&](const fs::path& it) { return IsWithin(name, it); });
}

// What the build makes of such a file is on the class path.
bool IsForTheBuild(const fs::path& name) {
  static const Names extensions = {".java", ".kt", ".kts", ".scala", ".groovy", ".gradle"};
  return extensions.contains(name.extension()) || name.filename() == "pom.xml" ||
         name.native().find("src/main/resources/") != std::string::npos;
}

class TestSubject final : public Subject {
 public:
  explicit TestSubject(const LotContext& context)
      : context_(context),
        own_(CheckOutBaseline(context, "tests")),
        sources_(SourceFilesOf(workspace_.checkout)),
        baseline_(BuildBaseline()),
        libraries_(baseline_->Dependencies()),
        checks_(*baseline_, PinTests(), std::bind_front(&TestSubject::ReportExcused, this)),
        reference_(checks_.RunAll(nullptr)) {
    // The longest that the baseline goes without ending a test.
    const std::vector<double>& tests = reference_.test_seconds;
    const double outside = reference_.seconds - std::reduce(tests.begin(), tests.end());
    const Duration limit = HangLimitFor(outside + (tests.empty() ? 0 : std::ranges::max(tests)));
    // Counting is slow, so it comes before the limit.
    if (context.workspace.job.kind() == proto::Job::KIND_SCREEN) {
      covering_.emplace(*baseline_, checks_, reference_.test_seconds);
    } else {
      checks_.LeaveOutFailingTests();
    }
    proto::Timeouts& timeouts = *own_->job.mutable_timeouts();
    timeouts.set_test_ms(std::min<uint64_t>(timeouts.test_ms(), limit.count()));
  }

  VersionBuild Build(const proto::Lot::Candidate& candidate, const fs::path& storage) override {
    baseline_->files().Restore();
    if (std::optional<VersionBuild> version = recompiler_.TryBuild(candidate, storage)) {
      return std::move(*version);
    }
    workspace_.shell.Note(candidate.name() + " gets a clean build");
    VersionBuild version{Overlay(storage)};
    const auto build = [&](const VersionInPlace& source) {
      const auto built = BuildTestWorkload(source.workspace, TestMarkKind::kNone);
      TakeCode(*built, source, version);
      version.suites = WithLibrariesOf(*built);
      RequireAllTests(*built);
    };
    WithVersionInPlace(workspace_, sources_, candidate, context_.archives, build);
    return version;
  }

  void Check(const VersionBuild& version, proto::Screening& screening) override {
    const Profile changed = baseline_->labeller().Label({.methods = version.difference.methods});
    std::set<std::string> labels;
    for (const Method& method : changed.methods) labels.insert(method.label);
    const TestChecks::Selection covering = covering_.value().Of(labels);
    checks_.RunUntilFailure(version, covering);
    checks_.RunAll(&version);

    screening.set_tests(checks_.tests().size());
    screening.mutable_covering_tests()->Assign(covering.begin(), covering.end());
    screening.mutable_changed_methods()->Assign(labels.begin(), labels.end());
  }

  void CheckOtherFiles(const VersionBuild& version) override {
    VersionBuild whole = version;
    whole.files = version.other_files.value().whole;
    checks_.RunAll(&whole);
  }

  RunCost Time(const VersionBuild* version) override { return checks_.RunAll(version); }

 private:
  std::unique_ptr<TestWorkload> BuildBaseline() {
    proto::Workload& workload = *own_->job.mutable_recipe()->mutable_project()->mutable_workload();
    if (!HasTests(WorkloadKindOf(workload))) workload.Clear();
    context_.enter_phase("build");
    return BuildTestWorkload(workspace_, TestMarkKind::kClock);
  }

  proto::TestList PinTests() {
    context_.enter_phase("test");
    if (own_->job.pins().has_tests()) return own_->job.pins().tests();
    proto::Event event;
    *event.mutable_tests_fixed() = workspace_.shell.RunWithoutSuspension(
        "the unprofiled run", [&] { return baseline_->SelectTests(); });
    context_.record(event);
    return event.tests_fixed();
  }

  void ReportExcused(const std::string& test) const {
    proto::Event event;
    event.set_excused_test(test);
    context_.record(event);
  }

  void AddNames(const std::vector<fs::path>& paths, Names& names) const {
    for (const fs::path& path : paths) {
      // A build may take the tests' resources from all of a module, which is more than its tests.
      if (fs::exists(path / "pom.xml")) continue;
      if (const std::optional<fs::path> name = NameInCheckout(workspace_, path))
        names.insert(*name);
    }
  }

  // Takes what is on the version's class path.
  void TakeCode(const TestWorkload& built, const VersionInPlace& source,
                VersionBuild& version) const {
    Names code;
    Names test_sources;
    Names test_classes;
    for (const BuildResult* build : {&baseline_->build(), &built.build()}) {
      for (const Suite& suite : build->suites) AddNames(suite.Libraries(), code);
      AddNames(build->test_sources, test_sources);
      AddNames(build->test_classes, test_classes);
    }
    const Names differing = DifferingFiles(source.baseline, workspace_.checkout);
    version.changes_tests = std::ranges::any_of(
        differing, [&](const fs::path& name) { return IsInAny(name, test_sources); });

    // A build tool that launches the tests would compile the baseline's sources again.
    const bool takes_sources = &built.harness().launcher == &built.harness().build_tool;
    std::vector<FilePair> pairs;
    std::set<std::string> others;
    for (const fs::path& name : differing) {
      const fs::path file = workspace_.checkout / name;
      if (IsInAny(name, test_classes)) {
        // The same tests have other classes if they inline a constant that has changed.
        if (!version.changes_tests) version.files.Add(name, file);
      } else if (IsInAny(name, code)) {
        version.files.Add(name, file);
        pairs.push_back({name, source.baseline / name, file});
      } else if (takes_sources && !IsInAny(name, test_sources)) {
        version.files.Add(name, file);
      } else if (source.changed_sources.contains(name) && !IsInAny(name, test_sources) &&
                 !IsForTheBuild(name)) {
        others.insert(name);
      }
    }
    if (!others.empty()) {
      Overlay whole = version.files;
      for (const std::string& name : others) whole.Add(name, workspace_.checkout / name);
      version.other_files = {std::move(others), std::move(whole)};
    }
    version.difference = CompareBuilds(workspace_, pairs);
    if (const std::string libraries = built.Dependencies(); libraries != libraries_) {
      version.difference.files[""] = libraries;
    }
  }

  // Throws BrokenVersion if the version's own build would not run a test of the baseline.
  void RequireAllTests(const TestWorkload& built) const {
    const std::vector<SuiteResults> listed = ListTests(built.harness());
    for (const TestChecks::Test& test : checks_.tests()) {
      const Suite& suite = baseline_->build().suites[test.suite];
      const auto has_it = [&](const SuiteResults& results) {
        return IsSameSuite(results.suite, suite) && !results.left_out.contains(test.id) &&
               (results.unlisted_roots.contains(test.id.root) ||
                std::ranges::count(results.tests, test.id) > 0);
      };
      if (std::ranges::none_of(listed, has_it)) {
        throw BrokenVersion(test.name + " is gone or disabled");
      }
    }
  }

  static bool IsSameSuite(const Suite& a, const Suite& b) {
    return a.module == b.module && a.index == b.index;
  }

  std::vector<Suite> WithLibrariesOf(const TestWorkload& built) const {
    std::vector<Suite> suites = baseline_->build().suites;
    for (Suite& suite : suites) {
      for (const Suite& own : built.build().suites) {
        if (!IsSameSuite(own, suite)) continue;
        suite.class_path = own.class_path;
        suite.module_path = own.module_path;
      }
    }
    return suites;
  }

  const LotContext& context_;
  std::unique_ptr<OwnWorkspace> own_;
  const Workspace& workspace_ = own_->workspace;
  SourceFiles sources_;
  std::unique_ptr<TestWorkload> baseline_;
  std::string libraries_;
  Recompiler recompiler_{workspace_, *baseline_, CandidatesLeftIn(context_.workspace.job)};
  TestChecks checks_;
  RunCost reference_;
  // Only for screening.
  std::optional<CoveringTests> covering_;
};

}  // namespace

std::unique_ptr<Subject> BuildTestSubject(const LotContext& context) {
  return std::make_unique<TestSubject>(context);
}

}  // namespace hotgrid
