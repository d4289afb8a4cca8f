#pragma once

#include <grpcpp/grpcpp.h>

#include "common/protobuf_log.h"

namespace hotgrid {

// Has the errors of gRPC and protobuf go to our log. The level of a process's first call counts.
inline void RedirectGrpcLog(spdlog::level::level_enum level_of_errors) {
  // From 1.65 on, gRPC logs through Abseil, as protobuf then does.
  RedirectProtobufLog(level_of_errors);
#if GRPC_CPP_VERSION_MINOR < 65
  static const spdlog::level::level_enum level = level_of_errors;
  gpr_set_log_function(
      [](gpr_log_func_args* entry) { spdlog::log(level, "gRPC: {}", entry->message); });
#endif
}

}  // namespace hotgrid
