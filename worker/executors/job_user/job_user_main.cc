#include "worker/executors/job_user/job_user_main.h"

#include <unistd.h>

#include "common/digest.h"
#include "common/explain.h"
#include "common/orphans.h"
#include "common/stop_signals.h"
#include "proto/job_user.pb.h"
#include "worker/executors/job_user/message_pipe.h"
#include "worker/executors/local/local_executor.h"
#include "worker/host/worker_process.h"

namespace hotgrid {
namespace {

using WorkerPipe = MessagePipe<proto::JobUserReply, proto::JobUserRequest>;

class PipeReporter final : public Reporter {
 public:
  explicit PipeReporter(WorkerPipe& worker) : worker_(worker) {}

  void Record(proto::Event event, const std::vector<fs::path>& recordings) override {
    proto::JobUserReply reply;
    *reply.mutable_event() = std::move(event);
    worker_.Send(reply);
    for (const fs::path& recording : recordings) worker_.SendFile(recording);
  }

  void SetMeasuring(bool measuring) override {
    proto::JobUserReply reply;
    reply.set_measuring(measuring);
    SendAndWait(reply);
  }

  void PassTurn() override {
    proto::JobUserReply reply;
    reply.set_passes_turn(true);
    SendAndWait(reply);
  }

 private:
  void SendAndWait(const proto::JobUserReply& reply) {
    try {
      worker_.Send(reply);
      worker_.Receive();
    } catch (const PipeClosed&) {
      throw Interrupted();
    }
  }

  WorkerPipe& worker_;
};

proto::JobUserReply HandleRequest(WorkerPipe& worker, const std::string& tag,
                                  const SystemFiles& system, const std::stop_token& stop) {
  const fs::path folder =
      fs::path(EnvironmentValue("HOME")) / ".cache/hotgrid/work" / DigestOf(tag).substr(0, 16);
  const AttemptEnvironment environment{folder / "archives", folder / "work", system};
  LocalExecutor executor(environment);
  const proto::JobUserRequest request = worker.Receive();
  proto::JobUserReply reply;
  if (request.has_find_jdk()) {
    *reply.mutable_jdk() = executor.FindJdk(request.find_jdk(), stop);
    return reply;
  }

  KillProcessesWith(kWorkerTagVariable, tag);
  RemoveTree(environment.archives);
  if (request.job().has_archive()) {
    worker.ReceiveFile(environment.archives / request.job().archive());
  }
  PipeReporter reporter(worker);
  *reply.mutable_event()->mutable_ended() = executor.RunAttempt(request.job(), reporter, stop);
  // After a stop, another job may have the turn, and these may be its files.
  if (!stop.stop_requested()) RemoveTree(environment.archives);
  return reply;
}

}  // namespace

void JobUserMain(const std::string& tag, const SystemFiles& system) {
  PrepareEnvironment(tag);
  const StopSignals signals(STDIN_FILENO);
  WorkerPipe worker(STDIN_FILENO, STDOUT_FILENO);
  proto::JobUserReply reply;
  try {
    reply = HandleRequest(worker, tag, system, signals.token());
  } catch (const InputError& error) {
    reply.set_input_error(error.what());
  } catch (const std::runtime_error& error) {
    reply.set_error(Explain(error));
  }
  worker.Send(reply);
}

}  // namespace hotgrid
