#pragma once

#include <google/protobuf/stubs/common.h>
#include <spdlog/spdlog.h>

// From 22 on, protobuf logs through Abseil.
#if GOOGLE_PROTOBUF_VERSION >= 4022000
#include <absl/log/globals.h>
#include <absl/log/initialize.h>
#include <absl/log/log_sink_registry.h>
#else
#include <google/protobuf/stubs/logging.h>
#endif

#include <atomic>

namespace hotgrid {

// Has protobuf's errors go to our log, at that level. Only a process's first call counts.
inline void RedirectProtobufLog(spdlog::level::level_enum level_of_errors) {
  static const spdlog::level::level_enum level = level_of_errors;
  static std::atomic_flag is_redirected;
  if (is_redirected.test_and_set()) return;
#if GOOGLE_PROTOBUF_VERSION >= 4022000
  struct Sink : absl::LogSink {
    void Send(const absl::LogEntry& entry) override {
      const bool is_error = entry.log_severity() >= absl::LogSeverity::kError;
      spdlog::log(is_error ? level : spdlog::level::debug, "{}", entry.text_message());
    }
  };
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);
  // Other threads may log until the process ends.
  absl::AddLogSink(new Sink);
#else
  google::protobuf::SetLogHandler(
      [](google::protobuf::LogLevel, const char*, int, const std::string& message) {
        spdlog::log(level, "{}", message);
      });
#endif
}

}  // namespace hotgrid
