#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/profile/profile.h"
#include "common/profile/ranking.h"
#include "coordinator/store/cells.h"

// Repeats: their lists, their stacks and their provenance. Write inside a Store::Transaction.

namespace hotgrid {

namespace proto {
class Repeat;
}

using RepeatKey = int64_t;

struct Provenance {
  // Repeats with the same attempt share a build and a boot.
  int64_t attempt = 0;
  // ISO 8601 in UTC, so it sorts by time.
  std::string started_at;
  double seconds = 0;
  std::string machine_id;
  std::string hostname;
  std::string jdk_build;
};

struct StoredRepeat {
  RepeatKey key = 0;
  uint32_t number = 0;
  Ranking ranking = {};
  // The part of ranking.attributed spent loading classes.
  Tally class_loading = {};
  // None where the repeat was imported.
  std::optional<Provenance> provenance = {};
};

// Adds a repeat that is a list and no more. Nothing where the cell has that number already.
std::optional<RepeatKey> AddRepeat(Store& store, CellKey cell, uint32_t number,
                                   const std::string& unit, const Ranking& ranking);

// Adds a repeat that an attempt finished at `finished_unix_ms`. False where the cell has that
// number already.
bool AddMeasuredRepeat(Store& store, const StoredCell& cell, int64_t attempt,
                       const proto::Repeat& repeat, int64_t finished_unix_ms);

// Replaces the lists of a measured cell by those that its stacks give.
void RankAgain(Store& store, CellKey cell, const Attribution& attribution);

// By rising number.
std::vector<StoredRepeat> ReadRepeats(const Store& store, CellKey cell);

// Nothing where the repeat has no stacks.
std::optional<Profile> ReadProfile(const Store& store, RepeatKey repeat);

}  // namespace hotgrid
