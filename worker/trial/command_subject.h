#pragma once

#include "worker/trial/subject.h"

namespace hotgrid {

// The baseline's `command` or `jmh`. Each version gets a clean build, and runs with all its files.
std::unique_ptr<Subject> BuildCommandSubject(const LotContext& context);

}  // namespace hotgrid
