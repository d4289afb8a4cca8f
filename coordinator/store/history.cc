#include "coordinator/store/history.h"

#include "common/compression.h"
#include "common/error.h"
#include "coordinator/store/database.h"
#include "coordinator/store/history.sql.h"
#include "coordinator/store/pins.h"

namespace hotgrid {

std::vector<StoredAttempt> AttemptsOf(const Store& store, CellKey cell) {
  using std::string;
  std::vector<StoredAttempt> attempts;
  for (const auto& [key, number, worker, started, phase, outcome, cause, job_is_over, kind] :
       store.db().Rows<int64_t, uint32_t, string, int64_t, string, string, string, bool, int64_t>(
           sql::kAttemptsOfCell, cell)) {
    const std::optional<AttemptOutcome> known = AttemptOutcomeNamed(outcome);
    if (!known) {
      throw InputError("{} is damaged: an attempt has the outcome \"{}\"", store.path().native(),
                       outcome);
    }
    attempts.push_back(
        {key, number, worker, started, phase, *known, cause, job_is_over, JobKindFromNumber(kind)});
  }
  return attempts;
}

std::optional<JobHolder> JobHolderOf(const Store& store, CellKey cell) {
  const auto rows = store.db().Rows<std::string, bool>(sql::kJobHolderOfCell, cell);
  if (rows.empty()) return std::nullopt;
  const auto& [worker, is_detached] = rows.front();
  return JobHolder{worker, is_detached};
}

std::string WorkerNote(const Store& store, const std::string& worker) {
  return store.db().Value<std::string>(sql::kWorkerNote, worker).value_or("");
}

std::string LogOf(const Store& store, const StoredAttempt& attempt) {
  const auto log = store.db().Value<std::string>(sql::kLogOfAttempt, attempt.key);
  return log ? store.db().Decode(Decompress, *log, "a log") : "";
}

MeanTimes MeanTimesOf(const Store& store, CellKey cell) {
  using Millis = std::optional<int64_t>;
  const auto [setup, repeat] = store.db().Rows<Millis, Millis>(sql::kTimingOfCell, cell).at(0);
  MeanTimes times;
  if (setup) times.setup = Duration(*setup);
  if (repeat) times.repeat = Duration(*repeat);
  return times;
}

CellTotals TotalsOf(const Store& store, CellKey cell) {
  const auto [samples, weight, loading_samples, loading_weight] =
      store.db().Rows<uint64_t, uint64_t, uint64_t, uint64_t>(sql::kTotalsOfCell, cell).at(0);
  return {{samples, weight}, {loading_samples, loading_weight}};
}

std::string WorkerOf(const Store& store, const StoredCell& cell) {
  if (const std::optional<JobHolder> holder = JobHolderOf(store, cell.key)) return holder->worker;
  const std::optional<RepeatLocation> location = RepeatLocationOf(store, cell.key);
  return location ? location->worker : "";
}

}  // namespace hotgrid
