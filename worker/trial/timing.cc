#include "worker/trial/timing.h"

#include <algorithm>
#include <list>
#include <random>
#include <span>

#include "common/trial/sequential.h"

namespace hotgrid {
namespace {

// More would share a run of the baseline that is too far from theirs to cancel the drift.
constexpr size_t kVersionsInATurn = 4;

struct Contender {
  const proto::Lot::Candidate& candidate;
  SequentialTest test;
  std::optional<VersionBuild> build = {};
  bool is_broken = false;
};

// 0 if the times of the tests are not known.
double CoveringSeconds(const RunCost& run, const proto::Lot::Candidate& candidate) {
  double seconds = 0;
  for (const uint32_t test : candidate.covering_tests()) {
    if (test < run.test_seconds.size()) seconds += run.test_seconds[test];
  }
  return seconds;
}

class LotTimer {
 public:
  explicit LotTimer(const LotContext& context) : context_(context) {
    const proto::Lot& lot = context.workspace.job.lot();
    std::vector<uint32_t> seeds = {lot.rule().seed()};
    for (const proto::Lot::Candidate& candidate : lot.candidates()) {
      SequentialTest& test =
          contenders_.emplace_back(Contender{candidate, SequentialTest(lot.rule())}).test;
      for (const proto::Timing& timing : candidate.timings()) {
        test.Add(timing.baseline_cost(), timing.version_cost());
      }
      // A resumed trial does not go through the same orders again.
      seeds.push_back(test.rounds());
    }
    std::seed_seq sequence(seeds.begin(), seeds.end());
    random_.seed(sequence);
  }

  void Run() {
    // The coordinator asked for a round, so one is made even if this machine's arithmetic has just
    // decided what the coordinator's has not.
    std::vector<Contender*> active = Undecided();
    if (active.empty() && !contenders_.empty()) active = {&contenders_.front()};
    if (active.empty()) return;

    subject_ = BuildSubject(context_);
    for (Contender* contender : active) Build(*contender);
    context_.enter_phase("time");
    std::erase_if(active, [](const Contender* contender) { return contender->is_broken; });
    for (; !active.empty(); active = Undecided()) {
      std::ranges::shuffle(active, random_);
      for (size_t first = 0; first < active.size(); first += kVersionsInATurn) {
        TakeTurn(
            std::span(active).subspan(first, std::min(kVersionsInATurn, active.size() - first)));
      }
    }
  }

 private:
  std::vector<Contender*> Undecided() {
    std::vector<Contender*> undecided;
    for (Contender& contender : contenders_) {
      if (!contender.is_broken && !contender.test.IsOver()) undecided.push_back(&contender);
    }
    return undecided;
  }

  static void Condemn(Contender& contender, const BrokenVersion& why, proto::Event& event) {
    contender.is_broken = true;
    proto::Screening& broken = *event.mutable_turn()->mutable_timings()->add_broken();
    broken.set_candidate(contender.candidate.number());
    broken.set_outcome(proto::Screening::OUTCOME_BROKEN);
    broken.set_detail(why.what());
  }

  void Build(Contender& contender) {
    const proto::Lot::Candidate& candidate = contender.candidate;
    try {
      contender.build = subject_->Build(candidate, context_.workspace.scratch / "candidates" /
                                                       std::to_string(candidate.number()));
    } catch (const BrokenVersion& why) {
      proto::Event event;
      Condemn(contender, why, event);
      context_.record(std::move(event));
    }
  }

  void TakeTurn(std::span<Contender*> versions) {
    // Null is the baseline.
    std::vector<Contender*> order(versions.begin(), versions.end());
    order.push_back(nullptr);
    std::ranges::shuffle(order, random_);

    proto::Event event;
    std::map<const Contender*, RunCost> runs;
    for (Contender* contender : order) {
      if (contender == nullptr) {
        runs[nullptr] = subject_->Time(nullptr);
        continue;
      }
      try {
        runs[contender] = subject_->Time(&contender->build.value());
      } catch (const BrokenVersion& why) {
        Condemn(*contender, why, event);
      }
    }

    for (Contender* contender : versions) {
      if (contender->is_broken) continue;
      const RunCost& baseline = runs.at(nullptr);
      const RunCost& version = runs.at(contender);
      contender->test.Add(baseline.cost, version.cost);
      proto::Timing& timing = *event.mutable_turn()->mutable_timings()->add_all();
      timing.set_candidate(contender->candidate.number());
      timing.set_round(contender->test.rounds());
      timing.set_baseline_cost(baseline.cost);
      timing.set_version_cost(version.cost);
      timing.set_baseline_covering(CoveringSeconds(baseline, contender->candidate));
      timing.set_version_covering(CoveringSeconds(version, contender->candidate));
    }
    context_.record(std::move(event));
  }

  const LotContext& context_;
  std::list<Contender> contenders_;
  std::mt19937_64 random_;
  std::unique_ptr<Subject> subject_;
};

}  // namespace

void TimeLot(const LotContext& context) { LotTimer(context).Run(); }

}  // namespace hotgrid
