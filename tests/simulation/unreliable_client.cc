#include "tests/simulation/unreliable_client.h"

namespace hotgrid::simulation {

void UnreliableClient::MaybeCrash() {
  if (coordinator_is_dead_ || faults_.InjectAtStep("crash beside a call", 200)) throw Crash();
}

template <typename Answer>
Answer UnreliableClient::Ask(const std::function<Answer(Queue&)>& call) {
  const auto unavailable = [] {
    return WorkerUnavailable(UnavailableCause::kUnreachable, "simulated");
  };
  constexpr size_t kMostCalls = 100'000;
  if (++calls_ > kMostCalls) throw std::logic_error("the coordinator keeps calling a worker");
  if (before_call) before_call();
  MaybeCrash();
  if (faults_.OneIn(3)) worker_.Step();
  if (faults_.Inject("lost request", 60)) throw unavailable();
  const bool is_late = faults_.Inject("late request", 40);
  if (is_late || faults_.Inject("repeated request", 40)) {
    in_flight_.emplace_back([call, &simulated = worker_] {
      try {
        simulated.Call(call);
      } catch (const Error&) {
        // Nobody is waiting for the answer.
        return;
      }
    });
  }
  if (is_late) throw unavailable();

  Answer answer{};
  bool is_up = false;
  try {
    is_up = worker_.Call([&](Queue& queue) { answer = call(queue); });
  } catch (const Error& error) {
    throw WorkerFault("{}", error.what());
  }
  MaybeCrash();
  if (!is_up || faults_.Inject("lost answer", 60)) throw unavailable();
  return answer;
}

proto::Description UnreliableClient::Describe(const std::optional<proto::Slurm>& /*slurm*/) {
  return Ask<proto::Description>([store = store_](Queue& queue) {
    proto::Description description;
    queue.Describe(store, description);
    return description;
  });
}

proto::JdkAnswer UnreliableClient::FindJdk(const proto::FindJdkRequest& /*request*/) {
  proto::JdkAnswer answer;
  answer.mutable_jdk()->set_major(17);
  return answer;
}

void UnreliableClient::Submit(proto::Job job, const fs::path& /*archive*/) {
  job.set_store(store_);
  Ask<bool>([job](Queue& queue) { return queue.Submit(job); });
}

void UnreliableClient::Resume() {
  Ask<bool>([store = store_](Queue& queue) {
    queue.Resume(store);
    return true;
  });
}

proto::Withdrawal::Result UnreliableClient::Withdraw(const std::string& job, bool unless_started) {
  proto::WithdrawRequest request;
  request.mutable_job()->set_store(store_);
  request.mutable_job()->set_job(job);
  request.set_unless_started(unless_started);
  return Ask<proto::Withdrawal::Result>(
      [request](Queue& queue) { return queue.Withdraw(request); });
}

std::optional<proto::ListenResponse> UnreliableClient::Listen(Duration /*timeout*/,
                                                              const std::string& pause_reason,
                                                              const std::stop_token& /*wake*/) {
  proto::ListenRequest request;
  request.set_store(store_);
  request.set_pause_reason(pause_reason);
  return Ask<std::optional<proto::ListenResponse>>(
      [request](Queue& queue) { return queue.Listen(request); });
}

void UnreliableClient::Download(const proto::Event& /*repeat*/, uint32_t /*index*/,
                                const std::function<void(std::string_view)>& /*consume*/) {
  throw std::logic_error("simulated repeats have no recordings");
}

void UnreliableClient::Acknowledge(const proto::Event& event) {
  if (before_acknowledge) before_acknowledge(event);
  proto::EventName name;
  name.mutable_job()->set_store(store_);
  name.mutable_job()->set_job(event.job());
  name.set_sequence(event.sequence());
  Ask<bool>([name](Queue& queue) {
    queue.Acknowledge(name);
    return true;
  });
}

}  // namespace hotgrid::simulation
