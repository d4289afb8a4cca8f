#include "worker/executors/job_user/job_user_executor.h"

#include <fcntl.h>
#include <pwd.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/process.h"
#include "proto/job_user.pb.h"
#include "worker/executors/job_user/message_pipe.h"
#include "worker/host/worker_process.h"
#include "worker/queue/attempt_end.h"

namespace hotgrid {

// One process of the job user. The worker may not signal it, and stops it by closing its input.
class JobUserExecutor::JobUserProcess
    : public MessagePipe<proto::JobUserRequest, proto::JobUserReply> {
 public:
  // `purpose` is part of its tag, so that a job does not kill the processes of a JDK probe.
  JobUserProcess(const JobUserExecutor& executor, const char* purpose, const std::stop_token& stop)
      : JobUserProcess(executor, purpose, stop, MakePipe(), MakePipe()) {}

  ~JobUserProcess() { Stop(); }

  // Stops the process, and describes why it gave no reply.
  Error Failure() {
    const Exit exit = Stop();
    const std::string errors(Trim(ReadFile(fmt::format("/proc/self/fd/{}", errors_.get()))));
    return Error("the worker's process for the user {} {}{}{}", user_, exit.Describe(),
                 errors.empty() ? "" : ": ", errors.empty() ? "" : Lines(errors).back());
  }

 private:
  JobUserProcess(const JobUserExecutor& executor, const char* purpose, const std::stop_token& stop,
                 Pipe requests, Pipe replies)
      : MessagePipe(replies.read.get(), requests.write.get()),
        user_(executor.user_),
        requests_(std::move(requests.write)),
        replies_(std::move(replies.read)),
        child_({{"sudo", "-n", "-H", "-u", user_, "--", OwnExecutable(), "--deputy",
                 fmt::format("{}-{}", executor.tag_, purpose), "--system-root",
                 executor.environment_.system.root()},
                "/"},
               {requests.read.get(), replies.write.get(), errors_.get()}),
        on_stop_(stop, [this] { Close(requests_); }) {}

  // Another thread may be using the descriptor, so its number must stay in use.
  void Close(const Descriptor& end) const { dup3(dev_null_.get(), end.get(), O_CLOEXEC); }

  Exit Stop() {
    Close(requests_);
    Close(replies_);
    child_.EndsWithin(std::chrono::seconds(30));
    return child_.End();
  }

  std::string user_;
  Descriptor dev_null_ = Open("/dev/null", O_RDWR);
  Descriptor errors_{memfd_create("job-user-errors", MFD_CLOEXEC)};
  Descriptor requests_;
  Descriptor replies_;
  Child child_;
  std::stop_callback<std::function<void()>> on_stop_;
};

JobUserExecutor::JobUserExecutor(std::string user, std::string tag, AttemptEnvironment environment)
    : user_(std::move(user)), tag_(std::move(tag)), environment_(std::move(environment)) {
  if (getpwnam(user_.c_str()) == nullptr) {
    throw InputError("--job-user: there is no user \"{}\"", user_);
  }
}

proto::JdkAnswer JobUserExecutor::FindJdk(const proto::FindJdkRequest& request,
                                          const std::stop_token& stop) {
  JobUserProcess process(*this, "jdk", stop);
  proto::JobUserRequest message;
  *message.mutable_find_jdk() = request;
  try {
    process.Send(message);
    const proto::JobUserReply reply = process.Receive();
    if (stop.stop_requested()) throw Interrupted();
    if (reply.has_input_error()) throw InputError("{}", reply.input_error());
    if (!reply.has_jdk()) throw Error("{}", reply.error());
    return reply.jdk();
  } catch (const PipeClosed&) {
    if (stop.stop_requested()) throw Interrupted();
    throw process.Failure();
  }
}

proto::AttemptEnded JobUserExecutor::RunAttempt(const proto::Job& job, Reporter& reporter,
                                                const std::stop_token& stop) {
  proto::AttemptEnded ended;
  try {
    JobUserProcess process(*this, "job", stop);
    try {
      proto::JobUserRequest request;
      *request.mutable_job() = job;
      process.Send(request);
      if (job.has_archive()) process.SendFile(environment_.archives / job.archive());
      ended = RelayEvents(process, reporter);
    } catch (const PipeClosed&) {
      if (stop.stop_requested()) throw Interrupted();
      throw process.Failure();
    }
  } catch (...) {
    ended = AttemptEndFromException();
  }
  reporter.SetMeasuring(false);
  std::error_code ignored;
  // After a stop, another job may have the turn, and these may be its files.
  if (!stop.stop_requested()) fs::remove_all(environment_.work, ignored);
  return ended;
}

proto::AttemptEnded JobUserExecutor::RelayEvents(JobUserProcess& process,
                                                 Reporter& reporter) const {
  while (true) {
    proto::JobUserReply reply = process.Receive();
    switch (reply.what_case()) {
      case proto::JobUserReply::kMeasuring:
      case proto::JobUserReply::kPassesTurn: {
        reply.passes_turn() ? reporter.PassTurn() : reporter.SetMeasuring(reply.measuring());
        proto::JobUserRequest request;
        request.set_proceed(true);
        process.Send(request);
        break;
      }
      case proto::JobUserReply::kEvent: {
        proto::Event& event = *reply.mutable_event();
        if (event.has_ended()) return event.ended();
        std::vector<fs::path> recordings;
        for (int i = 0; i < event.repeat().recordings_size(); ++i) {
          process.ReceiveFile(recordings.emplace_back(environment_.work / std::to_string(i)));
        }
        reporter.Record(std::move(event), recordings);
        break;
      }
      case proto::JobUserReply::kError:
      case proto::JobUserReply::kInputError:
      case proto::JobUserReply::kJdk:
      case proto::JobUserReply::kPiece:
      case proto::JobUserReply::WHAT_NOT_SET:
        throw Error("{}", reply.error() + reply.input_error());
    }
  }
}

}  // namespace hotgrid
