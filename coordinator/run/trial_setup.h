#pragma once

#include <vector>

#include "coordinator/matrix/matrix.h"
#include "coordinator/run/sources.h"
#include "coordinator/run/worker_info.h"
#include "coordinator/store/store.h"

// Brings the store's trial into line with a matrix. `sources` has one entry for each project.

namespace hotgrid {

// The matrix with one cell for each project that has versions: its first, without a profiler.
// Throws InputError if there is no version, or one cannot be measured by the matrix's rule.
Matrix TrialMatrixOf(const Matrix& matrix);

// Makes the versions whose sources could be read the store's current candidates. A new one goes
// into a new lot, and so does each with `restart`, or if it needs a worker that the matrix has
// lost. `trial` is from TrialMatrixOf.
void SetUpTrial(Store& store, const Matrix& trial, const std::vector<ResolvedSource>& sources,
                const std::vector<WorkerInfo>& infos, bool restart);

// Takes out of sight each verdict whose baseline or version the matrix has changed.
void RetireOutdatedCandidates(Store& store, const Matrix& matrix,
                              const std::vector<ResolvedSource>& sources);

}  // namespace hotgrid
