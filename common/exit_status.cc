#include "common/exit_status.h"

#include <spdlog/spdlog.h>

#include "common/error.h"

namespace hotgrid {

int ExitStatusOfFailure() {
  try {
    throw;
  } catch (const Interrupted&) {
    return kExitInterrupted;
  } catch (const InputError& error) {
    spdlog::error("{}", error.what());
    return kExitBadInput;
  } catch (const std::exception& error) {
    spdlog::error("{}", error.what());
    return kExitFailed;
  }
}

}  // namespace hotgrid
