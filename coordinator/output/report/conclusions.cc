#include "coordinator/output/report/conclusions.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <ranges>

#include "common/text.h"
#include "coordinator/analysis/verdict.h"
#include "coordinator/output/report/cell_tiles.h"
#include "coordinator/output/report/pair_chapter.h"
#include "coordinator/output/tables/advice.h"
#include "coordinator/output/text/answers.h"
#include "coordinator/output/text/cell_warnings.h"
#include "coordinator/output/text/comparison_text.h"

namespace hotgrid::report {
namespace {

using analysis::Verdict;

// What to say about the cells that match, if there are any.
struct CellGroup {
  std::function<bool(const CellSummary&)> matches;
  Tone tone;
  // These follow "1 of 5 cells" and "2 of 5 cells".
  std::string singular;
  std::string plural;
  std::string advice;
};

bool HasVerdict(const CellSummary& cell, Verdict verdict) {
  return cell.consistency && cell.consistency->verdict && *cell.consistency->verdict == verdict;
}

CellGroup GroupWithVerdict(Verdict verdict, std::string singular, std::string plural) {
  return {[verdict](const CellSummary& cell) { return HasVerdict(cell, verdict); }, Tone::kDoubtful,
          std::move(singular), std::move(plural), AsSentence(MeaningOf(verdict))};
}

std::vector<CellGroup> CellGroups() {
  const auto in_state = [](std::vector<CellState> states) {
    return [states = std::move(states)](const CellSummary& cell) {
      return std::ranges::count(states, cell.status.state) > 0;
    };
  };
  const auto lacks_verdict = [](bool has_repeats) {
    return [=](const CellSummary& cell) {
      return cell.consistency && !cell.consistency->verdict &&
             (cell.consistency->repeats > 1) == has_repeats;
    };
  };
  return {
      {in_state({CellState::kFailed}), Tone::kBad, "failed", "failed",
       "The grid below has the causes. `hotgrid logs CELL` shows what a cell printed, and a new "
       "run tries again."},
      {in_state({CellState::kPending, CellState::kRunning}), Tone::kPlain, "is not finished",
       "are not finished",
       "The figures are of the repeats so far. `hotgrid run` resumes, unless it is still running."},
      {[](const CellSummary& cell) {
         return cell.consistency && cell.consistency->bias.is_biased();
       },
       Tone::kBad, "is biased", "are biased",
       "Such a cell's shares are not the truth, however well its repeats agree. Its page has the "
       "cause, and the profiler to use."},
      {[](const CellSummary& cell) {
         return cell.consistency && !cell.consistency->outcomes.failed.empty();
       },
       Tone::kDoubtful, "has failing tests", "have failing tests",
       "Their samples count, though they may have ended early. A cell's page names them."},
      {[](const CellSummary& cell) { return cell.is_recommended; }, Tone::kGood,
       "is stable and not biased", "are stable and not biased",
       AsSentence(MeaningOf(Verdict::kStable)) + " The ranking can be used."},
      {[](const CellSummary& cell) {
         return HasVerdict(cell, Verdict::kStable) && !cell.is_recommended &&
                !cell.consistency->bias.is_biased();
       },
       Tone::kPlain, "is stable, but not known to be true", "are stable, but not known to be true",
       "Repeats also agree where the profiler is biased, has a handful of samples, or tests fail. "
       "Of an imported cell, hotgrid cannot tell."},
      GroupWithVerdict(Verdict::kShortOfSamples, "is short of samples", "are short of samples"),
      GroupWithVerdict(Verdict::kVariesBetweenRuns, "varies between runs", "vary between runs"),
      GroupWithVerdict(Verdict::kNotStable, "is not stable", "are not stable"),
      {lacks_verdict(false), Tone::kPlain, "has a single repeat", "have a single repeat",
       "One says nothing about noise. Raise \"repeats\"."},
      {lacks_verdict(true), Tone::kPlain, "has too few samples for a verdict",
       "have too few samples for a verdict",
       "For lock waits that may be good news. Otherwise, check the workload."},
      {[](const CellSummary& cell) { return !DescribeProblems(cell.problems).empty(); },
       Tone::kDoubtful, "has a warning", "have warnings",
       "They stand below each figure of those cells."}};
}

void AddFindingsOnCells(std::span<const ProjectSummary> projects, std::vector<Finding>& findings) {
  std::vector<const CellSummary*> cells;
  for (const ProjectSummary& project : projects) {
    for (const CellSummary& cell : project.cells) {
      if (cell.status.state != CellState::kSkipped) cells.push_back(&cell);
    }
  }
  for (const CellGroup& group : CellGroups()) {
    Finding finding{.tone = group.tone, .advice = group.advice};
    for (const CellSummary* cell : cells) {
      if (group.matches(*cell))
        finding.links.push_back({cell->cell.name.Text(), CellChapterId(cell->cell.name)});
    }
    const size_t count = finding.links.size();
    if (count == 0) continue;
    const std::string which = cells.size() == 1 ? "The cell"
                              : count < cells.size()
                                  ? fmt::format("{} of {} cells", count, cells.size())
                              : count == 2 ? "Both cells"
                                           : fmt::format("All {} cells", count);
    finding.text = fmt::format("{} {}.", which, count == 1 ? group.singular : group.plural);
    findings.push_back(std::move(finding));
  }
}

// For each metric of the first projects, the hottest method of the most trustworthy cell.
void AddHottest(std::span<const ProjectSummary> projects, std::vector<Finding>& findings) {
  constexpr size_t kMostNamed = 3;
  const auto trust_in = [](const CellSummary* cell) { return TrustIn(cell->consistency.value()); };
  // All projects come up before any has its second metric.
  std::map<std::pair<Metric, const ProjectSummary*>, const CellSummary*> best;
  for (const ProjectSummary& project : projects) {
    for (const CellSummary& cell : project.cells) {
      if (cell.hottest.methods.empty()) continue;
      const CellSummary*& known = best[{cell.cell.name.metric, &project}];
      if (known == nullptr || trust_in(&cell) < trust_in(known)) known = &cell;
    }
  }
  for (const CellSummary* cell : best | std::views::values | std::views::take(kMostNamed)) {
    findings.push_back({ToneOfVerdict(*cell),
                        fmt::format("In {}, {}", cell->cell.name, DescribeHottest(cell->hottest)),
                        DescribeTrust(cell->consistency.value())});
  }
}

// The one part in which the names of two cells differ.
struct Contrast {
  // The index of that part. It orders the findings.
  int part_index = 0;
  // As in "The profilers hprof and jfr".
  std::string subject;
  // What to do if they disagree.
  std::string_view advice;
  auto operator<=>(const Contrast&) const = default;
};

std::optional<Contrast> ContrastOf(const PairSummary& pair) {
  const CellName& a = pair.first;
  const CellName& b = pair.second;
  std::vector<Contrast> found;
  int parts = 0;
  const auto check = [&](std::string_view what, std::string_view x, std::string_view y,
                         std::string_view advice) {
    const int part_index = parts++;
    if (x == y) return;
    // So that 8 comes before 17.
    const auto key = [](std::string_view name) { return std::pair(ParseNumber<int>(name), name); };
    if (key(y) < key(x)) std::swap(x, y);
    found.push_back(
        {part_index, fmt::format("{} {} and {}", what, x.empty() ? "default" : x, y), advice});
  };
  check("The profilers", a.profiler, b.profiler,
        "Do not take one's ranking for the other's. `hotgrid calibrate` says which is nearer the "
        "truth.");
  check("The JDKs", a.jdk, b.jdk, "Profile on the JDK that you deploy.");
  check("The JVM settings", a.jvm, b.jvm, "Profile with the options that you deploy.");
  check("The metrics", NameOf(a.metric), NameOf(b.metric),
        "One does not stand in for the other, so measure what you mean to improve.");
  return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
}

std::string_view VerbFor(RankingVerdict verdict) {
  switch (verdict) {
    case RankingVerdict::kAgree:
      return "agree";
    case RankingVerdict::kUnclear:
      return "cannot be told apart from noise";
    case RankingVerdict::kUntested:
      return "could not be tested";
    case RankingVerdict::kDisagree:
      break;
  }
  return "disagree";
}

std::string AdviceOnRankings(const Contrast& contrast, const PairSummary& pair) {
  switch (pair.rankings) {
    case RankingVerdict::kAgree:
      return fmt::format(
          "Their rankings overlap by {} or more, or differ only in close or minor methods. That "
          "says nothing of shares, which a pair's page has.",
          analysis::kStableOverlap);
    case RankingVerdict::kUnclear:
      return fmt::format(
          "Their overlap is below {}, but chance could explain that. More repeats and samples "
          "would settle it.",
          analysis::kStableOverlap);
    case RankingVerdict::kUntested:
      return fmt::format("They may well disagree, but {}.", pair.why_rankings_untested);
    case RankingVerdict::kDisagree:
      break;
  }
  return std::string(contrast.advice);
}

Finding FindingOnContrast(const Contrast& contrast, std::vector<PairSummary> pairs) {
  const size_t all = pairs.size();
  const RankingVerdict verdict = WorstRankingVerdict(pairs);
  std::erase_if(pairs, [&](const PairSummary& pair) { return pair.rankings != verdict; });
  Finding finding{
      ToneOf(verdict),
      fmt::format("{} {}{}.", contrast.subject, VerbFor(verdict),
                  all == 1 ? "" : fmt::format(" in {} of {} comparisons", pairs.size(), all)),
      AdviceOnRankings(contrast, pairs.front())};
  if (const auto confounded = std::ranges::count_if(pairs, &PairSummary::is_confounded)) {
    finding.advice +=
        fmt::format(" In {} the cells are not like for like, as the pair's page says.",
                    Count(confounded, "comparison"));
  }
  for (const PairSummary& pair : pairs) {
    finding.links.push_back(
        {fmt::format("{} against {}{}", pair.first, pair.second.WithoutProject(),
                     pair.overlap ? fmt::format(": {:.2f}", *pair.overlap) : ""),
         PairChapterId(pair.first, pair.second)});
  }
  return finding;
}

std::vector<Finding> FindingsOnContrasts(std::span<const ProjectSummary> projects) {
  std::map<Contrast, std::vector<PairSummary>> groups;
  for (const ProjectSummary& project : projects) {
    for (const PairSummary& pair : project.pairs) {
      if (const auto contrast = ContrastOf(pair)) groups[*contrast].push_back(pair);
    }
  }
  std::vector<Finding> findings;
  for (auto& [contrast, pairs] : groups)
    findings.push_back(FindingOnContrast(contrast, std::move(pairs)));
  std::ranges::stable_sort(findings, std::greater(), &Finding::tone);
  return findings;
}

std::string_view ClauseOnVersions(ChangeVerdict verdict) {
  switch (verdict) {
    case ChangeVerdict::kWithinNoise:
      return "no method changed by more than noise";
    case ChangeVerdict::kUntested:
      return "not all changes could be tested";
    case ChangeVerdict::kChanged:
      break;
  }
  return "the profile changed";
}

std::vector<Finding> FindingsOnVersions(std::span<const ProjectSummary> projects) {
  constexpr size_t kMostChanges = 3;
  std::vector<Finding> findings;
  for (const ProjectSummary& project : projects) {
    if (project.against_baseline.empty()) continue;
    const ChangeVerdict verdict = MostNotableChange(project.against_baseline);
    Finding& finding = findings.emplace_back();
    finding.text = fmt::format("From {} to {}, {}.", project.against_baseline.front().first.project,
                               project.name, ClauseOnVersions(verdict));
    size_t described = 0;
    for (const PairSummary& pair : project.against_baseline) {
      finding.links.push_back(
          {pair.second.WithoutProject(), PairChapterId(pair.first, pair.second)});
      if (verdict != ChangeVerdict::kWithinNoise && pair.change == verdict &&
          described++ < kMostChanges) {
        finding.advice +=
            fmt::format("In {}, {}. ", pair.second.WithoutProject(), DescribeChange(pair));
      }
    }
  }
  return findings;
}

void AddWithinLimit(std::vector<Finding> more, std::vector<Finding>& findings) {
  constexpr size_t kMostOfAKind = 6;
  if (const size_t count = more.size(); count > kMostOfAKind) {
    more.resize(kMostOfAKind - 1);
    more.push_back({.text = fmt::format("The projects' pages have {} more such comparisons.",
                                        count - more.size())});
  }
  std::ranges::move(more, std::back_inserter(findings));
}

}  // namespace

std::vector<Finding> Conclusions(std::span<const ProjectSummary> projects) {
  if (projects.empty())
    return {{.text = "The store has no cell yet.",
             .advice = "`hotgrid run` or `hotgrid import` adds some."}};
  std::vector<Finding> findings;
  AddHottest(projects, findings);
  AddFindingsOnCells(projects, findings);
  AddWithinLimit(FindingsOnVersions(projects), findings);
  AddWithinLimit(FindingsOnContrasts(projects), findings);
  const auto has_imported_pair = [](const ProjectSummary& project) {
    return std::ranges::any_of(project.pairs, &PairSummary::is_imported);
  };
  if (std::ranges::any_of(projects, has_imported_pair))
    findings.push_back({.text = kCaveatOnImports});
  return findings;
}

}  // namespace hotgrid::report
