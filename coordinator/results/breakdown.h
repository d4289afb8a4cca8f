#pragma once

#include <string>
#include <vector>

#include "coordinator/results/ranked_profile.h"
#include "coordinator/results/row_kind.h"

// The figures of `top --by`.

namespace hotgrid {

// The weight of a list, split up in another way.
struct Breakdown {
  struct Row {
    // A test, a thread, or a line as Profile::PlaceOf names it.
    std::string name;
    // For a line, the label of its method.
    std::string method;
    Tally tally;
    analysis::Figure share;
  };

  // The denominator of the shares, as in the list of methods.
  Tally total;
  // The heaviest first.
  std::vector<Row> rows = {};
};

// The profile must have stacks. Throws InputError if they have no tests or no threads to show.
Breakdown BreakdownBy(RowKind kind, const RankedProfile& profile);

}  // namespace hotgrid
