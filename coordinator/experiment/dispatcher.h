#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "coordinator/experiment/sources.h"
#include "coordinator/fleet/worker_client.h"
#include "coordinator/store/jobs.h"

namespace hotgrid {

// Told of each event once the store has committed it.
using EventObserver = std::function<void(const StoredJob& job, const proto::Event& event)>;

// Moves one event from the worker to the store: it is committed, and only then acknowledged.
// False if none came within `wait`.
bool CollectEvent(Store& store, WorkerClient& worker, Duration wait, const EventObserver& observe);

// Keeps a worker's queue in step with what the store's planned cells lack, for one run.
class Dispatcher {
 public:
  // `sources` has one for each project of the matrix. All must outlive the dispatcher.
  Dispatcher(Store& store, const Matrix& matrix, const std::vector<ResolvedSource>& sources,
             std::string worker_name, EventObserver observe);

  // Returns when every cell is done or has failed in this run. All that it knows is in the store,
  // so after WorkerGone it can simply be called again.
  void Drive(WorkerClient& worker);

 private:
  void CloseLostJobs(WorkerClient& worker);
  // Returns whether any job is open afterwards.
  bool Reconcile(WorkerClient& worker);
  std::vector<Need> Needs();
  void Submit(WorkerClient& worker, PlannedJob planned);
  void FailUnresolved(const StoredJob& job, const std::string& cause);
  void Observe(const StoredJob& job, const proto::Event& event);
  proto::Job TermsOf(const StoredCell& cell) const;

  Store& store_;
  const Matrix& matrix_;
  const std::vector<ResolvedSource>& sources_;
  std::string worker_name_;
  EventObserver observe_;

  std::map<std::string, size_t> project_of_cell_;
  std::set<CellKey> failed_;
  // A job has ended in a way that may leave work to plan.
  bool unsettled_ = false;
};

}  // namespace hotgrid
