#pragma once

#include "proto/job.pb.h"
#include "proto/spool.pb.h"

// How far a job has got, as its events show.

namespace hotgrid {

// The cause of an attempt during which the worker died. Stored events are recognised by this text.
inline constexpr char kWorkerDiedCause[] = "the worker died";

// Whether the event is the result of the next run in Job.repeats.
bool IsResult(const proto::Event& event);

// Whether `results` results complete the job. Always false for a kind that has no runs.
bool HasAllResults(const proto::Job& job, uint32_t results);

// Updates `progress` with the job's next event.
void UpdateProgress(proto::Progress& progress, const proto::Event& event);

// Gives the lot's candidates their timings, and removes those that are broken.
void AddTimings(const proto::Timings& timings, proto::Lot& lot);

}  // namespace hotgrid
