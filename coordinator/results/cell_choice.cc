#include "coordinator/results/cell_choice.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "common/error.h"
#include "common/text.h"

namespace hotgrid {
namespace {

// Whole parts come first, so that "shop" is not also "shop@fix", nor "8" also "18".
std::vector<StoredCell> CellsThatMatch(const Store& store, const std::string& wanted) {
  std::vector<StoredCell> by_parts;
  std::vector<StoredCell> by_text;
  const std::vector<std::string_view> wanted_parts = Split(wanted, '/');
  for (const StoredCell& cell : CurrentCells(store)) {
    // It can never have a result or a log.
    if (!cell.skip_reason.empty() && cell.repeats.empty()) continue;
    const std::string name = cell.name;
    const std::vector<std::string_view> parts = Split(name, '/');
    const auto has = [&](std::string_view part) { return std::ranges::count(parts, part) > 0; };
    if (std::ranges::all_of(wanted_parts, has)) by_parts.push_back(cell);
    if (name.find(wanted) != std::string::npos) by_text.push_back(cell);
  }
  return by_parts.empty() ? by_text : by_parts;
}

}  // namespace

StoredCell ChooseCell(const Store& store, const std::string& wanted) {
  constexpr size_t kMostChoices = 20;
  constexpr size_t kPlaceOfMetric = 3;
  // A script that names a whole cell must never get another one.
  const std::vector<std::string_view> parts = Split(wanted, '/');
  const bool is_whole = parts.size() > kPlaceOfMetric && ParseMetric(parts[kPlaceOfMetric]);
  const std::vector<StoredCell> cells =
      is_whole ? std::vector<StoredCell>() : CellsThatMatch(store, wanted);
  if (cells.empty()) return GetCurrentCell(store, wanted);
  if (cells.size() == 1) {
    spdlog::info("the cell is {}", cells.front().name);
    return cells.front();
  }
  std::string choices;
  for (size_t i = 0; i < std::min(cells.size(), kMostChoices); ++i) {
    choices += fmt::format("\n  {}", cells[i].name);
  }
  if (cells.size() > kMostChoices) choices += "\n  and more, which `hotgrid status` lists";
  throw InputError("{}; name one of these, or a part that only it has:{}",
                   wanted.empty() ? fmt::format("the store has {} cells", cells.size())
                                  : fmt::format("{} cells match \"{}\"", cells.size(), wanted),
                   choices);
}

}  // namespace hotgrid
