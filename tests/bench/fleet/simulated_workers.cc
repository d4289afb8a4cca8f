// simulated-workers STORE CELL CERTS COUNT
//
// Serves COUNT workers on loopback, prints their ports, and ends with its standard input. Each has
// the real service, queue and spool, on a disk in memory. In place of running a job, it reports the
// repeats of CELL in STORE over and over.

#include <spdlog/spdlog.h>

#include <deque>
#include <iostream>
#include <thread>

#include "common/exit_status.h"
#include "common/profile/codec.h"
#include "common/text.h"
#include "coordinator/store/history.h"
#include "coordinator/store/pins.h"
#include "coordinator/store/results.h"
#include "tests/support/memory_disk.h"
#include "tests/support/query.h"
#include "worker/queue/attempt_end.h"
#include "worker/service/server.h"

namespace hotgrid {
namespace {

// What a real job reported.
struct Model {
  proto::Pins pins;
  std::string log;
  std::string command;
  std::vector<std::string> profiles = {};
};

Model LoadModel(const fs::path& path, const std::string& name) {
  const Store store = Store::OpenToRead(path);
  const CellKey cell = GetCurrentCell(store, name).key;
  Model model{PinsOf(store, cell), LogOf(store, AttemptsOf(store, cell).back()),
              testing::Query(path, "SELECT command FROM provenance").at(0)};
  for (const StoredRepeat& repeat : ReadRepeats(store, cell)) {
    model.profiles.push_back(EncodeProfile(ReadProfile(store, repeat.key).value()));
  }
  return model;
}

class SimulatedWorker final : public Backend {
 public:
  SimulatedWorker(const Model& model, size_t number, const Credentials& credentials,
                  const std::stop_token& shutdown)
      : model_(model),
        setup_(model.pins.setup()),
        queue_(spool_, std::bind_front(&SimulatedWorker::RunAttempt, this), /*paused=*/false,
               shutdown) {
    setup_.mutable_machine()->set_id(std::to_string(number));
    std::cout << server_.emplace("127.0.0.1:0", credentials, spool_, queue_, *this).port() << '\n';
    working_ = std::jthread([this] { queue_.Run(); });
  }

  void Describe(const proto::DescribeRequest& /*request*/,
                proto::Description& description) override {
    *description.mutable_machine() = setup_.machine();
  }

  proto::JdkAnswer FindJdk(const proto::FindJdkRequest& request) override {
    proto::JdkAnswer answer;
    *answer.mutable_jdk() = setup_.jdk();
    for (const proto::Probe& probe : request.probes())
      *answer.add_results()->mutable_probe() = probe;
    return answer;
  }

  std::optional<proto::AttemptEnded> RunAttempt(const AttemptContext& context) override {
    proto::Event event;
    for (const char* phase : {"jdk", "clone", "build", "test", "profile"}) {
      event.mutable_phase()->set_name(phase);
      event.mutable_phase()->set_log(model_.log);
      context.reporter.Record(event, {});
    }
    *event.mutable_tests_fixed() = model_.pins.tests();
    context.reporter.Record(event, {});
    for (const uint32_t number : context.job.repeats()) {
      if (number != context.job.repeats(0)) context.reporter.PassTurn();
      // As a real one, it lets the coordinator take what it has before each JVM.
      context.reporter.SetMeasuring(true);
      context.reporter.SetMeasuring(false);
      proto::Repeat& repeat = *event.mutable_repeat() = {};
      repeat.set_number(number);
      repeat.set_started_unix_ms(UnixMillisNow());
      repeat.set_profile(model_.profiles[number % model_.profiles.size()]);
      *repeat.mutable_setup() = setup_;
      repeat.set_boot_id("00000000-0000-0000-0000-000000000000");
      repeat.add_commands(model_.command);
      context.reporter.Record(event, {});
    }
    proto::AttemptEnded ended = AttemptEnd(proto::AttemptEnded::OUTCOME_DONE, "", true);
    ended.set_log(model_.log);
    return ended;
  }

 private:
  const Model& model_;
  proto::Setup setup_;
  testing::MemoryDisk disk_;
  Spool spool_{"/state", disk_};
  Queue queue_;
  std::optional<Server> server_;
  std::jthread working_;
};

int Main(const std::vector<std::string>& args) {
  try {
    if (args.size() != 5) throw InputError("usage: simulated-workers STORE CELL CERTS COUNT");
    spdlog::set_level(spdlog::level::err);
    const Model model = LoadModel(args[1], args[2]);
    const Credentials credentials = LoadCredentials(args[3]);
    std::stop_source shutdown;
    std::deque<SimulatedWorker> workers;
    while (workers.size() < ParseNumber<size_t>(args[4]).value_or(0)) {
      workers.emplace_back(model, workers.size(), credentials, shutdown.get_token());
    }
    std::cout.flush();
    std::cin.get();
    shutdown.request_stop();
    return kExitDone;
  } catch (...) {
    return ExitStatusOfFailure();
  }
}

}  // namespace
}  // namespace hotgrid

int main(int argc, char** argv) { return hotgrid::Main({argv, argv + argc}); }
