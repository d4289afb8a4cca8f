#pragma once

#include "coordinator/output/report/document.h"
#include "coordinator/results/judgements.h"
#include "coordinator/results/store_summary.h"

namespace hotgrid::report {

inline constexpr char kCaveatOnImports[] =
    "Imported cells may also differ in their commits or machines, which their files do not say.";

Tone ToneOf(RankingVerdict verdict);

// `judged` is the version that the pair explains, or null.
Chapter PairChapter(const PairSummary& summary, const PairDetails& details,
                    const JudgedVersion* judged, double persistence);

}  // namespace hotgrid::report
