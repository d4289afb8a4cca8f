#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/profile/ranking.h"
#include "coordinator/model/cell_name.h"
#include "coordinator/model/kinds.h"
#include "coordinator/store/store.h"
#include "proto/recipe.pb.h"

// The cells of a store, and their versions.

namespace hotgrid {

// Identifies one version of a cell.
using CellKey = int64_t;

struct StoredCell {
  CellKey key = 0;
  CellName name;
  CellKind kind = CellKind::kImported;
  // The unit of its weights. Empty until it has a repeat.
  std::string unit;
  // How many repeats the latest matrix asks for: 0 if it skips the cell or no longer has it.
  uint32_t planned = 0;
  std::string skip_reason;
  // Present if and only if IsMeasured(kind).
  std::optional<proto::Recipe> recipe;
  // 0 if it was imported, or if a pilot has not chosen the number yet.
  uint32_t forks = 0;
  // The rules by which its stored lists were computed from stacks.
  Attribution attribution;
  // The numbers of its stored repeats, in ascending order.
  std::vector<uint32_t> repeats;
  // The project that its own is a version of, or empty.
  std::string baseline = {};
};

// A digest of a Recipe, or of a part of one.
std::string Fingerprint(const google::protobuf::MessageLite& recipe);

inline bool IsMeasured(const StoredCell& cell) { return IsMeasured(cell.kind); }
inline bool IsUnprofiled(const StoredCell& cell) { return !HasMethodLists(cell.kind); }

// Throws InputError for an imported cell, which a matrix cannot take over.
void RequireMeasured(const StoredCell& cell);

// The commit, or "snapshot:" and a digest.
std::string RevisionOf(const proto::Source& source);

// The current version of each cell, in the order in which they were added.
std::vector<StoredCell> CurrentCells(const Store& store);
std::optional<StoredCell> FindCurrentCell(const Store& store, const std::string& name);
// Throws InputError if there is no such cell. The message suggests other names.
StoredCell GetCurrentCell(const Store& store, const std::string& name);
StoredCell GetCell(const Store& store, CellKey key);
// Faster than GetCell, whose time grows with the number of repeats.
Attribution AttributionOfCell(const Store& store, CellKey key);
// The version, current or superseded, whose results are of this recipe.
std::optional<StoredCell> FindVersion(const Store& store, const std::string& name,
                                      const proto::Recipe& recipe);

// Returns the imported cell of this name, and adds it if it is new. Throws InputError if a measured
// cell has the name.
CellKey ImportedCell(Store& store, const std::string& name);

// What a matrix asks for one cell.
struct CellRequest {
  std::string name;
  proto::Recipe recipe;
  Attribution attribution;
  uint32_t repeats = 0;
  std::string skip_reason = {};
  bool counts_calls = false;
  std::string baseline = {};
};

// Makes the requested versions current and planned, and all other cells unplanned. Recomputes lists
// whose attribution has changed. Returns a message for each change to existing results. Throws
// InputError if an imported cell has a requested name.
std::vector<std::string> PlanCells(Store& store, const std::vector<CellRequest>& requests);

// Replaces a current cell by an empty version with the same recipe and no pins, and returns its
// key. Its calls are counted again too. The old results stay in the file, but are never used again.
CellKey StartAnew(Store& store, CellKey key);

// Returns whether the cell did not have this warning yet.
bool AddWarning(Store& store, CellKey key, const std::string& warning);
void CopyWarnings(Store& store, CellKey from, CellKey to);
std::vector<std::string> WarningsOf(const Store& store, CellKey key);

}  // namespace hotgrid
