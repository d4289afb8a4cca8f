#pragma once

#include <string>

#include "proto/job.pb.h"

namespace hotgrid {

// What cannot be read is left empty.
proto::Machine DescribeMachine();

// The kernel's random id for this boot.
std::string BootId();

}  // namespace hotgrid
