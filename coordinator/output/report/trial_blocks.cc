#include "coordinator/output/report/trial_blocks.h"

#include <algorithm>
#include <ranges>

#include "common/process.h"
#include "common/text.h"
#include "coordinator/output/text/judgement_text.h"

namespace hotgrid::report {
namespace {

std::string PairOf(const JudgedVersion& version) {
  if (!version.explanation) return "";
  return PairChapterId(version.explanation->baseline, version.explanation->version);
}

Chart IntervalChart(const TrialSummary& trial) {
  Chart chart{"versions",
              "versions",
              "Each version against its baseline",
              LegendOfRatios(trial.rule) + " The grey band is that margin.",
              {{{"version"}, {"verdict"}, {"ratio"}, {"low"}, {"high"}, {"margin"}}}};
  // A trial has its own runs, so the cells that explain it have no bearing on its figures.
  chart.warnings_from.emplace();
  for (const JudgedVersion& version : trial.versions) {
    const analysis::Judgement& judgement = version.judgement;
    if (!judgement.whole || !judgement.whole->interval) continue;
    chart.data.rows.push_back(
        {version.candidate.FullName(),
         NameOf(judgement.verdict.value_or(analysis::VersionVerdict::kUndecided)),
         judgement.whole->value, judgement.whole->interval->low, judgement.whole->interval->high,
         trial.rule.margin()});
    chart.links.push_back(PairOf(version));
  }
  return chart;
}

}  // namespace

std::string TrialSummary::LeadingPair() const {
  for (const JudgedVersion* version : ByNotability(versions)) {
    if (version->explanation) return PairOf(*version);
  }
  return "";
}

Finding FindingOnVersion(const JudgedVersion& version) {
  using enum analysis::VersionVerdict;
  const std::optional<analysis::VersionVerdict> verdict = version.judgement.verdict;
  Finding finding{verdict == kFaster   ? Tone::kGood
                  : verdict == kSlower ? Tone::kDoubtful
                  : verdict == kBroken ? Tone::kBad
                                       : Tone::kPlain,
                  DescribeVerdict(version), Join(ExplainVerdict(version), " ")};
  if (verdict == kBroken) {
    finding.advice = fmt::format("`{}` has the whole output.",
                                 ShellWords({"hotgrid", "logs", version.candidate.FullName()}));
  }
  if (version.explanation) finding.links = {{"What changed", PairOf(version)}};
  return finding;
}

std::vector<Block> TrialBlocks(const TrialSummary& trial) {
  constexpr size_t kMostInWords = 3;
  std::vector<Block> blocks;
  if (trial.versions.empty()) return blocks;
  const std::vector<const JudgedVersion*> notable = ByNotability(trial.versions);
  for (const JudgedVersion* version : notable | std::views::take(kMostInWords)) {
    blocks.emplace_back(FindingOnVersion(*version));
  }
  if (notable.size() > kMostInWords)
    blocks.emplace_back(Finding{.text = CountVerdicts(trial.versions)});
  if (Chart chart = IntervalChart(trial); !chart.data.rows.empty())
    blocks.emplace_back(std::move(chart));
  if (std::optional<Choice> flames = trial.flames) {
    for (Chart& chart : flames->charts) chart.warnings_from = std::vector{trial.LeadingPair()};
    blocks.emplace_back(std::move(*flames));
  }

  Listing listing{.table = JudgementTable(trial.versions),
                  .warnings_from = std::vector<std::string>()};
  listing.table.title = "Verdicts on the versions";
  std::ranges::transform(trial.versions, std::back_inserter(listing.links), PairOf);
  blocks.emplace_back(std::move(listing));
  return blocks;
}

}  // namespace hotgrid::report
