#pragma once

#include <set>

#include "common/archive.h"
#include "common/profile/reader.h"

// The readers behind ReadRecording. Their errors leave naming the file to it.

namespace hotgrid {

Recorded ReadJfr(UnpackedFile& file, const ReadOptions& options);
Recorded ReadHprof(UnpackedFile& file, const ReadOptions& options);

// The metric to read from a file that has samples of the metrics in `present`.
Metric ChooseMetric(const std::set<Metric>& present, const ReadOptions& options);

}  // namespace hotgrid
