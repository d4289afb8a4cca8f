#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>

#include "proto/job.pb.h"

namespace hotgrid {

// Finds the JDKs of this machine, and learns what each is by running it. Thread-safe.
class Jdks {
 public:
  // Throws InputError where the JDK is missing or is not the version asked for. Installs it first
  // if the request says so.
  proto::Jdk Find(const proto::JdkRequest& request, const std::stop_token& stop);

 private:
  std::mutex mutex_;
  // Trying the profilers takes seconds, so it is done once for each home and build.
  std::map<std::string, proto::Jdk> probed_;
};

}  // namespace hotgrid
