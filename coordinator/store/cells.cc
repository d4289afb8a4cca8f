#include "coordinator/store/cells.h"

#include "common/digest.h"
#include "common/error.h"
#include "common/profile/codec.h"
#include "common/profile/profiler_types.h"
#include "common/text.h"
#include "coordinator/matrix/recipe_fields.h"
#include "coordinator/store/calls.h"
#include "coordinator/store/cells.sql.h"
#include "coordinator/store/database.h"
#include "coordinator/store/results.h"
#include "proto/job.pb.h"

namespace hotgrid {
namespace {

// The store has no column for the kind. It follows from the recipe.
CellKind KindOfCell(const std::optional<proto::Recipe>& recipe) {
  if (!recipe) return CellKind::kImported;
  return TakesSamples(recipe->profiler().type()) ? CellKind::kProfiled : CellKind::kUnprofiled;
}

template <typename... Args>
std::vector<StoredCell> SelectCells(const Store& store, const char* query, const Args&... args) {
  using Bytes = std::optional<std::string>;
  std::vector<StoredCell> cells;
  for (const auto& [key, name, unit, planned, skip_reason, recipe, forks, attribution, baseline] :
       store.db()
           .Rows<CellKey, std::string, std::string, uint32_t, std::string, Bytes, uint32_t, Bytes,
                 std::string>(query, args...)) {
    StoredCell cell{.key = key,
                    .name = CellName::ParseStored(name),
                    .unit = unit,
                    .planned = planned,
                    .skip_reason = skip_reason,
                    .forks = forks,
                    .repeats = store.db().Values<uint32_t>(sql::kRepeatNumbers, key),
                    .baseline = baseline};
    if (recipe) cell.recipe = ParseStored<proto::Recipe>(*recipe);
    cell.kind = KindOfCell(cell.recipe);
    if (attribution) cell.attribution = FromMessage(ParseStored<proto::Attribution>(*attribution));
    cells.push_back(std::move(cell));
  }
  return cells;
}

std::optional<StoredCell> First(std::vector<StoredCell> cells) {
  if (cells.empty()) return std::nullopt;
  return std::move(cells.front());
}

void PlanCell(Store& store, const CellRequest& request, std::vector<std::string>& changes) {
  Database& db = store.db();
  const std::optional<StoredCell> current = FindCurrentCell(store, request.name);
  const std::optional<StoredCell> wanted = FindVersion(store, request.name, request.recipe);
  if (current) RequireMeasured(*current);
  if (current && (!wanted || wanted->key != current->key)) {
    db.Execute(sql::kSetVersionStatus, current->key, "superseded");
    if (!current->repeats.empty()) {
      changes.push_back(fmt::format(
          "{}: its {} changed, so it starts anew. The store keeps {} as superseded; undoing the "
          "change brings them back",
          request.name, DescribeDifferences(*current->recipe, request.recipe),
          Count(current->repeats.size(), "repeat")));
    }
    if (wanted && !wanted->repeats.empty()) {
      changes.push_back(fmt::format("{}: revived {} measured earlier with these settings",
                                    request.name, Count(wanted->repeats.size(), "repeat")));
    }
  }

  const CellKey key =
      wanted ? wanted->key
             : db.Insert(sql::kAddCell, request.name, Fingerprint(request.recipe),
                         Blob{request.recipe.SerializeAsString()},
                         RevisionOf(request.recipe.project().source()), request.recipe.forks());
  db.Execute(sql::kPlanCell, key, request.repeats, request.skip_reason,
             Blob{ToMessage(request.attribution).SerializeAsString()}, request.baseline);
  PlanCounting(store, key, request);
  if (wanted && !wanted->repeats.empty() && wanted->attribution != request.attribution) {
    RecomputeLists(store, key, request.attribution);
    changes.push_back(fmt::format("{}: recomputed {} from their stacks for the new attribution",
                                  request.name, Count(wanted->repeats.size(), "list")));
  }
}

}  // namespace

std::string Fingerprint(const google::protobuf::MessageLite& recipe) {
  return DigestOf(recipe.SerializeAsString());
}

void RequireMeasured(const StoredCell& cell) {
  if (IsMeasured(cell)) return;
  throw InputError(
      "{} holds imported results, which measured ones cannot join; rename the project, or use "
      "another --store",
      cell.name);
}

std::string RevisionOf(const proto::Source& source) {
  return source.has_snapshot() ? "snapshot:" + source.snapshot() : source.commit();
}

std::vector<StoredCell> CurrentCells(const Store& store) {
  return SelectCells(store, sql::kCurrentCells);
}

std::optional<StoredCell> FindCurrentCell(const Store& store, const std::string& name) {
  return First(SelectCells(store, sql::kCurrentCellByName, name));
}

StoredCell GetCurrentCell(const Store& store, const std::string& name) {
  if (std::optional<StoredCell> cell = FindCurrentCell(store, name)) return *cell;
  constexpr size_t kMaxListed = 8;
  std::vector<std::string> names;
  for (const StoredCell& cell : CurrentCells(store)) names.push_back(cell.name);
  std::string hint = DidYouMean(name, names);
  if (hint.empty()) {
    hint = names.empty() || names.size() > kMaxListed ? "; `hotgrid status` lists its cells"
                                                      : "; it has " + Join(names, ", ");
  }
  throw InputError("{} has no cell \"{}\"{}", store.path().filename().native(), name, hint);
}

Attribution AttributionOfCell(const Store& store, CellKey key) {
  const auto bytes = store.db().Value<std::string>(sql::kAttributionOfCell, key);
  return FromMessage(ParseStored<proto::Attribution>(bytes.value_or("")));
}

CellKey ImportedCell(Store& store, const std::string& name) {
  const std::optional<StoredCell> cell = FindCurrentCell(store, name);
  if (!cell) return store.db().Insert(sql::kAddImportedCell, name);
  if (IsMeasured(*cell)) {
    throw InputError(
        "{} is a measured cell, which imported results cannot join; use another --cell or --store",
        name);
  }
  return cell->key;
}

StoredCell GetCell(const Store& store, CellKey key) {
  return SelectCells(store, sql::kCellByKey, key).at(0);
}

std::optional<StoredCell> FindVersion(const Store& store, const std::string& name,
                                      const proto::Recipe& recipe) {
  return First(SelectCells(store, sql::kCellByFingerprint, name, Fingerprint(recipe)));
}

std::vector<std::string> PlanCells(Store& store, const std::vector<CellRequest>& requests) {
  std::vector<std::string> changes;
  store.Transaction([&] {
    store.db().Execute(sql::kUnplanCells);
    for (const CellRequest& request : requests) PlanCell(store, request, changes);
  });
  return changes;
}

CellKey StartAnew(Store& store, CellKey key) {
  CellKey successor = 0;
  store.Transaction([&] {
    store.db().Execute(sql::kSetVersionStatus, key, "abandoned");
    successor = store.db().Insert(sql::kCopyCell, key);
    RestartCounting(store, successor);
  });
  return successor;
}

bool AddWarning(Store& store, CellKey key, const std::string& warning) {
  return store.db().Execute(sql::kAddWarning, key, ValidUtf8(warning)) > 0;
}

void CopyWarnings(Store& store, CellKey from, CellKey to) {
  store.db().Execute(sql::kCopyWarnings, from, to);
}

std::vector<std::string> WarningsOf(const Store& store, CellKey key) {
  return store.db().Values<std::string>(sql::kWarnings, key);
}

}  // namespace hotgrid
