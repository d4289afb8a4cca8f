#include "coordinator/output/report/cell_tiles.h"

#include <fmt/core.h>

#include "common/process.h"
#include "common/text.h"
#include "coordinator/analysis/verdict.h"

namespace hotgrid::report {
namespace {

bool IsComplete(const CellStatus& status) {
  switch (status.state) {
    case CellState::kDone:
    case CellState::kImported:
    case CellState::kUnplanned:
      return true;
    case CellState::kPending:
    case CellState::kRunning:
    case CellState::kFailed:
    case CellState::kSkipped:
      break;
  }
  return false;
}

Tone ToneOfState(const CellStatus& status) {
  return status.state == CellState::kFailed ? Tone::kBad : Tone::kPlain;
}

Tiles::Tile TileOf(const CellSummary& summary) {
  constexpr size_t kLongestCause = 160;
  const StoredCell& cell = summary.cell;
  const CellStatus& status = summary.status;
  const std::optional<analysis::Consistency>& consistency = summary.consistency;
  Tiles::Tile tile{{cell.name.WithoutProject(), CellChapterId(cell.name)},
                   ToneOfState(status),
                   NameOf(status.state)};
  std::vector<std::string> details;
  if (!cell.repeats.empty()) {
    details.push_back(IsComplete(status) ? Count(cell.repeats.size(), "repeat")
                                         : fmt::format("{} of {}", cell.repeats.size(),
                                                       Count(cell.planned, "repeat")));
  }
  if (consistency) {
    const analysis::Figure& overlap = consistency->In(analysis::MethodSet::kUnion).wrbo.median;
    if (overlap) details.push_back(fmt::format("WRBO {:.3f}", *overlap));
    if (const size_t failed = consistency->outcomes.failed.size())
      details.push_back(Count(failed, "failing test"));
    if (IsComplete(status)) tile.tone = ToneOfVerdict(summary);
    if (IsComplete(status) && consistency->bias.is_biased()) {
      tile.state = "biased";
    } else if (IsComplete(status) && consistency->verdict) {
      tile.state = NameOf(*consistency->verdict);
    } else if (IsComplete(status)) {
      tile.state = consistency->samples_per_repeat == 0 ? "no samples" : "no verdict";
    }
  }
  if (!status.reason.empty()) {
    details.push_back(status.reason.size() > kLongestCause
                          ? status.reason.substr(0, kLongestCause) + "…"
                          : status.reason);
  }
  tile.detail = Join(details, " · ");
  if (const auto& methods = summary.hottest.methods; !methods.empty()) {
    tile.method = ForReading(methods.front().name);
    tile.share = Percent(methods.front().share);
  }
  return tile;
}

}  // namespace

Tone ToneOfVerdict(const CellSummary& summary) {
  const analysis::Consistency& cell = summary.consistency.value();
  if (cell.bias.is_biased()) return Tone::kBad;
  if (summary.is_recommended) return Tone::kGood;
  return cell.verdict && *cell.verdict != analysis::Verdict::kStable ? Tone::kDoubtful
                                                                     : Tone::kPlain;
}

std::optional<Finding> FindingOnState(const CellSummary& summary) {
  const auto& [state, phase, reason] = summary.status;
  if (state == CellState::kDone || state == CellState::kImported) return std::nullopt;
  Finding finding{
      ToneOfState(summary.status),
      AsSentence(fmt::format("{}{}{}{}{}", NameOf(state), phase.empty() ? "" : " in the phase ",
                             phase, reason.empty() ? "" : ": ", reason))};
  if (state == CellState::kFailed) {
    finding.advice = fmt::format("`{}` shows what it printed, and a new run tries again.",
                                 ShellWords({"hotgrid", "logs", summary.cell.name.Text()}));
  } else if (!IsComplete(summary.status) && !summary.cell.repeats.empty()) {
    finding.advice = "The figures are of the repeats that it has so far.";
  }
  return finding;
}

Tiles TilesOf(const std::vector<CellSummary>& cells) {
  Tiles row;
  for (const CellSummary& cell : cells) row.tiles.push_back(TileOf(cell));
  return row;
}

}  // namespace hotgrid::report
