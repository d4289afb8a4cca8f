#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "common/duration.h"
#include "common/error.h"
#include "common/files.h"
#include "proto/job.pb.h"

namespace hotgrid {

// The worker cannot be reached. A call that ends this way may or may not have taken effect.
class WorkerGone : public Error {
 public:
  using Error::Error;
};

// One store's calls to one worker; proto/worker.proto says what each does. They throw WorkerGone,
// the worker's own Error or InputError, or Interrupted once `stop` is requested.
class WorkerClient {
 public:
  // Checks that the worker answers, and speaks our protocol.
  WorkerClient(const fs::path& socket, std::string store, std::stop_token stop);
  ~WorkerClient();

  std::vector<std::string> HeldJobs();
  // Nothing where the JDK would have to be installed, and may not be.
  std::optional<proto::Jdk> FindJdk(const proto::JdkRequest& request, bool may_install);
  // Uploads `archive` first, if the job needs it and the worker lacks it.
  void Submit(proto::Job job, const fs::path& archive);
  void Resume();
  void Withdraw(const std::string& job);
  std::optional<proto::Event> NextEvent(Duration wait);
  // The file appears whole and durably, or not at all.
  void Download(const proto::Event& repeat, uint32_t index, const fs::path& file);
  void Acknowledge(const proto::Event& event);

  bool has_acknowledged() const { return has_acknowledged_; }

 private:
  class Channel;
  std::unique_ptr<Channel> channel_;
  bool has_acknowledged_ = false;
};

}  // namespace hotgrid
