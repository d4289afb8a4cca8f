#include "common/stop_signals.h"

#include <poll.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "common/error.h"

namespace hotgrid {

StopSignals::StopSignals(int lifeline) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  // Under nohup, a closed terminal must not stop us.
  struct sigaction on_hangup{};
  sigaction(SIGHUP, nullptr, &on_hangup);
  if (on_hangup.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  signals_ = Descriptor(signalfd(-1, &signals, SFD_CLOEXEC));
  if (!signals_.is_open()) throw SystemError("watch", "signals");
  // Nor must a reader of our log that has gone.
  std::signal(SIGPIPE, SIG_IGN);
  watcher_ = std::thread(&StopSignals::Watch, this, lifeline);
}

StopSignals::~StopSignals() {
  farewell_.write = {};
  watcher_.join();
}

void StopSignals::Watch(int lifeline) {
  // Asking for no event leaves just the hang-up.
  std::array watched = {pollfd{.fd = farewell_.read.get()}, pollfd{.fd = lifeline},
                        pollfd{.fd = signals_.get(), .events = POLLIN}};
  auto& [farewell, cut, signalled] = watched;
  int signals_seen = 0;
  while (farewell.revents == 0) {
    if (poll(watched.data(), watched.size(), -1) < 0) continue;
    if (cut.revents != 0) {
      cut.fd = -1;
      stop_.request_stop();
    }
    signalfd_siginfo info{};
    if (signalled.revents != 0 && read(signals_.get(), &info, sizeof info) > 0) {
      if (++signals_seen > 1) _exit(128 + static_cast<int>(info.ssi_signo));
      stop_.request_stop();
    }
  }
}

}  // namespace hotgrid
