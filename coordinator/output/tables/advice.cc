#include "coordinator/output/tables/advice.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "common/text.h"
#include "coordinator/analysis/verdict.h"

namespace hotgrid {
namespace {

using analysis::Consistency;
using analysis::Verdict;

// The samples needed are known only within a factor of two, so more digits would mislead.
double TwoDigits(double value) {
  const double step = std::pow(10, std::max(std::floor(std::log10(value)) - 1, 0.0));
  return std::round(value / step) * step;
}

std::string AdviceOnSamples(const Consistency& cell) {
  if (!cell.samples_needed) return "take more samples, by raising \"forks\"";
  const analysis::SamplesNeeded& needed = *cell.samples_needed;
  const double low = needed.more_than / cell.samples_per_repeat;
  if (!needed.at_most) {
    return fmt::format("go by shares: {:.0f} times the samples would not settle the order", low);
  }
  const double high = *needed.at_most / cell.samples_per_repeat;
  const std::string times = std::round(low) == 1 ? fmt::format("up to {:.0f}", high)
                                                 : fmt::format("{:.0f} to {:.0f}", low, high);
  return fmt::format("take {} times the samples ({:.0f} to {:.0f} a repeat)", times,
                     TwoDigits(needed.more_than), TwoDigits(*needed.at_most));
}

}  // namespace

std::string MeaningOf(Verdict verdict) {
  switch (verdict) {
    case Verdict::kStable:
      return fmt::format(
          "two repeats typically overlap by {} or more, so they rank the hot methods alike.",
          analysis::kStableOverlap);
    case Verdict::kVariesBetweenRuns:
      return "the top ten's counts vary over twice as much as sampling explains, so the runs "
             "themselves differ, as through the JIT compiler, threads or a busy machine. Sampling "
             "faster will not help. Raise \"forks\" to average over runs, and use a quiet machine.";
    case Verdict::kShortOfSamples:
      return "the repeats disagree, but about as much as chance makes them with so few samples. "
             "Raise \"forks\", shorten the profiler's interval, or lengthen the workload.";
    case Verdict::kNotStable:
      return "the repeats disagree. Their counts may be bytes, so hotgrid cannot tell whether they "
             "lack samples or the runs differ. Pooling more runs into each repeat helps with both.";
  }
  throw std::logic_error("invalid Verdict");
}

std::string AdviceOn(const Consistency& cell) {
  if (cell.bias.is_biased()) return "it is biased, so " + cell.bias.remedy;
  if (cell.repeats < 2) return "raise \"repeats\": one says nothing about noise";
  if (!cell.verdict) return "check the workload: the repeats have next to no samples";
  if (*cell.verdict == Verdict::kShortOfSamples) return AdviceOnSamples(cell);
  if (*cell.verdict != Verdict::kStable)
    return "raise \"forks\", to pool more runs into each repeat";
  if (cell.samples_per_repeat < analysis::kFewestSamplesToRank) {
    return fmt::format("take more samples: under {:.0f} a repeat can agree by chance",
                       analysis::kFewestSamplesToRank);
  }
  if (const size_t failed = cell.outcomes.failed.size()) {
    return fmt::format("mend or exclude {}, which may have ended early",
                       Count(failed, "failing test"));
  }
  if (!IsRecommended(cell)) return "check its profiler: the repeats agree, but may all be biased";
  // Ties that are broken the same way in every repeat look like agreement.
  if (cell.tied_in_top == 0) return "use the ranking";
  return fmt::format("use the ranking, but for its ties ({} of the top ten)", cell.tied_in_top);
}

std::string_view CaveatOnDispersion(const Consistency& cell) {
  if (!cell.may_count_bytes) return "";
  return "The counts of an imported memory cell may be bytes. If so, its dispersion is far too "
         "high.";
}

}  // namespace hotgrid
