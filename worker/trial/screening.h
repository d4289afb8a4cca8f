#pragma once

#include "worker/trial/subject.h"

namespace hotgrid {

// Builds and tests each candidate that the job's `repeats` names, and records a Screening of it.
void ScreenLot(const LotContext& context);

}  // namespace hotgrid
