#pragma once

#include "worker/trial/subject.h"

namespace hotgrid {

// Times the lot's candidates in turns with the baseline, and records each Turn, until every one has
// a verdict or has had its rounds.
void TimeLot(const LotContext& context);

}  // namespace hotgrid
