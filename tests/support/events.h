#pragma once

#include <string>

#include "common/profile/profile.h"
#include "proto/job.pb.h"

// Made-up events, for tests of what carries and stores them.

namespace hotgrid::testing {

// In the test "T.t", shop.A.a() calls shop.B.b(), which calls java.X.x(). Each is the leaf of 1,
// 2 and 4 samples. 8 more have only java.X.x().
Profile SmallProfile();

proto::Event PhaseEvent(const std::string& phase);
proto::Event RepeatEvent(uint32_t number);
// The test "T.t" calls shop.A.a() 3 times.
proto::Event CallsEvent();
proto::Event EndEvent(proto::AttemptEnded::Outcome outcome, bool job_over);

}  // namespace hotgrid::testing
