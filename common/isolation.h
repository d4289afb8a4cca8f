#pragma once

#include "proto/job.pb.h"

namespace hotgrid {

// What gets a fresh JVM in a cell with these settings and tests. Never ISOLATION_BUILD.
inline proto::Workload::Isolation EffectiveIsolation(const proto::Workload& workload,
                                                     const proto::TestList& tests) {
  if (workload.isolation() != proto::Workload::ISOLATION_BUILD) return workload.isolation();
  return tests.has_jvm_per_class() ? proto::Workload::ISOLATION_CLASS
                                   : proto::Workload::ISOLATION_SUITE;
}

}  // namespace hotgrid
