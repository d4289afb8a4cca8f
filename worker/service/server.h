#pragma once

#include <memory>
#include <stop_token>

#include "common/files.h"
#include "worker/jdk/jdks.h"
#include "worker/job/queue.h"

namespace hotgrid {

// Serves proto/worker.proto from its construction to its destruction.
class Server {
 public:
  // Only our user can connect to the socket. Calls that wait give up when `stop` is requested,
  // which must happen before the server is destroyed.
  Server(const fs::path& socket, Queue& queue, Jdks& jdks, const fs::path& archives,
         const std::stop_token& stop);
  ~Server();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace hotgrid
