#include "coordinator/output/tables/units.h"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "common/text.h"
#include "coordinator/output/tables/values.h"

namespace hotgrid {
namespace {

// The smallest first. Null for a count.
const std::vector<ScaledUnit>* ScaleOf(const std::string& unit) {
  static const std::map<std::string, std::vector<ScaledUnit>> scales = {
      {"nanoseconds", {{"ns", 1}, {"µs", 1e3}, {"ms", 1e6}, {"s", 1e9}}},
      {"bytes", {{"B", 1}, {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}, {"TiB", 0x1p40}}}};
  const auto found = scales.find(unit);
  return found == scales.end() ? nullptr : &found->second;
}

// A whole number stays whole.
std::string Rounded(double number) {
  if (number < 0) return "-" + Rounded(-number);
  if (number == std::round(number)) return Whole(number);
  // Rounding may carry into another digit, as from 0.9997 to 1.00.
  return ThreeDigits(std::stod(ThreeDigits(number)));
}

}  // namespace

ScaledUnit UnitFor(double amount, const std::string& unit) {
  const std::vector<ScaledUnit>* scale = ScaleOf(unit);
  if (scale == nullptr) return {unit};
  for (const ScaledUnit& scaled : *scale) {
    if (std::round(std::abs(amount) / scaled.size) < 1000) return scaled;
  }
  return scale->back();
}

ShowNumber WeightsIn(const std::string& unit) {
  if (ScaleOf(unit) == nullptr) return Rounded;
  return [unit](double amount) { return WeightInWords(amount, unit); };
}

std::string WeightInWords(double amount, const std::string& unit) {
  if (ScaleOf(unit) == nullptr && amount >= 1000) {
    return fmt::format("{} {}", WithCommas(static_cast<uint64_t>(std::round(amount))), unit);
  }
  if (amount == 1 && ScaleOf(unit) == nullptr && unit.ends_with('s'))
    return "1 " + unit.substr(0, unit.size() - 1);
  const auto [name, size] = UnitFor(amount, unit);
  return fmt::format("{} {}", Rounded(amount / size), name);
}

}  // namespace hotgrid
