#pragma once

#include <string>
#include <vector>

namespace hotgrid {

// Sends spdlog's messages to standard error, as "warning: ..." and "error: ..." or plain.
void StartLogging(bool verbose);

bool LogIsTerminal();

// Keeps these lines below the log, in place of the previous ones. For a terminal only.
void ShowBelowLog(const std::vector<std::string>& lines);

}  // namespace hotgrid
