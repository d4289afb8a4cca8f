// hotgrid-worker: the daemon that runs a coordinator's jobs.

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <thread>

#include "common/digest.h"
#include "common/error.h"
#include "common/exit_status.h"
#include "common/orphans.h"
#include "common/stop_signals.h"
#include "worker/job/attempt.h"
#include "worker/job/queue.h"
#include "worker/service/server.h"

namespace hotgrid {
namespace {

constexpr std::string_view kSocketScheme = "unix:";

// Every process that we start inherits it, so a later worker can find what we leave if killed.
constexpr const char* kMarkVariable = "HOTGRID_WORKER";

struct Options {
  std::string listen;
  std::string state;
  bool embedded = false;
};

// The worker of a coordinator that was killed may still be on its way out.
FileLock LockState(const fs::path& state, const std::stop_token& stop) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  while (std::chrono::steady_clock::now() < deadline) {
    if (std::optional<FileLock> lock = FileLock::TryTake(state / "lock")) return std::move(*lock);
    if (stop.stop_requested()) throw Interrupted();
    std::this_thread::sleep_for(Duration(20));
  }
  throw Error("another hotgrid-worker is using {}", state.native());
}

// Runs before there is a second thread, as changing the environment requires.
void PrepareEnvironment(const std::string& mark) {
  setenv(kMarkVariable, mark.c_str(), 1);
  // They would change every measured JVM, and no fingerprint would show it.
  for (const char* name : {"JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS"}) {
    unsetenv(name);
  }
}

void Serve(const Options& options) {
  if (!options.listen.starts_with(kSocketScheme)) {
    throw InputError("--listen takes unix:PATH; this version has no remote workers");
  }
  const fs::path socket = options.listen.substr(kSocketScheme.size());
  fs::create_directories(options.state);
  const fs::path state = fs::canonical(options.state);
  const std::string mark = DigestOf(state.native());
  PrepareEnvironment(mark);

  StopSignals signals(options.embedded ? STDIN_FILENO : -1);
  const FileLock lock = LockState(state, signals.token());
  EndProcessesWith(kMarkVariable, mark);
  AdoptOrphans();

  Spool spool(state);
  Jdks jdks;
  const Facilities facilities{jdks, spool.ArchivesFolder(), state / "work"};
  Queue queue(spool, std::bind_front(MakeAttempt, facilities), /*paused=*/options.embedded);
  {
    const Server server(socket, queue, jdks, facilities.archives, signals.token());
    spdlog::info("hotgrid-worker {} listens on {}", HOTGRID_VERSION, options.listen);
    try {
      queue.Work(signals.token());
    } catch (...) {
      signals.RequestStop();
      throw;
    }
  }
  EndOrphans();
  // A coordinator that was killed cannot remove the folder that it made for the socket.
  if (options.embedded) rmdir(socket.parent_path().c_str());
}

int Main(int argc, char** argv) {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("hotgrid-worker"));
  try {
    Options options;
    CLI::App app("Runs the jobs that `hotgrid run` sends it.", "hotgrid-worker");
    app.set_version_flag("--version", "hotgrid-worker " HOTGRID_VERSION);
    app.add_option("--listen", options.listen, "The socket")->type_name("unix:PATH")->required();
    app.add_option("--state", options.state, "The folder for its queue, results and builds")
        ->type_name("DIR")
        ->required();
    app.add_flag("--embedded", options.embedded,
                 "Wait for the coordinator's word to start, and end when standard input does");
    try {
      app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app.exit(error) == 0 ? kExitDone : kExitBadInput;
    }
    Serve(options);
    return kExitDone;
  } catch (...) {
    return ExitStatusOfFailure();
  }
}

}  // namespace
}  // namespace hotgrid

int main(int argc, char** argv) { return hotgrid::Main(argc, argv); }
