#include <spdlog/spdlog.h>

#include <iostream>
#include <sstream>

#include "common/error.h"
#include "common/text.h"
#include "coordinator/cli/commands.h"
#include "coordinator/cli/store_path.h"
#include "coordinator/results/cell_choice.h"
#include "coordinator/store/history.h"
#include "coordinator/store/trials.h"

namespace hotgrid {
namespace {

std::string LogsOf(const LogsOptions& options) {
  const Store store = Store::OpenToRead(ExistingStorePath(options.store));
  const std::vector<Candidate> versions = CurrentCandidates(store);
  const auto version = std::ranges::find(versions, options.cell, &Candidate::FullName);
  const StoredCell cell =
      version != versions.end() ? GetCell(store, version->lot) : ChooseCell(store, options.cell);
  const std::vector<StoredAttempt> attempts = AttemptsOf(store, cell.key);
  if (options.attempt > attempts.size()) {
    throw InputError("{} has had {}, so there is no attempt {}", cell.name,
                     Count(attempts.size(), "attempt"), options.attempt);
  }
  if (attempts.empty()) spdlog::info("{} has had no attempt, so it has no log", cell.name);

  std::ostringstream text;
  for (const StoredAttempt& attempt : attempts) {
    if (options.attempt != 0 && attempt.number != options.attempt) continue;
    text << fmt::format("=== attempt {} on {}, started {}\n", attempt.number, attempt.worker,
                        FormatTime(attempt.started_unix_ms))
         << LogOf(store, attempt)
         << fmt::format("=== attempt {}: {} in phase {}{}{}\n", attempt.number,
                        NameOf(attempt.outcome), attempt.phase, attempt.cause.empty() ? "" : ": ",
                        attempt.cause);
  }
  return text.str();
}

}  // namespace

int LogsCommand(const LogsOptions& options) {
  // The store is closed by then, so that a pager does not hold it.
  std::cout << LogsOf(options);
  return kExitDone;
}

}  // namespace hotgrid
