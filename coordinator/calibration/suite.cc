#include "coordinator/calibration/suite.h"

#include <fmt/ranges.h>

#include "configs/calibration.h"
#include "coordinator/matrix/yaml_writer.h"

namespace hotgrid::calibration {
namespace {

std::string ProjectText(const Workload& workload, const fs::path& source) {
  std::vector<std::string_view> java = {"java",
                                        workload.jvm_options,
                                        workload.slows.empty() ? "" : "-Dslowed=true",
                                        "calibration.Main",
                                        workload.class_name,
                                        NameOf(workload.metric)};
  std::erase(java, "");
  return fmt::format(
      "  {}:\n"
      "    source: {}\n"
      "    build: javac -J-XX:TieredStopAtLevel=1 calibration/Main.java calibration/work/{}.java\n"
      "    command: {}\n"
      "    packages: [calibration.work]\n",
      workload.name, YamlScalar(source.native()), workload.class_name, fmt::join(java, " "));
}

std::string ExclusionsText(const Grid& grid, const std::set<Metric>& metrics) {
  std::string text;
  for (const Metric metric : metrics) {
    std::vector<std::string_view> others;
    for (const Workload& workload : grid.workloads) {
      if (workload.metric != metric) others.push_back(workload.name);
    }
    if (others.empty()) continue;
    text +=
        fmt::format("  - {{metric: {}, project: [{}]}}\n", NameOf(metric), fmt::join(others, ", "));
  }
  for (const auto& [profiler, jdk, metric] : grid.left_out) {
    text += fmt::format("  - {{metric: {}, profiler: {}, jdk: {}}}\n", NameOf(metric), profiler,
                        YamlScalar(jdk));
  }
  return text.empty() ? "" : "exclude:\n" + text;
}

}  // namespace

void WriteSources(const fs::path& folder) {
  RemoveTree(folder);
  for (const auto& [path, text] : embedded::kCalibrationFiles) WriteFile(folder / path, text);
}

std::string MatrixText(const Grid& grid) {
  std::string text =
      "# `hotgrid calibrate` writes this file anew each time. To calibrate workers or settings of "
      "your\n"
      "# own, edit a copy, run it, and score its store with `hotgrid calibrate --no-run`.\n"
      "name: calibration\n"
      "# The cells take turns, so that a machine that drifts adds to no profiler's overhead.\n"
      "batch: 1\n"
      "order: shuffled\n";
  text += fmt::format("repeats: {}\nprofilers: [{}]\njdks:\n", grid.repeats,
                      fmt::join(grid.profilers, ", "));
  for (const auto& [name, home] : grid.jdks) {
    text +=
        fmt::format("  {}:{}\n", YamlScalar(name),
                    home.empty() ? "" : fmt::format(" {{home: {}}}", YamlScalar(home.native())));
  }
  std::set<Metric> metrics;
  text += "projects:\n";
  for (const Workload& workload : grid.workloads) {
    metrics.insert(workload.metric);
    text += ProjectText(workload, grid.source);
  }
  std::vector<std::string_view> names;
  for (const Metric metric : metrics) names.push_back(NameOf(metric));
  return text + fmt::format("metrics: [{}]\n", fmt::join(names, ", ")) +
         ExclusionsText(grid, metrics);
}

}  // namespace hotgrid::calibration
