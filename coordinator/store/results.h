#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/profile/profile.h"
#include "common/profile/ranking.h"
#include "common/profile/thread_time.h"
#include "coordinator/store/cells.h"

// Repeats: their lists, their stacks and their provenance. Write inside a Store::Transaction.

namespace hotgrid {

namespace proto {
class Repeat;
class Setup;
}  // namespace proto

using RepeatKey = int64_t;
// Identifies the name of a method or a test. See ReadName.
using NameKey = int64_t;

struct RepeatProvenance {
  // Repeats with the same attempt share a build and a boot.
  int64_t attempt = 0;
  // ISO 8601 in UTC, so it sorts by time.
  std::string started_at;
  double seconds = 0;
  double cpu_seconds = 0;
  std::string machine_id;
  std::string hostname;
  std::string jdk_build;
};

struct StoredRepeat {
  RepeatKey key = 0;
  uint32_t number = 0;
  // The samples that its list is based on, and the part of them that was spent loading classes.
  Tally attributed = {};
  Tally class_loading = {};
  // Empty if the repeat was imported.
  std::optional<RepeatProvenance> provenance = {};
};

// A HotMethod with keys in place of names. It is faster to read when names recur in many repeats.
struct ListRow {
  NameKey method = 0;
  Tally tally = {};
  std::vector<NameKey> tests = {};
};

// Returns the id of the row that has this setup, which it adds if it is new.
int64_t AddSetup(Store& store, const proto::Setup& setup);

// Adds a repeat that has only a list. Returns nothing if the cell has that number already.
std::optional<RepeatKey> AddRepeat(Store& store, CellKey cell, uint32_t number,
                                   const std::string& unit, const Ranking& ranking);

// Adds a repeat that an attempt finished at `finished_unix_ms`. Returns false if the cell has that
// number already.
bool AddMeasuredRepeat(Store& store, CellKey cell, int64_t attempt, const proto::Repeat& repeat,
                       int64_t finished_unix_ms);

// Recomputes the cell's lists from its stacks. Every repeat must have stacks.
void RecomputeLists(Store& store, CellKey cell, const Attribution& attribution);

// In ascending order of their numbers.
std::vector<StoredRepeat> ReadRepeats(const Store& store, CellKey cell);

// Hottest first.
std::vector<ListRow> ReadList(const Store& store, RepeatKey repeat);
const std::string& ReadName(const Store& store, NameKey name);

// The list with its names, and the samples that were dropped from it.
Ranking ReadRanking(const Store& store, const StoredRepeat& repeat);

// The sum over the repeats that have a thread time. Returns nothing if none has.
std::optional<ThreadTime> ReadThreadTime(const Store& store, CellKey cell);

// The fraction of all the cell's samples that were dropped for this reason.
double FractionDropped(const Store& store, CellKey cell, const std::string& reason);

// The tests that failed in at least one repeat.
std::vector<std::string> ReadFailedTests(const Store& store, CellKey cell);

// Returns nothing if the repeat has no stacks.
std::optional<Profile> ReadProfile(const Store& store, RepeatKey repeat);

}  // namespace hotgrid
