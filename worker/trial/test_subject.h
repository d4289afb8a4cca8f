#pragma once

#include "worker/trial/subject.h"

namespace hotgrid {

// The tests of the baseline's build, even if its recipe names a command. A version runs these, with
// the baseline's settings for them, so it gains nothing by changing either. Throws NoTests if
// the build has none.
std::unique_ptr<Subject> BuildTestSubject(const LotContext& context);

}  // namespace hotgrid
