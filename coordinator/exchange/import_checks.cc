#include "coordinator/exchange/import_checks.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "common/text.h"

namespace hotgrid {

std::vector<std::string> IdenticalRepeats(const RepeatDigests& repeats) {
  std::map<std::string, std::vector<int>> by_digest;
  for (const auto& [number, digest] : repeats) by_digest[digest].push_back(number);
  std::vector<std::string> warnings;
  for (const auto& [number, digest] : repeats) {
    const std::vector<int>& numbers = by_digest[digest];
    if (numbers.size() < 2 || numbers.front() != number) continue;
    warnings.push_back(
        fmt::format("repeats {} are identical; if they are copies, the cell looks steadier than it "
                    "is. Import it into a new store without the copies",
                    fmt::join(numbers, ", ")));
  }
  return warnings;
}

std::optional<std::string> GapsInNumbering(const RepeatDigests& repeats) {
  std::vector<std::string> gaps;
  int previous = 0;
  for (const auto& [number, digest] : repeats) {
    if (number - previous == 2) gaps.push_back(fmt::format("{}", previous + 1));
    if (number - previous > 2) gaps.push_back(fmt::format("{} to {}", previous + 1, number - 1));
    previous = number;
  }
  if (gaps.empty()) return std::nullopt;
  return "the numbering has a gap: missing repeat " + Join(gaps, ", ");
}

std::vector<std::string> UnequalRepeatCounts(const std::map<std::string, size_t>& counts) {
  std::map<size_t, std::vector<std::string>> by_count;
  for (const auto& [cell, count] : counts) by_count[count].push_back(cell);
  if (by_count.size() < 2) return {};
  const auto& [usual, most] = *std::ranges::max_element(
      by_count, {}, [](const auto& group) { return std::pair(group.second.size(), group.first); });
  const std::string others =
      most.size() == 1 ? most.front() + " has" : fmt::format("{} other cells have", most.size());
  std::vector<std::string> warnings;
  for (const auto& [cell, count] : counts) {
    if (count == usual) continue;
    warnings.push_back(fmt::format("unequal repeat counts: {} has {}, and {} {}", cell,
                                   Count(count, "repeat"), others, usual));
  }
  return warnings;
}

}  // namespace hotgrid
