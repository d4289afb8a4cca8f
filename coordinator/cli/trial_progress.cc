#include "coordinator/cli/trial_progress.h"

#include <spdlog/spdlog.h>

#include <ranges>

#include "common/text.h"
#include "coordinator/cli/logging.h"
#include "coordinator/output/tables/table.h"

namespace hotgrid {

TrialProgress::TrialProgress(const Store& store, const Matrix& trial) : store_(store) {
  const proto::Rule rule = RuleOfTrial(store);
  size_t judged = 0;
  for (const Candidate& candidate : CurrentCandidates(store)) {
    project_of_lot_[candidate.lot] = candidate.project;
    ++versions_;
    screened_ += candidate.evidence.screening ? 1 : 0;
    judged += Judge(candidate.evidence, rule).verdict ? 1 : 0;
  }
  spdlog::info("{} of {} to judge, into {}", versions_ - judged, Count(versions_, "version"),
               fs::proximate(store.path()).native());
  if (trial.jdks.size() == 1 && trial.jvms.size() == 1) return;
  for (const Cell& cell : trial.cells) {
    spdlog::info("{}: its versions are judged on {}, the JDK of its first cell", cell.name.project,
                 cell.name.JdkAndJvm());
  }
}

TrialProgress::~TrialProgress() {
  if (LogIsTerminal()) ShowBelowLog({});
}

void TrialProgress::Observe(const PlannedJob& job, const proto::Event& event) {
  const CellKey lot = job.target.cell;
  if (!project_of_lot_.contains(lot) || event.attempt() == 0) return;
  const std::string& project = project_of_lot_.at(lot);
  const auto warn = [&](const std::string& warning) {
    if (warned_.insert(project + warning).second)
      spdlog::warn("{}: {}", project, Printable(warning));
  };
  if (event.has_phase() && event.phase().name() != "jdk") {
    spdlog::info("{}: {}: {} ({})", job.worker, project, event.phase().name(),
                 TraitsOf(job.target.kind).name);
  }
  if (event.has_warning()) warn(event.warning());
  if (event.has_excused_test()) {
    warn(event.excused_test() + " is flaky or fails on the baseline, so it condemns no version");
  }
  if (!event.slow_test().name().empty()) {
    spdlog::info("{}: {} has been running for {}", project, Printable(event.slow_test().name()),
                 FormatDuration(Duration(event.slow_test().running_ms())));
  }
  if (event.has_screening()) OnScreening(lot, event.screening());
  const proto::Timings& timings = event.turn().timings();
  for (const proto::Timing& timing : timings.all()) OnRound(lot, timing.candidate());
  for (const proto::Screening& broken : timings.broken()) OnRound(lot, broken.candidate());
  if (event.has_ended()) OnEnd(job, event.ended());
  if (LogIsTerminal()) Draw();
}

void TrialProgress::OnScreening(CellKey lot, const proto::Screening& screening) {
  const bool is_broken = screening.outcome() == proto::Screening::OUTCOME_BROKEN;
  spdlog::info("{}: {} ({} of {} screened)",
               Printable(CandidateInLot(store_, lot, screening.candidate()).FullName()),
               is_broken                  ? "broken: " + Printable(screening.detail())
               : screening.code().empty() ? "identical"
                                          : "passes",
               ++screened_, versions_);
}

void TrialProgress::OnRound(CellKey lot, uint32_t number) {
  constexpr size_t kRoundsBetweenLines = 10;
  const Candidate candidate = CandidateInLot(store_, lot, number);
  const analysis::Judgement judgement = Judge(candidate.evidence, RuleOfTrial(store_));
  const std::string name = Printable(candidate.FullName());
  if (judgement.verdict) {
    timed_.erase(candidate.key);
    return spdlog::info("{}: {} after {}", name, NameOf(*judgement.verdict),
                        Count(candidate.evidence.timings.size(), "round"));
  }
  const std::string& line = timed_[candidate.key] = fmt::format(
      "{}: round {}, so far {}", name, judgement.rounds, DescribeRatio(judgement.whole.value()));
  if (!LogIsTerminal() && judgement.rounds % kRoundsBetweenLines == 0) spdlog::info("{}", line);
}

void TrialProgress::OnEnd(const PlannedJob& job, const proto::AttemptEnded& ended) {
  if (ended.outcome() != proto::AttemptEnded::OUTCOME_FAILED) return;
  spdlog::log(ended.job_over() ? spdlog::level::err : spdlog::level::warn,
              "{}: its {} failed on {}{}: {}", project_of_lot_.at(job.target.cell),
              TraitsOf(job.target.kind).name, job.worker,
              ended.job_over() ? "" : ", and is tried again", Printable(ended.cause()));
}

void TrialProgress::Draw() const {
  constexpr size_t kMaxLines = 10;
  std::vector<std::string> lines;
  for (const std::string& line : timed_ | std::views::values | std::views::take(kMaxLines)) {
    lines.push_back(line);
  }
  lines.push_back(fmt::format("{} of {} screened, {} being timed", screened_,
                              Count(versions_, "version"), timed_.size()));
  ShowBelowLog(lines);
}

}  // namespace hotgrid
