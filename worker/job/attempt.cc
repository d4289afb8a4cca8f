#include "worker/job/attempt.h"

#include "common/error.h"
#include "common/job_kind.h"
#include "common/profile/codec.h"
#include "common/text.h"
#include "common/workload_kind.h"
#include "worker/host/conditions.h"
#include "worker/host/disturbance.h"
#include "worker/host/machine.h"
#include "worker/host/shell.h"
#include "worker/job/inherited_variables.h"
#include "worker/job/jvm_settings.h"
#include "worker/job/setup_check.h"
#include "worker/job/work_folder.h"
#include "worker/profilers/probe.h"
#include "worker/profilers/warmup.h"
#include "worker/project/checkout.h"
#include "worker/project/jdks.h"
#include "worker/queue/attempt_end.h"
#include "worker/trial/screening.h"
#include "worker/trial/timing.h"
#include "worker/workload/test_list.h"
#include "worker/workload/workload.h"

namespace hotgrid {
namespace {

using Ended = proto::AttemptEnded;

std::map<std::string, std::string> VariablesOf(const proto::Job& job, const fs::path& work) {
  // A build that asks git for its version must not find a repository that holds our folder.
  std::map<std::string, std::string> env = {{"GIT_CEILING_DIRECTORIES", work}};
  for (const proto::Variable& variable : job.recipe().project().env()) {
    env[variable.name()] = variable.value();
  }
  return env;
}

// A measurement, with the state of the machine around it.
struct MeasuredRun {
  Measurement measurement;
  JvmSettings jvm_settings;
  int64_t started_unix_ms = 0;
  proto::Conditions conditions;
  proto::Disturbance disturbance;
};

class Attempt {
 public:
  Attempt(const AttemptEnvironment& environment, const proto::Job& job, Reporter& reporter,
          const std::stop_token& stop)
      : environment_(environment),
        job_(job),
        reporter_(reporter),
        stop_(stop),
        shell_(VariablesOf(job, environment.work), stop,
               {.set_measuring = [this](bool on) { SetMeasuring(on); },
                .warn = [this](const std::string& warning) { Warn(warning); },
                .report_slow_test = [this](const proto::SlowTest& test) { Report(test); }}) {
    if (job.pins().has_setup()) pinned_ = job.pins().setup();
  }

  void Run() {
    EnterPhase("jdk");
    SelectJdks();
    RequireProfiler(job_.recipe().profiler());

    EnterPhase("clone");
    OpenWorkFolder();
    switch (KindOf(job_)) {
      case JobKind::kMeasure:
        return ProfileRuns(/*requires_samples=*/true);
      case JobKind::kPilot:
        // A single run is often too short for any sample.
        return ProfileRuns(/*requires_samples=*/false);
      case JobKind::kCount:
        return CountCalls();
      case JobKind::kScreen:
        return ScreenLot(MakeLotContext());
      case JobKind::kTime:
        return TimeLot(MakeLotContext());
    }
  }

  std::string log() const { return shell_.log(); }

  void RemoveFiles() {
    workload_.reset();
    if (work_) work_->Remove();
  }

 private:
  WorkloadKind workload_kind() const { return WorkloadKindOf(job_.recipe().project().workload()); }

  void OpenWorkFolder() {
    work_.emplace(environment_.work);
    workspace_.checkout = work_->path() / "checkout";
    workspace_.scratch = work_->scratch();
  }

  void CheckOutSource() {
    workspace_.project = CheckOut(job_, environment_.archives, workspace_.checkout, shell_);
  }

  void Build() {
    CheckOutSource();
    variables_ = FindInheritedVariables(OwnEnvironment(), job_.recipe(), workspace_.checkout);
    EnterPhase("build");
    workload_ = BuildWorkload(workspace_);
    if (HasTests(workload_kind())) CheckDependencies();
  }

  void BuildAgain() {
    RemoveFiles();
    OpenWorkFolder();
    CheckOutSource();
    workload_ = BuildWorkload(workspace_);
  }

  LotContext MakeLotContext() {
    return {.workspace = workspace_,
            .archives = UnpackArchivesOfLot(workspace_, environment_.archives),
            .enter_phase = [this](const char* phase) { EnterPhase(phase); },
            .record =
                [this](proto::Event event) {
                  if (event.has_turn()) *event.mutable_turn()->mutable_setup() = setup_;
                  reporter_.Record(std::move(event), {});
                }};
  }

  void EnterPhase(const char* phase) {
    if (stop_.stop_requested()) throw Interrupted();
    shell_.Note(fmt::format("phase {}", phase));
    proto::Event event;
    event.mutable_phase()->set_name(phase);
    event.mutable_phase()->set_log(shell_.log());
    reporter_.Record(std::move(event), {});
  }

  void SetMeasuring(bool measuring) {
    if (!measuring) disturbance_.Stop();
    reporter_.SetMeasuring(measuring);
    if (measuring) disturbance_.Start();
  }

  void Warn(const std::string& warning) {
    proto::Event event;
    event.set_warning(warning);
    reporter_.Record(std::move(event), {});
  }

  void Report(const proto::SlowTest& test) {
    proto::Event event;
    *event.mutable_slow_test() = test;
    reporter_.Record(std::move(event), {});
  }

  void SelectJdks() {
    const proto::Build& build = job_.recipe().project().build();
    workspace_.jdk = LocateJdk(job_.recipe().jdk(), stop_);
    workspace_.build_jdk = build.has_jdk() ? LocateJdk(build.jdk(), stop_) : workspace_.jdk;
    shell_.Note(fmt::format("{} in {}", workspace_.jdk.build(), workspace_.jdk.home()));
    *setup_.mutable_machine() = DescribeMachine(environment_.system, environment_.node);
    *setup_.mutable_jdk() = workspace_.jdk;
    setup_.set_build_jdk(workspace_.build_jdk.build());
    // These two are not known yet. Check the rest now, so that a mismatch does not cost a build.
    setup_.set_engine(job_.pins().setup().engine());
    setup_.set_dependencies(job_.pins().setup().dependencies());
    CheckSetup();
  }

  void CheckDependencies() {
    setup_.set_dependencies(workload_->Dependencies());
    CheckSetup();
  }

  void CheckSetup() const {
    if (!pinned_) return;
    RequireSameSetup(job_.has_lot() ? "judge anew with `hotgrid judge MATRIX --restart`"
                                    : fmt::format("measure the whole cell again with `hotgrid run "
                                                  "MATRIX --restart {}`",
                                                  job_.cell()),
                     *pinned_, setup_);
  }

  // The folders that a JVM's options may name, and that another attempt may have elsewhere.
  std::vector<FolderName> VaryingFolders() const {
    return {{work_->alias(), "WORK"},
            {fs::canonical(work_->path()), "WORK"},
            {fs::absolute(work_->path()), "WORK"},
            {workspace_.jdk.home(), "JDK"},
            {workspace_.build_jdk.home(), "BUILD_JDK"},
            {EnvironmentValue("TMPDIR"), "/tmp"}};
  }

  // The phases test and profile.
  void ProfileRuns(bool requires_samples) {
    Build();
    // An earlier attempt may have failed after its last result.
    if (job_.repeats().empty()) return;
    const proto::TestList tests = PinTests();
    EnterPhase("profile");
    for (const uint32_t number : job_.repeats()) {
      if (number != job_.repeats(0)) PassTurn();
      ProfileRun(tests, number, requires_samples);
    }
  }

  void PassTurn() {
    shell_.StopWatching();
    reporter_.PassTurn();
    if (stop_.stop_requested()) throw Interrupted();
  }

  void CountCalls() {
    Build();
    if (job_.repeats().empty()) return;
    const proto::TestList tests = PinTests();
    EnterPhase("count");
    proto::Event event;
    *event.mutable_calls() = shell_.RunWithoutSuspension(
        "the counting run", [&] { return workload_->CountCalls(tests); });
    reporter_.Record(std::move(event), {});
  }

  // Returns the cell's tests. Its first job finds them, in the phase test.
  proto::TestList PinTests() {
    if (!HasTests(workload_kind()) || job_.pins().has_tests()) return job_.pins().tests();
    EnterPhase("test");
    proto::Event event;
    *event.mutable_tests_fixed() =
        shell_.RunWithoutSuspension("the unprofiled run", [&] { return workload_->SelectTests(); });
    if (job_.pins().has_baseline_tests()) {
      KeepOnlyTestsOf(job_.pins().baseline_tests(), *event.mutable_tests_fixed());
    }
    reporter_.Record(event, {});
    return event.tests_fixed();
  }

  MeasuredRun Measure(const proto::TestList& tests) {
    return shell_.RunWithoutSuspension("a repeat", [&] {
      MeasuredRun run;
      run.started_unix_ms = UnixMillisNow();
      run.conditions = ReadConditions(environment_.system);
      // Forget what disturbed a try that was discarded.
      disturbance_.Take();
      run.measurement = workload_->Measure(tests);
      run.disturbance = disturbance_.Take();
      run.jvm_settings = SettingsOf(run.measurement.jvm_facts, VaryingFolders(), variables_);
      return run;
    });
  }

  // An option with a new value has either been changed, or gets a new one in every build or
  // run. Another build and run tell which.
  MeasuredRun MeasureAndFindVaryingOptions(const proto::TestList& tests) {
    MeasuredRun first = Measure(tests);
    if (!pinned_ || !MayDifferByChance(pinned_->jvm_settings(), first.jvm_settings)) return first;
    shell_.Note("an option has a new value, so the repeat is built and run again");
    BuildAgain();
    MeasuredRun second = Measure(tests);
    for (const std::string& option :
         MarkVarying(*pinned_->mutable_jvm_settings(), first.jvm_settings, second.jvm_settings)) {
      shell_.Warn(fmt::format(
          "the JVM's option {} has a new value in each build or run, so its value is not pinned",
          option));
    }
    return second;
  }

  void ProfileRun(const proto::TestList& tests, uint32_t number, bool requires_samples) {
    shell_.Note(fmt::format("repeat {}", number));
    const MeasuredRun run = MeasureAndFindVaryingOptions(tests);
    const Measurement& measurement = run.measurement;
    setup_.set_engine(measurement.engine);
    *setup_.mutable_jvm_settings() = run.jvm_settings;
    CheckDependencies();
    // Each repeat passes the pinned settings on, so that small differences cannot add up.
    if (pinned_ && !pinned_->jvm_settings().empty()) {
      WarnOfChangedVariables(pinned_->jvm_settings(), run.jvm_settings);
      *setup_.mutable_jvm_settings() = pinned_->jvm_settings();
    }
    if (requires_samples) RequireSamples(measurement.profile, number);
    for (const std::string& caveat : measurement.caveats) shell_.Warn(caveat);

    proto::Event event;
    proto::Repeat& repeat = *event.mutable_repeat();
    repeat.set_number(number);
    repeat.set_started_unix_ms(run.started_unix_ms);
    *repeat.mutable_conditions() = run.conditions;
    *repeat.mutable_disturbance() = run.disturbance;
    repeat.set_seconds(measurement.seconds);
    repeat.set_cpu_seconds(measurement.cpu_seconds);
    repeat.set_jvms(measurement.jvms);
    repeat.set_profile(EncodeProfile(measurement.profile));
    *repeat.mutable_setup() = setup_;
    repeat.set_boot_id(BootId(environment_.system));
    for (const std::string& command : measurement.commands) repeat.add_commands(command);
    for (const proto::Test& test : measurement.failed_tests) *repeat.add_failed_tests() = test;
    if (measurement.collections) {
      *repeat.mutable_collections() = ToMessage(*measurement.collections);
    }
    if (measurement.thread_time.program_ns > 0) {
      *repeat.mutable_thread_time() = ToMessage(measurement.thread_time);
    }
    repeat.mutable_scores()->Add(measurement.scores.begin(), measurement.scores.end());
    for (const fs::path& file : measurement.files) repeat.add_recordings(file.filename());
    reporter_.Record(std::move(event), measurement.files);
    pinned_ = setup_;
  }

  void WarnOfChangedVariables(const JvmSettings& pinned, const JvmSettings& now) {
    const std::vector<std::string> names = ChangedWatchedVariables(pinned, now);
    if (names.empty()) return;
    shell_.Note("these variables differ from the first repeat's: " + Join(names, ", "));
    shell_.Warn(fmt::format(
        "its repeats differ in variables that the project does not name. If a library reads one "
        "of them, set it in env: {}",
        AbbreviatedList({names.begin(), names.end()})));
  }

  void RequireSamples(const Profile& profile, uint32_t number) const {
    if (MayBeEmpty(job_.recipe().profiler())) return;
    if (CreditsAnyMethod(profile, FromMessage(job_.attribution()))) return;
    const auto warmup = profile.dropped.find(kWarmup);
    const std::string cause = fmt::format(
        "repeat {} has no project samples among its {}; {}", number,
        Count(profile.Total().samples, "sample"),
        warmup == profile.dropped.end()
            ? "check `packages`, or give the workload more to do, as `forks` does"
            : fmt::format("{} of them are warm-up, so shorten `warmup` or check `packages`",
                          warmup->second.samples));
    // If an earlier repeat had samples, a retry may have some too.
    if (pinned_) throw Error("{}", cause);
    throw InputError("{}", cause);
  }

  const AttemptEnvironment& environment_;
  const proto::Job& job_;
  Reporter& reporter_;
  std::stop_token stop_;
  Shell shell_;
  DisturbanceMeter disturbance_{environment_.system};
  std::optional<WorkFolder> work_;
  Workspace workspace_{.job = job_, .shell = shell_};
  std::unique_ptr<Workload> workload_;
  std::vector<InheritedVariable> variables_;
  proto::Setup setup_;
  // The setup of the cell's earlier repeats.
  std::optional<proto::Setup> pinned_;
};

Ended RunToEnd(Attempt& attempt) {
  try {
    attempt.Run();
    return AttemptEnd(Ended::OUTCOME_DONE, "", true);
  } catch (const BadTest& error) {
    Ended ended = AttemptEnd(Ended::OUTCOME_BAD_TEST, error.what(), true);
    *ended.mutable_bad_test() = error.left_out();
    return ended;
  } catch (...) {
    return AttemptEndFromException();
  }
}

}  // namespace

Ended RunPhases(const AttemptEnvironment& environment, const proto::Job& job, Reporter& reporter,
                const std::stop_token& stop) {
  Attempt attempt(environment, job, reporter, stop);
  Ended ended = RunToEnd(attempt);
  ended.set_log(attempt.log());
  if (!stop.stop_requested()) attempt.RemoveFiles();
  return ended;
}

}  // namespace hotgrid
