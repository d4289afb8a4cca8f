#pragma once

namespace hotgrid {

inline constexpr int kExitDone = 0;
inline constexpr int kExitFailed = 1;
inline constexpr int kExitBadInput = 2;
inline constexpr int kExitInterrupted = 130;

// Logs the exception that is being handled, and returns the status for it. Call it in a `catch`.
int ExitStatusOfFailure();

}  // namespace hotgrid
