#include "coordinator/cli/cell_or_file.h"

#include <spdlog/spdlog.h>

#include <memory>

#include "common/duration.h"
#include "common/error.h"
#include "common/profile/labels.h"
#include "common/profile/reader.h"
#include "common/text.h"
#include "coordinator/cli/attribution_flags.h"
#include "coordinator/cli/store_path.h"
#include "coordinator/output/text/cell_warnings.h"
#include "coordinator/results/cell_data.h"
#include "coordinator/store/imports.h"

namespace hotgrid {
namespace {

constexpr char kOutsideTimes[] = "before --from or after --to";

std::optional<Duration> TimeOfFlag(std::string_view flag, const std::string& text) {
  if (text.empty()) return std::nullopt;
  if (const auto time = text == "0" ? Duration::zero() : ParseDuration(text)) return time;
  throw InputError("{}: \"{}\" is not a time with its unit, such as 500ms, 90s or 1h30m", flag,
                   text);
}

// Null if the flags set no limit.
std::function<bool(const SampleTime&)> WindowOf(const TimeFlags& flags) {
  const std::optional<Duration> from = TimeOfFlag("--from", flags.from);
  const std::optional<Duration> to = TimeOfFlag("--to", flags.to);
  if (!from && !to) return nullptr;
  if (to && *to <= from.value_or(Duration::zero()))
    throw InputError("--to must be later than --from");
  return [from, to](const SampleTime& time) {
    return (!from || time.since_start >= *from) && (!to || time.since_start < *to);
  };
}

RankedProfile OpenFile(const TopOptions& options) {
  if (!options.store.empty())
    throw InputError("{} is a file, so --store does not apply", options.cell_or_file);
  const Attribution attribution = WithAttributionFlags(
      {.credit = Credit::kLeaf, .sees_mocks = true}, options.attribute, options.packages, false);
  if (Lowercase(options.cell_or_file).ends_with(".csv")) {
    throw InputError("{} is not a recording; `hotgrid import` makes a cell of Gin's files",
                     options.cell_or_file);
  }
  Recorded recorded = ReadRecording(
      options.cell_or_file,
      {.metric = ParseMetric(options.metric),
       .event = options.event,
       .with_threads = !options.slice.threads.empty() || options.by == RowKind::kThread,
       .window = WindowOf(options.times)});
  if (recorded.profile.stacks.empty() && !recorded.outside_window.empty()) {
    throw InputError("{} has no sample at that time; --from and --to count from its start",
                     options.cell_or_file);
  }
  for (const Stack& stack : recorded.outside_window) {
    recorded.profile.dropped[kOutsideTimes] += stack.tally;
  }
  if (options.metric.empty() && recorded.metric != Metric::kCpu) {
    spdlog::info("the metric is {}", NameOf(recorded.metric));
  }
  RankedProfile ranked =
      RankRecording(options.cell_or_file, recorded.metric,
                    Labeller({}).Label(std::move(recorded.profile)), attribution, options.slice);
  ranked.warnings = std::move(recorded.warnings);
  ranked.is_file = true;
  return ranked;
}

RankedProfile OpenCell(const TopOptions& options) {
  const auto store = std::make_shared<Store>(Store::OpenToRead(ExistingStorePath(options.store)));
  const StoredCell cell = GetCellWithLists(*store, options.cell_or_file);
  if (!options.metric.empty() && NameOf(cell.name.metric) != options.metric) {
    throw InputError("{} does not measure {}; a cell's name gives its metric", cell.name,
                     options.metric);
  }
  if (!options.event.empty()) {
    throw InputError("{} is a cell, so --event does not apply", cell.name);
  }
  if (WindowOf(options.times)) {
    throw InputError(
        "{} is a cell, whose stacks have no times, so --from and --to do not apply; the project's "
        "`warmup` leaves out the start of each JVM",
        cell.name);
  }
  const bool has_stacks = HasStacks(*store, cell.key);
  const bool as_stored = options.attribute.empty() && options.packages.empty();
  if (!has_stacks && (!as_stored || options.method)) {
    throw InputError("{} has no stacks, which --attribute, --package and --method need", cell.name);
  }
  if (!has_stacks && (!options.slice.is_whole() || options.by)) {
    throw InputError("{} has no stacks, which --test, --thread and --by need", cell.name);
  }
  std::optional<Attribution> attribution;
  if (!as_stored) {
    attribution = WithAttributionFlags(cell.attribution, options.attribute, options.packages,
                                       IsMeasured(cell));
  }
  RankedProfile ranked = RankCell(store, cell, attribution, options.slice);
  ranked.warnings = AllWarnings(*store, cell);
  return ranked;
}

bool NamesFile(const std::string& argument) {
  if (fs::exists(argument) && !fs::is_directory(argument)) return true;
  // The name of JVM settings may have a dot, and then looks like a file's extension.
  if (CellName::HasJvmPart(argument) || !fs::path(argument).has_extension()) return false;
  throw InputError("there is no file {}", argument);
}

}  // namespace

RankedProfile OpenCellOrFile(const TopOptions& options) {
  RankedProfile source = NamesFile(options.cell_or_file) ? OpenFile(options) : OpenCell(options);
  if (!options.packages.empty() && source.lists.methods.size() == 0) {
    throw Error("no stack has a frame in {}; check --package", Join(options.packages, " or "));
  }
  return source;
}

void LogOutsideSlice(const RankedProfile& source) {
  for (const char* reason : {kOutsideTimes, kOutsideSlice}) {
    if (!source.dropped.contains(reason)) continue;
    spdlog::info("left out: {} ({})", Count(source.dropped.at(reason).samples, "sample"), reason);
  }
}

}  // namespace hotgrid
