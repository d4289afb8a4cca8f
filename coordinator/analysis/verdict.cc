#include "coordinator/analysis/verdict.h"

#include <stdexcept>

namespace hotgrid::analysis {

std::string_view NameOf(Verdict verdict) {
  switch (verdict) {
    case Verdict::kStable:
      return "stable";
    case Verdict::kVariesBetweenRuns:
      return "varies between runs";
    case Verdict::kShortOfSamples:
      return "short of samples";
    case Verdict::kNotStable:
      return "not stable";
  }
  throw std::logic_error("invalid Verdict");
}

bool IsRecommended(const Consistency& cell) {
  return cell.verdict && *cell.verdict == Verdict::kStable && cell.bias.verdict &&
         !cell.bias.is_biased() && cell.samples_per_repeat >= kFewestSamplesToRank &&
         cell.outcomes.failed.empty();
}

}  // namespace hotgrid::analysis
