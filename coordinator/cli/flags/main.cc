#include <iostream>

#include "common/exit_status.h"
#include "common/protobuf_log.h"
#include "common/stop_signals.h"
#include "coordinator/cli/flags/command_line.h"
#include "coordinator/cli/logging.h"

namespace hotgrid {
namespace {

int Main(int argc, char** argv) {
  StartLogging(false);
  // Protobuf would print its own text beside our error about a damaged message.
  RedirectProtobufLog(spdlog::level::debug);
  try {
    ExitOnSignals();
    CommandLine line;
    AddRunningCommands(line);
    AddResultCommands(line);
    AddReplicationCommands(line);
    const int status = line.Run(argc, argv);
    // The write may have failed long ago, so errno says nothing.
    if (!std::cout.flush())
      throw Error("cannot write the output: its disk is full, or it is closed");
    return status;
  } catch (...) {
    return ExitStatusOfFailure();
  }
}

}  // namespace
}  // namespace hotgrid

int main(int argc, char** argv) { return hotgrid::Main(argc, argv); }
