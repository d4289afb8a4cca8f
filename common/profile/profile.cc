#include "common/profile/profile.h"

#include <algorithm>
#include <array>

namespace hotgrid {
namespace {

// In the order of Metric.
constexpr std::array<std::string_view, 4> kMetricNames = {"cpu", "memory", "lock", "wall"};

}  // namespace

std::string_view NameOf(Metric metric) { return kMetricNames.at(static_cast<size_t>(metric)); }

std::optional<Metric> ParseMetric(std::string_view name) {
  const auto* found = std::ranges::find(kMetricNames, name);
  if (found == kMetricNames.end()) return std::nullopt;
  return static_cast<Metric>(found - kMetricNames.begin());
}

std::vector<std::string> MetricNames() { return {kMetricNames.begin(), kMetricNames.end()}; }

std::string UsualSourceFile(std::string_view class_name) {
  const std::string_view simple = class_name.substr(class_name.rfind('.') + 1);
  return std::string(simple.substr(0, simple.find('$', 1))) + ".java";
}

// async-profiler gives a native function its library, such as "libc.so.6", as a class. perf gives
// it none.
bool IsNativeCode(const Method& method) {
  const std::string_view owner = method.class_name;
  return owner.empty() || method.descriptor.ends_with(")L;") ||
         owner.substr(0, owner.find_last_not_of(".0123456789") + 1).ends_with(".so");
}

std::string Profile::PlaceOf(uint32_t frame) const {
  const Method& method = MethodAt(frame);
  if (IsNativeCode(method)) return "";
  std::string place =
      method.source_file.empty() ? UsualSourceFile(method.class_name) : method.source_file;
  if (const uint32_t line = frames[frame].line) place += ":" + std::to_string(line);
  return place;
}

Tally Profile::Total() const {
  Tally total;
  for (const Stack& stack : stacks) total += stack.tally;
  for (const auto& [reason, tally] : dropped) total += tally;
  return total;
}

}  // namespace hotgrid
