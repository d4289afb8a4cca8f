#include "coordinator/output/tables/scoreboard.h"

#include <fmt/core.h>

#include <algorithm>

#include "coordinator/output/tables/values.h"
#include "coordinator/results/profiler_ranking.h"

namespace hotgrid {
namespace {

using calibration::Accuracy;
using calibration::ProfilerResults;

std::string AsPoints(double fraction) { return fmt::format("{:.1f}", 100 * fraction); }
std::string AsWholePercent(double fraction) { return fmt::format("{:.0f}%", 100 * fraction); }
std::string AsFactor(double factor) { return fmt::format("{:.2f}x", factor); }

std::vector<Value> SummaryRow(Metric metric, const calibration::RankedProfiler& one) {
  return {std::string(NameOf(metric)),
          one.profiler,
          one.jdk,
          one.workloads,
          one.error,
          one.biased_workloads,
          NumericText{fmt::format("{} of {}", one.in_right_order, one.repeats),
                      static_cast<double>(one.in_right_order) / static_cast<double>(one.repeats)},
          ValueOf(one.slowdown),
          ValueOf(one.extra_cpu_seconds)};
}

// A column for each workload for which some profiler has a `figure`.
template <typename Get>
Table ByWorkload(const std::vector<ProfilerResults>& profilers, std::string (*show)(double),
                 const Get& figure) {
  Table table{{{"profiler"}, {"JDK"}}};
  for (const ProfilerResults& one : profilers) table.rows.push_back({one.profiler, one.jdk});
  for (const calibration::Workload& workload : calibration::Workloads()) {
    std::vector<Value> column;
    for (const ProfilerResults& one : profilers) {
      const Accuracy* accuracy = one.On(workload);
      column.push_back(accuracy == nullptr ? Value() : figure(*accuracy));
    }
    if (std::ranges::all_of(column, [](const Value& value) { return value.index() == 0; }))
      continue;
    table.columns.push_back({std::string(workload.name), show});
    for (size_t row = 0; row < column.size(); ++row) table.rows[row].push_back(column[row]);
  }
  if (table.columns.size() == 2) table.rows.clear();
  return table;
}

}  // namespace

Table AccuracyTable(const std::vector<Accuracy>& cells) {
  using analysis::Interval;
  Table table{{{"cell"},
               {"workload"},
               {"profiler"},
               {"jdk"},
               {"metric"},
               {"repeats"},
               {"samples"},
               {"error"},
               {"error_low"},
               {"error_high"},
               {"right_order"},
               {"overhead"},
               {"overhead_low"},
               {"overhead_high"},
               {"extra_cpu_seconds"},
               {"blamed"},
               {"cpu_seen"},
               {"biased"}}};
  for (const Accuracy& accuracy : cells) {
    table.rows.push_back(
        {accuracy.cell.Text(), accuracy.cell.project, accuracy.cell.profiler, accuracy.cell.jdk,
         std::string(NameOf(accuracy.cell.metric)), accuracy.repeats, accuracy.samples_per_repeat,
         accuracy.error, ValueOf(accuracy.error_interval.Part(&Interval::low)),
         ValueOf(accuracy.error_interval.Part(&Interval::high)), accuracy.right_order_fraction,
         ValueOf(accuracy.slowdown.value), ValueOf(accuracy.slowdown.interval.Part(&Interval::low)),
         ValueOf(accuracy.slowdown.interval.Part(&Interval::high)),
         ValueOf(accuracy.extra_cpu_seconds),
         accuracy.attributed_slowdown ? ValueOf(*accuracy.attributed_slowdown) : Value(),
         ValueOf(accuracy.bias.cpu_seen),
         accuracy.bias.verdict ? Value(uint64_t{accuracy.bias.is_biased()}) : Value()});
  }
  return table;
}

std::vector<Table> Scoreboard(const std::vector<Accuracy>& cells) {
  Table summary{
      .columns = {{"metric"},
                  {"profiler"},
                  {"JDK"},
                  {"workloads"},
                  {"error", AsPoints},
                  {"biased"},
                  {"right order"},
                  {"overhead", AsFactor},
                  {"extra CPU s", TwoDecimals}},
      .title = "Scoreboard",
      .notes = {
          "workloads: those that all profilers of the metric have. error: the points of share that "
          "went to a wrong method, on average. biased: the workloads on which hotgrid says so. "
          "right order: "
          "the repeats that rank the methods truly. overhead: how much longer the work takes "
          "than without a profiler. extra CPU s: what a JVM costs more in all, with the "
          "profiler's start and end. --format csv has each workload's figures, with intervals."}};
  for (const Metric metric : {Metric::kCpu, Metric::kMemory, Metric::kLock, Metric::kWall}) {
    const std::vector<ProfilerResults> all = GroupByProfiler(cells, metric);
    const std::vector<calibration::RankedProfiler> ranked = RankProfilers(all);
    for (const auto& one : ranked) summary.rows.push_back(SummaryRow(metric, one));
    if (!ranked.empty() && summary.lead.empty()) {
      summary.lead = {
          fmt::format("For the metric {}, {} on JDK {} is nearest the truth: it gives {} of the "
                      "profile to a wrong method.",
                      NameOf(metric), ranked.front().profiler, ranked.front().jdk,
                      Percent(ranked.front().error))};
    }
    if (ranked.size() < all.size()) {
      summary.rows.push_back({std::string(NameOf(metric)), "(all)", Value(), uint64_t{0},
                              NotDefined{"the profilers have no workload in common"}});
      summary.rows.back().resize(summary.columns.size());
    }
  }

  const std::vector<ProfilerResults> cpu = GroupByProfiler(cells, Metric::kCpu);
  const auto error = [](const Accuracy& accuracy) { return Value(accuracy.error); };
  Table errors = ByWorkload(cpu, AsPoints, error);
  errors.title = "Error on each CPU workload";
  Table bytes = ByWorkload(GroupByProfiler(cells, Metric::kMemory), AsPoints, error);
  bytes.title = "Error on each memory workload";
  Table causal = ByWorkload(cpu, AsWholePercent, [](const Accuracy& accuracy) {
    return accuracy.attributed_slowdown ? ValueOf(*accuracy.attributed_slowdown) : Value();
  });
  causal.title = "The causal test";
  causal.notes = {
      "One method is made slower. This is how much of its added time the profile gives it."};

  std::vector<Table> tables = {summary, errors, bytes, causal};
  std::erase_if(tables, [](const Table& table) { return table.rows.empty(); });
  return tables;
}

}  // namespace hotgrid
