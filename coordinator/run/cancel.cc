#include "coordinator/run/cancel.h"

#include <ranges>
#include <set>

#include "coordinator/run/recordings.h"
#include "coordinator/run/worker_info.h"
#include "coordinator/store/jobs.h"

namespace hotgrid {

size_t CancelJobs(Store& store, const std::string& worker, WorkerClient& client) {
  const proto::Description description = client.Describe(std::nullopt);
  RequireNotBusy(description);
  std::vector<std::string> jobs(description.jobs().begin(), description.jobs().end());
  std::set<std::string> left(jobs.begin(), jobs.end());
  for (const std::string& id : OpenJobIds(store, worker)) {
    if (left.insert(id).second) jobs.push_back(id);
  }
  const auto withdraw_the_rest = [&] {
    // The last goes first, so that none starts when the one before it has ended.
    for (const std::string& id : jobs | std::views::reverse) {
      if (left.contains(id) &&
          client.Withdraw(id, /*unless_started=*/false) == proto::Withdrawal::RESULT_NOT_HELD) {
        CloseLostJob(store, id);
        left.erase(id);
      }
    }
  };
  withdraw_the_rest();

  // A worker that cannot write cannot record that a job has ended.
  constexpr Duration kPausedTimeout = std::chrono::seconds(30);
  auto last_response = std::chrono::steady_clock::now();
  for (std::string pause_reason; !left.empty();) {
    if (!pause_reason.empty() &&
        std::chrono::steady_clock::now() - last_response >= kPausedTimeout) {
      throw WorkerFault("it is paused: {}; make room, and cancel again", pause_reason);
    }
    const std::optional<proto::ListenResponse> response =
        client.Listen(pause_reason.empty() ? kListenTimeout : kPausedTimeout, pause_reason, {});
    if (!response) {
      // Someone else may have evicted them, and then no event would ever come.
      if (pause_reason.empty()) withdraw_the_rest();
      continue;
    }
    last_response = std::chrono::steady_clock::now();
    pause_reason = response->pause_reason();
    if (!response->has_event()) continue;
    const proto::Event& event = response->event();
    if (const std::optional<PlannedJob> job = FindJob(store, event.job())) {
      const StoredCell cell = GetCell(store, job->target.cell);
      DownloadRecordings(client, event, RecordingsFolderOf(store, cell, event.repeat().number()));
    }
    CommitEvent(store, event);
    client.Acknowledge(event);
    if (event.ended().job_over()) left.erase(event.job());
  }
  return jobs.size();
}

}  // namespace hotgrid
