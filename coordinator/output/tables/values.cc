#include "coordinator/output/tables/values.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace hotgrid {

Value ValueOf(const analysis::Figure& figure) {
  return figure ? Value(*figure) : NotDefined{figure.reason()};
}

Value CountOf(const analysis::Maybe<uint64_t>& count) {
  return count ? Value(*count) : NotDefined{count.reason()};
}

Value RangeOf(const analysis::Maybe<analysis::Interval>& interval, const ShowNumber& show) {
  if (!interval) return NotDefined{interval.reason()};
  return NumericText{fmt::format("{} to {}", show(interval->low), show(interval->high)),
                     interval->low};
}

Value OverlapRange(const analysis::OverlapSummary& overlap, size_t repeats) {
  Value range = RangeOf(overlap.interval, TwoDecimals);
  if (overlap.interval && repeats < analysis::kMinRepeatsForReliableInterval) {
    std::get<NumericText>(range).text.insert(0, "approx. ");
  }
  return range;
}

std::string SampleNote(analysis::PairCount pairs) {
  if (!pairs.is_sample()) return "";
  return fmt::format("from a seeded sample of {} of the {} pairs of repeats", pairs.chosen,
                     pairs.all);
}

void NoteSample(std::string_view subject, analysis::PairCount pairs, Table& table) {
  if (pairs.is_sample()) table.notes.push_back(fmt::format("{}: {}.", subject, SampleNote(pairs)));
}

std::string RedrawnNote(const analysis::Consistency& cell) {
  if (!cell.subsampling || cell.redrawn_repeats == cell.repeats) return "";
  return fmt::format("from a seeded sample of {} redrawn repeats, not {}", cell.redrawn_repeats,
                     cell.repeats);
}

std::vector<Column> WithOverlapColumns(std::vector<Column> columns) {
  for (const analysis::MethodSet set : analysis::kMethodSets) {
    columns.insert(columns.end(), {{std::string(NameOf(set))}, {"IQR"}});
    if (set == analysis::MethodSet::kUnion) columns.push_back({"95% interval"});
  }
  columns.push_back({"tie-aware"});
  return columns;
}

void DropColumnsWhereAll(Table& table, const std::function<bool(const Value&)>& matches) {
  for (size_t i = table.columns.size(); i-- > 0 && !table.rows.empty();) {
    if (!std::ranges::all_of(table.rows, [&](const auto& row) { return matches(row[i]); }))
      continue;
    table.columns.erase(table.columns.begin() + static_cast<ptrdiff_t>(i));
    for (std::vector<Value>& row : table.rows) row.erase(row.begin() + static_cast<ptrdiff_t>(i));
  }
}

void DropEmptyColumns(Table& table) {
  DropColumnsWhereAll(table, [](const Value& value) {
    const auto* text = std::get_if<std::string>(&value);
    return holds_alternative<NotDefined>(value) || holds_alternative<std::monostate>(value) ||
           (text != nullptr && text->empty());
  });
}

std::string Whole(double number) { return fmt::format("{:.0f}", number); }

std::string TwoDecimals(double number) { return fmt::format("{:.2f}", number); }

std::string ThreeDecimals(double number) { return fmt::format("{:.3f}", number); }

std::string ThreeDigits(double number) {
  const int decimals = number > 0 ? 2 - static_cast<int>(std::floor(std::log10(number))) : 0;
  return fmt::format("{:.{}f}", number, std::max(decimals, 0));
}

std::string PValue(double p) { return p < 0.001 ? "<0.001" : ThreeDecimals(p); }

Value YesOrNo(const analysis::Maybe<bool>& answer) {
  return answer ? Value(std::string(*answer ? "yes" : "no")) : NotDefined{answer.reason()};
}

std::string WordFor(Direction direction, const char* up, const char* down) {
  switch (direction) {
    case Direction::kUntested:
      return "untested";
    case Direction::kWithinNoise:
      return "within noise";
    case Direction::kRose:
      return up;
    case Direction::kFell:
      break;
  }
  return down;
}

}  // namespace hotgrid
