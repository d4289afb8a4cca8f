#pragma once

#include <functional>
#include <stop_token>
#include <vector>

#include "coordinator/run/apply_matrix.h"

// The steps that `run` and `judge` share.

namespace hotgrid {

// Opens the store, and calls `work` with a token that a signal stops. After an interruption it says
// what has become of the jobs, and how to resume.
void WithStoreToWrite(const fs::path& path, const Matrix& matrix, bool has_restart,
                      const std::function<void(Store&, const std::stop_token&)>& work);

// The two functions below make the cells of `planned` those of the store. It has the projects of
// the other matrix. They return the source of each project.

// Measures the cells of `measured`, which must be among those of `planned`.
std::vector<ResolvedSource> MeasureCells(Store& store, const Matrix& planned,
                                         const Matrix& measured, const Restarts& restarts,
                                         const std::stop_token& stop);

// Screens and times the versions. `trial` is from TrialMatrixOf.
std::vector<ResolvedSource> JudgeVersions(Store& store, const Matrix& planned, const Matrix& trial,
                                          bool restart, const std::stop_token& stop);

// A failure is only a warning, since the results are safe.
void WriteReportAfterRun(const fs::path& store);

}  // namespace hotgrid
