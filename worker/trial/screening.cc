#include "worker/trial/screening.h"

#include <map>

#include "common/digest.h"
#include "common/text.h"
#include "common/workload_kind.h"
#include "worker/trial/test_subject.h"
#include "worker/workload/unprofiled_run.h"

namespace hotgrid {
namespace {

class Screener {
 public:
  // A command is no proof that a version is right, so the build's tests check it too.
  explicit Screener(const LotContext& context) : workspace_(context.workspace) {
    std::unique_ptr<Subject> measured = BuildSubject(context);
    const proto::Project& project = workspace_.job.recipe().project();
    if (!HasTests(WorkloadKindOf(project.workload())) && project.build().command().empty()) {
      try {
        subjects_.push_back(BuildTestSubject(context));
      } catch (const NoTests& error) {
        workspace_.shell.Note(error.what());
      }
    }
    subjects_.push_back(std::move(measured));
  }

  proto::Screening Screen(const proto::Lot::Candidate& candidate) {
    workspace_.shell.Note("screening " + candidate.name());
    proto::Screening screening;
    try {
      screening = BuildAndCheck(candidate);
    } catch (const BrokenVersion& broken) {
      screening = Broken(broken);
    }
    screening.set_candidate(candidate.number());
    RemoveTree(storage_);
    return screening;
  }

 private:
  static proto::Screening Broken(const BrokenVersion& broken) {
    proto::Screening screening;
    screening.set_outcome(proto::Screening::OUTCOME_BROKEN);
    screening.set_detail(broken.what());
    return screening;
  }

  proto::Screening BuildAndCheck(const proto::Lot::Candidate& candidate) {
    std::vector<VersionBuild> builds;
    std::string code;
    for (const std::unique_ptr<Subject>& subject : subjects_) {
      builds.push_back(subject->Build(candidate, storage_ / std::to_string(builds.size())));
      code += builds.back().difference.Digest();
    }

    proto::Screening screening;
    if (code.empty()) {
      screening.set_outcome(proto::Screening::OUTCOME_IDENTICAL);
    } else {
      const auto [known, is_new] = checked_.try_emplace(DigestOf(code));
      if (is_new) known->second = Check(builds, known->first);
      screening = known->second;
    }
    if (screening.outcome() == proto::Screening::OUTCOME_BROKEN) return screening;
    std::vector<std::string> remarks;
    for (size_t i = 0; i < builds.size(); ++i) {
      if (builds[i].changes_tests) remarks.emplace_back("its changes to the tests were not used");
      if (!builds[i].other_files) continue;
      subjects_[i]->CheckOtherFiles(builds[i]);
      // A command is timed with all of a version's files.
      if (i + 1 < builds.size()) continue;
      remarks.push_back(fmt::format("its changes to {} were tested, and not timed",
                                    AbbreviatedList(builds[i].other_files->names)));
    }
    screening.set_detail(ValidUtf8(Join(remarks, "; ")));
    return screening;
  }

  proto::Screening Check(const std::vector<VersionBuild>& builds, const std::string& code) {
    proto::Screening screening;
    screening.set_code(code);
    try {
      for (size_t i = 0; i < builds.size(); ++i) subjects_[i]->Check(builds[i], screening);
    } catch (const BrokenVersion& broken) {
      return Broken(broken);
    }
    return screening;
  }

  const Workspace& workspace_;
  fs::path storage_ = workspace_.scratch / "candidate";
  // The cheapest check comes first.
  std::vector<std::unique_ptr<Subject>> subjects_;
  // By Screening.code, so that equal builds are tested once.
  std::map<std::string, proto::Screening> checked_;
};

}  // namespace

void ScreenLot(const LotContext& context) {
  const proto::Job& job = context.workspace.job;
  // An earlier attempt may have failed after its last result.
  if (job.repeats().empty()) return;
  Screener screener(context);
  context.enter_phase("screen");
  for (const proto::Lot::Candidate* candidate : CandidatesLeftIn(job)) {
    proto::Event event;
    *event.mutable_screening() = screener.Screen(*candidate);
    context.record(std::move(event));
  }
}

}  // namespace hotgrid
