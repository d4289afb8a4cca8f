#include "worker/trial/command_subject.h"

#include <algorithm>

#include "common/profile/labels.h"
#include "common/snapshot.h"
#include "common/workload_kind.h"
#include "worker/trial/checkouts.h"
#include "worker/trial/score_cost.h"
#include "worker/workload/deadline.h"
#include "worker/workload/program_code.h"
#include "worker/workload/workload.h"

namespace hotgrid {
namespace {

// A version is broken by so many failures in a row, or in all while the baseline has had none. One
// failure may be the machine's.
constexpr int kMostFailures = 3;

class CommandSubject final : public Subject {
 public:
  explicit CommandSubject(const LotContext& context)
      : context_(context),
        own_(CheckOutBaseline(context, "command")),
        sources_(SourceFilesOf(workspace_.checkout)) {
    context.enter_phase("build");
    baseline_ = BuildWorkload(workspace_);
    libraries_ = baseline_->Dependencies();
    context.enter_phase("test");
    const Duration limit = HangLimitFor(Run(nullptr).seconds);
    proto::Timeouts& timeouts = *own_->job.mutable_timeouts();
    timeouts.set_repeat_ms(std::min<uint64_t>(timeouts.repeat_ms(), limit.count()));
  }

  VersionBuild Build(const proto::Lot::Candidate& candidate, const fs::path& storage) override {
    baseline_->files().SetOverlay(nullptr);
    baseline_->files().Restore();
    VersionBuild version{Overlay(storage)};
    WithVersionInPlace(workspace_, sources_, candidate, context_.archives,
                       [&](const VersionInPlace& source) { BuildInPlace(source, version); });
    return version;
  }

  void Check(const VersionBuild& version, proto::Screening& screening) override {
    Time(&version);
    if (!screening.changed_methods().empty()) return;
    const Profile changed =
        Labeller({.project = ClassifyCode(FindCodeFiles(workspace_.checkout), {}).own})
            .Label({.methods = version.difference.methods});
    for (const Method& method : changed.methods) screening.add_changed_methods(method.label);
  }

  RunCost Time(const VersionBuild* version) override {
    for (int in_a_row = 1;; ++in_a_row) {
      try {
        return Run(version);
      } catch (const Error& error) {
        const int in_all = ++failures_[version != nullptr ? version->difference.Digest() : ""];
        if (in_a_row < kMostFailures && (in_all < kMostFailures || failures_.contains(""))) {
          continue;
        }
        if (version == nullptr) throw;
        // If the baseline fails too, the machine or the command is at fault.
        Run(nullptr);
        if (dynamic_cast<const RepeatTimeout*>(&error) == nullptr)
          throw BrokenVersion(error.what());
        throw BrokenVersion("it hangs, and was cut off after " +
                            FormatDuration(Duration(own_->job.timeouts().repeat_ms())));
      }
    }
  }

 private:
  void BuildInPlace(const VersionInPlace& source, VersionBuild& version) const {
    const Workspace& workspace = source.workspace;
    const std::string libraries = BuildWorkload(workspace)->Dependencies();
    std::set<fs::path> compiled;
    for (const auto& [file, time] : FindCodeFiles(workspace.checkout)) {
      if (file.extension() == ".class") compiled.insert(file.stem().concat(".java"));
    }
    // The build's other files are its notes, or are made from the sources.
    const auto counts = [&](const fs::path& name) {
      if (name.extension() == ".class" || name.extension() == ".jar") return true;
      return source.changed_sources.contains(name) && !compiled.contains(name.filename());
    };

    std::vector<FilePair> pairs;
    for (const fs::path& name : DifferingFiles(source.baseline, workspace.checkout)) {
      version.files.Add(name, workspace.checkout / name);
      if (counts(name)) pairs.push_back({name, source.baseline / name, workspace.checkout / name});
    }
    version.difference = CompareBuilds(workspace_, pairs);
    if (libraries != libraries_) version.difference.files[""] = libraries;
  }

  RunCost Run(const VersionBuild* version) {
    baseline_->files().SetOverlay(version != nullptr ? &version->files : nullptr);
    const Measurement run =
        workspace_.shell.RunWithoutSuspension("a run", [&] { return baseline_->Measure({}); });
    const proto::Rule::Cost& cost = own_->job.lot().rule().cost();
    if (cost.measure() == proto::Rule::MEASURE_CPU) return {run.cpu_seconds, run.seconds};
    const bool by_score =
        cost.measure() == proto::Rule::MEASURE_SCORE ||
        !RunTimeShowsSpeed(WorkloadKindOf(own_->job.recipe().project().workload()));
    return {by_score ? CostOfScores(run.scores, cost) : run.seconds, run.seconds};
  }

  const LotContext& context_;
  std::unique_ptr<OwnWorkspace> own_;
  const Workspace& workspace_ = own_->workspace;
  SourceFiles sources_;
  std::unique_ptr<Workload> baseline_;
  std::string libraries_;
  // By the digest of a version's difference, which is empty for the baseline.
  std::map<std::string, int> failures_;
};

}  // namespace

std::unique_ptr<Subject> BuildCommandSubject(const LotContext& context) {
  return std::make_unique<CommandSubject>(context);
}

}  // namespace hotgrid
