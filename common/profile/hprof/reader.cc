#include <algorithm>
#include <unordered_map>

#include "common/error.h"
#include "common/profile/builder.h"
#include "common/profile/formats.h"
#include "common/profile/hprof/report.h"

namespace hotgrid {
namespace {

// HPROF makes the program call this class at each allocation.
constexpr std::string_view kTracker = "com.sun.demo.jvmti.hprof.Tracker";
// Unless it is told otherwise, HPROF leaves out the rows below this share of their table.
constexpr double kDefaultCutoff = 0.0001;
constexpr char kBelowCutoff[] = "below HPROF's cutoff";

// Adds to the profile only those frames that a row refers to.
class Stacks {
 public:
  Stacks(const hprof::Report& report, const ReadOptions& options, ProfileBuilder& builder)
      : report_(report), options_(options), builder_(builder), indexes_(report.frames.size()) {}

  Stack Of(const hprof::Row& row) {
    const std::vector<uint32_t>& trace = report_.traces.at(row.trace);
    Stack stack{.truncated = options_.depth > 0 && trace.size() >= options_.depth,
                .tally = row.tally};
    for (const uint32_t index : trace) {
      const hprof::TraceFrame& frame = report_.frames[index];
      if (frame.class_name == kTracker) continue;
      if (!indexes_[index]) {
        indexes_[index] =
            builder_.AddFrame({builder_.AddMethod({frame.class_name, frame.method}), frame.line});
      }
      stack.frames.push_back(*indexes_[index]);
    }
    if (const auto thread = report_.thread_of_trace.find(row.trace);
        options_.with_threads && thread != report_.thread_of_trace.end() &&
        report_.thread_names.contains(thread->second)) {
      stack.thread = builder_.AddThread(report_.thread_names.at(thread->second));
    }
    return stack;
  }

 private:
  const hprof::Report& report_;
  const ReadOptions& options_;
  ProfileBuilder& builder_;
  std::vector<std::optional<uint32_t>> indexes_;
};

// A whole table of sites goes down to a single small object, or to none that is live.
bool LacksSites(const hprof::Table& table) {
  constexpr uint64_t kSmallObject = 32;
  return !table.rows.empty() && (!table.adds_up || table.rows.back().size > kSmallObject);
}

}  // namespace

Recorded ReadHprof(UnpackedFile& file, const ReadOptions& options) {
  const hprof::Report report = hprof::ParseReport(file);
  std::set<Metric> present;
  for (const auto& [metric, table] : report.tables) {
    if (!table.rows.empty()) present.insert(metric);
  }
  Recorded recorded{.metric = ChooseMetric(present, options)};
  if (!report.tables.contains(recorded.metric)) {
    throw InputError("cut off before its table of {}", NameOf(recorded.metric));
  }
  const hprof::Table& table = report.tables.at(recorded.metric);
  uint64_t listed = 0;
  for (const hprof::Row& row : table.rows) listed += row.size;

  ProfileBuilder builder(recorded.metric == Metric::kCpu ? "samples" : "bytes");
  Stacks stacks(report, options, builder);
  // A trace has a row for each class that it allocates, and is to be decoded only once.
  std::vector<hprof::Row> traces;
  std::unordered_map<uint64_t, size_t> places;
  for (const hprof::Row& row : table.rows) {
    if (row.tally.samples == 0) continue;
    if (options.as_gin && row.size < kDefaultCutoff * listed) {
      builder.Drop(kBelowCutoff, row.tally);
    } else if (const auto [place, is_new] = places.try_emplace(row.trace, traces.size()); is_new) {
      traces.push_back(row);
    } else {
      traces[place->second].tally += row.tally;
    }
  }
  for (const hprof::Row& trace : traces) builder.AddStack(stacks.Of(trace));

  if (table.total) {
    if (listed > *table.total) throw InputError("damaged: its rows have more samples than it took");
    if (const uint64_t rest = *table.total - listed) builder.Drop(kBelowCutoff, {rest, rest});
  } else if (LacksSites(table)) {
    recorded.incomplete = true;
    recorded.warnings.emplace_back(
        "HPROF left out the sites with few live bytes, however much they allocated; record with "
        "cutoff=0");
  }
  recorded.profile = std::move(builder).Finish();
  return recorded;
}

}  // namespace hotgrid
