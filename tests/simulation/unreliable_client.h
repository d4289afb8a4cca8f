#pragma once

#include <functional>
#include <vector>

#include "coordinator/fleet/worker_client.h"
#include "tests/simulation/simulated_worker.h"

namespace hotgrid::simulation {

// Requests that are still in the network. They outlive the coordinator that sent them.
using InFlight = std::vector<std::function<void()>>;

// A coordinator's calls to a simulated worker. They may get lost, arrive late or arrive twice, and
// the coordinator may crash before or after each.
class UnreliableClient final : public WorkerClient {
 public:
  UnreliableClient(std::string store, SimulatedWorker& simulated, FaultInjector& faults,
                   const bool& coordinator_is_dead, InFlight& in_flight)
      : store_(std::move(store)),
        worker_(simulated),
        faults_(faults),
        coordinator_is_dead_(coordinator_is_dead),
        in_flight_(in_flight) {}

  proto::Description Describe(const std::optional<proto::Slurm>& slurm) override;
  proto::JdkAnswer FindJdk(const proto::FindJdkRequest& request) override;
  void Submit(proto::Job job, const fs::path& archive) override;
  void Resume() override;
  proto::Withdrawal::Result Withdraw(const std::string& job, bool unless_started) override;
  std::optional<proto::ListenResponse> Listen(Duration timeout, const std::string& pause_reason,
                                              const std::stop_token& wake) override;
  void Download(const proto::Event& repeat, uint32_t index,
                const std::function<void(std::string_view)>& consume) override;
  void Acknowledge(const proto::Event& event) override;

  // If set, it runs at the start of each call that reaches the queue. It may throw.
  std::function<void()> before_call;
  // If set, it sees each event that the worker is told to delete.
  std::function<void(const proto::Event&)> before_acknowledge;

 private:
  // `call` must own all that it uses, since it may run long after.
  template <typename Answer>
  Answer Ask(const std::function<Answer(Queue&)>& call);
  void MaybeCrash();

  std::string store_;
  SimulatedWorker& worker_;
  FaultInjector& faults_;
  const bool& coordinator_is_dead_;
  InFlight& in_flight_;
  size_t calls_ = 0;
};

}  // namespace hotgrid::simulation
