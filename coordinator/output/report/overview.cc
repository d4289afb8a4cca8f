#include "coordinator/output/report/overview.h"

#include <fmt/core.h>

#include <map>

#include "common/text.h"
#include "coordinator/output/report/cell_tiles.h"
#include "coordinator/output/report/conclusions.h"
#include "coordinator/output/tables/score_tables.h"
#include "coordinator/output/tables/scoreboard.h"
#include "coordinator/output/tables/statistics_tables.h"
#include "coordinator/output/tables/values.h"
#include "coordinator/output/text/answers.h"

namespace hotgrid::report {
namespace {

View ScoresView(const std::vector<ProjectSummary>& projects) {
  using analysis::Interval;
  Table table = EmptyScoreTable();
  table.title = "Scores";
  std::map<analysis::Benchmark, Chart> charts;
  std::vector<ScoreOfCell> all;
  for (const ProjectSummary& project : projects) {
    for (const CellSummary& summary : project.cells) {
      const StoredCell& cell = summary.cell;
      const std::vector<ScoreSummary>& scores =
          summary.scores.empty() && IsUnprofiled(cell) ? summary.times : summary.scores;
      AddScoreRows(cell.name, scores, table);
      for (const ScoreSummary& score : scores) {
        all.push_back({cell.name, score});
        Chart& chart = charts[score.benchmark];
        chart.data.rows.push_back({cell.name.Text(), score.mean,
                                   ValueOf(score.interval.Part(&Interval::low)),
                                   ValueOf(score.interval.Part(&Interval::high))});
        chart.links.push_back(CellChapterId(cell.name));
      }
    }
  }

  View view{"scores", "Scores"};
  if (!all.empty()) view.blocks.emplace_back(Finding{.text = DescribeScores(all)});
  for (auto& [benchmark, chart] : charts) {
    chart.id = fmt::format("score-{}-{}", view.blocks.size(), FileStemOf(benchmark.name));
    chart.kind = "scores";
    chart.title = FullNameOf(benchmark);
    chart.caption = "The mean of the repeats, with its 95% interval.";
    chart.data.columns = {{"cell"}, {"score"}, {"low"}, {"high"}};
    chart.x_title = benchmark.unit;
    view.blocks.emplace_back(std::move(chart));
  }
  view.AddTable(std::move(table));
  return view;
}

View CalibrationView(const std::vector<calibration::Accuracy>& cells) {
  View view{"calibration", "Calibration"};
  if (cells.empty()) return view;
  Chart chart{"calibration",
              "calibration",
              "How wrong each profiler is",
              "The part of the profile that went to a wrong method, on workloads whose true "
              "profile is known.",
              {{{"profiler"}, {"workload"}, {"error"}}}};
  for (const calibration::Accuracy& accuracy : cells) {
    const CellName& cell = accuracy.cell;
    chart.data.rows.push_back(
        {cell.profiler + "/" + cell.JdkAndJvm(), cell.project, accuracy.error});
    chart.links.push_back(CellChapterId(cell));
  }
  std::vector<Table> tables = Scoreboard(cells);
  for (const std::string& text : tables.front().lead)
    view.blocks.emplace_back(Finding{.text = text});
  view.blocks.emplace_back(std::move(chart));
  for (Table& table : tables) view.AddTable(std::move(table));
  return view;
}

}  // namespace

Chapter Overview(const StoreSummary& store, const TrialSummary& trial,
                 const analysis::Settings& settings) {
  constexpr size_t kProjectsInTitle = 4;
  const std::vector<ProjectSummary>& projects = store.projects;
  View front{"findings", "Findings", TrialBlocks(trial)};
  if (!projects.empty() || trial.versions.empty()) {
    std::ranges::move(Conclusions(projects), std::back_inserter(front.blocks));
  }
  if (!projects.empty()) {
    front.blocks.emplace_back(Heading{
        .text = "The grid",
        .note = "A cell is one project under one profiler, JDK and metric, here with its hottest "
                "method. WRBO is how alike two rankings are, from 0 to 1, with most weight on the "
                "top; a cell's is the median over the pairs of its repeats."});
  }
  std::vector<std::string> names;
  size_t cells = 0;
  size_t repeats = 0;
  for (const ProjectSummary& project : projects) {
    front.blocks.emplace_back(Heading{project.name, ProjectChapterId(project.name)});
    front.blocks.emplace_back(TilesOf(project.cells));
    names.push_back(project.name);
    cells += project.cells.size();
    for (const CellSummary& summary : project.cells) repeats += summary.cell.repeats.size();
  }

  View tables{"tables", "Tables"};
  if (!store.statistics.cells.empty()) {
    tables.blocks.emplace_back(Finding{.text = DescribeStatistics(store.statistics)});
  }
  for (Table& table : StatisticsTables(store.statistics, settings))
    tables.AddTable(std::move(table));
  Chapter chapter{.id = kFrontChapter,
                  .title = names.empty() ? "An empty store"
                                         : "Profiles of " + ListInWords(names, kProjectsInTitle),
                  .subtitle = fmt::format("{} · {} · {}", Count(names.size(), "project"),
                                          Count(cells, "cell"), Count(repeats, "repeat")),
                  .views = {std::move(front), std::move(tables), ScoresView(projects),
                            CalibrationView(store.calibration)}};
  if (!trial.versions.empty()) {
    std::set<std::string> baselines;
    for (const JudgedVersion& version : trial.versions) baselines.insert(version.candidate.project);
    chapter.title =
        "Versions of " + ListInWords({baselines.begin(), baselines.end()}, kProjectsInTitle);
    chapter.subtitle = Count(trial.versions.size(), "version") +
                       (cells > 0 ? " · " + Count(cells, "profiled cell") : "");
  }
  std::erase_if(chapter.views, [](const View& view) { return view.blocks.empty(); });
  return chapter;
}

}  // namespace hotgrid::report
