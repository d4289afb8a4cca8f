#include "coordinator/analysis/consistency.h"

#include <algorithm>

namespace hotgrid::analysis {
namespace {

constexpr uint64_t kConsistencySeed = 0;
// Twice the variance that sampling explains.
constexpr double kMaxDispersion = 2;

void AddOverlaps(const Cell& cell, const Settings& settings, Consistency& result) {
  const Pairs pairs = PairsWithin(cell.repeats.size(), settings.exact_repeats);
  const Resamples resamples(cell.repeats.size(), kConsistencySeed);
  for (const MethodSet set : kMethodSets) {
    const RankedLists lists = ListsOf(cell, set);
    const auto overlaps = [&](Measure measure) {
      return OverlapsOf(pairs, lists, lists, measure, settings.persistence);
    };
    const std::vector<PairOverlap> wrbo = overlaps(Measure::kWrbo);
    const std::vector<bool> members = Members(cell, set);
    result.sets.at(static_cast<size_t>(set)) = {
        static_cast<size_t>(std::count(members.begin(), members.end(), true)),
        SummariseWithin(wrbo, pairs.count, resamples),
        SummariseWithin(overlaps(Measure::kTieAware), pairs.count, resamples)};
    if (set == MethodSet::kUnion) result.drift = DriftOf(cell, wrbo);
  }
}

void AddAppearances(const Cell& cell, Consistency& result) {
  result.appearances.resize(cell.repeats.size());
  for (const size_t appearances : Appearances(cell)) ++result.appearances[appearances - 1];
  result.repeats_to_see_one = RepeatsToSee(1);
  const size_t methods = result.In(MethodSet::kMedian).methods;
  result.repeats_to_see_all =
      methods > 0 ? Figure(RepeatsToSee(methods)) : Undefined{"the median set is empty"};
}

Maybe<Verdict> VerdictFor(const Consistency& cell) {
  const Figure& overlap = cell.In(MethodSet::kUnion).wrbo.median;
  const Figure& dispersion = cell.dispersion;
  // Two lists that differ by a swap at the top overlap by 0.9 exactly, give or take rounding.
  constexpr double kRounding = 1e-12;
  if (!overlap) return Undefined{overlap.reason()};
  if (*overlap >= kStableOverlap - kRounding) return Verdict::kStable;
  if (!dispersion) return Undefined{dispersion.reason()};
  if (*dispersion <= kMaxDispersion) return Verdict::kShortOfSamples;
  return cell.may_count_bytes ? Verdict::kNotStable : Verdict::kVariesBetweenRuns;
}

size_t TiedInTop(const std::vector<MethodShare>& shares) {
  const auto ties_next = [&](size_t i) {
    return i + 1 < shares.size() && shares[i].tally.weight == shares[i + 1].tally.weight;
  };
  size_t tied = 0;
  for (size_t i = 0; i < std::min(kTopMethods, shares.size()); ++i) {
    if (ties_next(i) || (i > 0 && ties_next(i - 1))) ++tied;
  }
  return tied;
}

void AddSampling(const Cell& cell, const Settings& settings, Consistency& result) {
  const Maybe<SamplingModel> model = SamplingModel::Of(cell, settings);
  if (!model) {
    const Undefined why{model.reason()};
    result.baseline = result.baseline_at_ten_times = why;
    result.subsampling = why;
    result.samples_needed = why;
    return;
  }
  result.redrawn_repeats = model->redrawn_repeats();
  result.baseline = model->OverlapAt(1);
  result.baseline_at_ten_times = model->OverlapAt(10);
  result.subsampling = model->SubsamplingCurve();
  if (result.verdict && *result.verdict == Verdict::kShortOfSamples) {
    result.samples_needed = model->SamplesForStability();
  } else {
    result.samples_needed = Undefined{"the cell is not short of samples"};
  }
}

}  // namespace

Consistency ConsistencyOf(const Cell& cell, const Settings& settings) {
  Consistency result{.cell = cell.name,
                     .measured = IsMeasured(cell.kind),
                     .may_count_bytes = MayCountBytes(cell),
                     .repeats = cell.repeats.size(),
                     .samples_per_repeat = cell.SamplesPerRepeat(),
                     .bias = cell.bias,
                     .outcomes = cell.outcomes};
  result.class_loading =
      cell.class_loading ? Figure(*cell.class_loading) : Undefined{"the cell has no whole stacks"};
  AddOverlaps(cell, settings, result);
  AddAppearances(cell, result);

  const std::vector<MethodShare> shares = PooledShares(cell);
  result.dispersion = Dispersion(cell, shares);
  result.precision = PrecisionOf(cell, shares, settings.precision);
  result.verdict = VerdictFor(result);
  result.tied_in_top = TiedInTop(shares);
  AddSampling(cell, settings, result);

  result.tests = SummariseTests(CallingTestsOf(cell));
  return result;
}

}  // namespace hotgrid::analysis
