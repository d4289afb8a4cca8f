#pragma once

#include <optional>
#include <vector>

#include "coordinator/output/report/document.h"
#include "coordinator/results/judgements.h"

namespace hotgrid::report {

// What the report shows of `hotgrid judge`.
struct TrialSummary {
  std::vector<JudgedVersion> versions;
  proto::Rule rule;
  // Of the pair that LeadingPair names.
  std::optional<Choice> flames = {};

  // The id of the chapter that explains the most notable version. Empty if there is none.
  std::string LeadingPair() const;
};

// The verdicts in words, every interval, the differential flame graph, and the table. Empty if
// there is no version.
std::vector<Block> TrialBlocks(const TrialSummary& trial);

// A version's verdict, with what explains it.
Finding FindingOnVersion(const JudgedVersion& version);

}  // namespace hotgrid::report
