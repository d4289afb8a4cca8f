#include "coordinator/exchange/gin_names.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

#include "common/error.h"
#include "common/profile/profiler_types.h"
#include "common/text.h"
#include "coordinator/analysis/sets.h"

namespace hotgrid {
namespace {

constexpr std::string_view kDigits = "0123456789";

std::string Uppercase(std::string_view ascii) {
  std::string upper(ascii);
  for (char& c : upper) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return upper;
}

// Takes the first of `endings` that fits off `text`, and returns it. Empty if none fits.
template <typename Endings>
std::string TakeEnding(std::string_view& text, const Endings& endings) {
  const std::string lower = Lowercase(text);
  for (const std::string_view ending : endings) {
    if (!lower.ends_with(ending)) continue;
    text.remove_suffix(ending.size());
    return std::string(ending);
  }
  return "";
}

std::string_view LastDigits(std::string_view text) {
  return text.substr(text.find_last_not_of(kDigits) + 1);
}

}  // namespace

std::optional<CellName> CellOfFolder(std::string_view folder_name) {
  std::string_view rest = folder_name;
  const std::optional<Metric> metric = ParseMetric(TakeEnding(rest, MetricNames()));
  const std::string jdk =
      TakeEnding(rest, std::array<std::string_view, 2>{"default", LastDigits(rest)});
  const std::string profiler = TakeEnding(rest, ProfilerTypeNames());
  if (!metric || jdk.empty() || profiler.empty() || !IsValidNamePart(rest)) return std::nullopt;
  return CellName{std::string(rest), profiler, jdk, *metric};
}

std::string FolderOfCell(const CellName& cell) {
  const std::string_view metric = NameOf(cell.metric);
  const size_t capitals = cell.metric == Metric::kCpu ? metric.size() : 1;
  return fmt::format("{}{}{}{}{}{}{}", cell.project, Uppercase(cell.profiler), cell.jdk,
                     Uppercase(metric.substr(0, capitals)), metric.substr(capitals),
                     cell.jvm.empty() ? "" : "-", cell.jvm);
}

std::optional<int> RepeatOfFile(std::string_view file_name) {
  std::string_view stem = file_name.substr(0, file_name.rfind('.'));
  if (const std::string_view last = LastDigits(stem); !last.empty()) return ParseNumber<int>(last);

  std::vector<std::string_view> numbers;
  while (!stem.empty()) {
    const std::string_view digits = LastDigits(stem);
    stem.remove_suffix(std::max<size_t>(digits.size(), 1));
    const bool ends_word = !stem.empty() && std::isalpha(static_cast<unsigned char>(stem.back()));
    if (!digits.empty() && !ends_word) numbers.push_back(digits);
  }
  return numbers.size() == 1 ? ParseNumber<int>(numbers.front()) : std::nullopt;
}

std::string FileOfRepeat(const CellName& cell, int repeat) {
  return fmt::format("{}.{}Profiler_output_{}.csv", cell.project,
                     cell.metric == Metric::kMemory ? "Memory" : "", repeat);
}

std::string FileOfMergedList(const CellName& cell, std::string_view set) {
  return fmt::format("{}.merged_{}.csv", cell.project, set);
}

bool IsMergedList(std::string_view file_name) {
  if (file_name.ends_with(FileOfMergedList({}, kLeftOutOfLists))) return true;
  return std::ranges::any_of(analysis::kMethodSets, [&](analysis::MethodSet set) {
    return file_name.ends_with(FileOfMergedList({}, NameOf(set)));
  });
}

}  // namespace hotgrid
