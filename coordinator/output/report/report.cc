#include "coordinator/output/report/report.h"

#include "coordinator/output/report/cell_chapter.h"
#include "coordinator/output/report/flame_charts.h"
#include "coordinator/output/report/html.h"
#include "coordinator/output/report/overview.h"
#include "coordinator/output/report/pair_chapter.h"
#include "coordinator/output/report/project_chapter.h"
#include "coordinator/results/store_summary.h"

namespace hotgrid {

void ForEachChapter(const Store& store, const analysis::Settings& settings,
                    const std::function<void(const report::Chapter&)>& use) {
  report::TrialSummary trial{JudgedVersionsOf(store), RuleOfTrial(store)};
  const std::string leading_pair = trial.LeadingPair();
  DetailsReceiver receiver;
  receiver.on_cell = [&](const CellSummary& summary, const CellDetails* details) {
    use(report::CellChapter(store, summary, details, settings));
  };
  receiver.on_pair = [&](const PairSummary& summary, const PairDetails& details) {
    const report::Chapter chapter = report::PairChapter(
        summary, details, VersionExplainedBy(summary.first, summary.second, trial.versions),
        settings.persistence);
    if (chapter.id == leading_pair) trial.flames = report::DifferentialFlameCharts(details.flames);
    use(chapter);
  };
  receiver.on_project = [&](const ProjectSummary& project, const Statistics& statistics) {
    use(report::ProjectChapter(project, statistics));
  };
  const StoreSummary summary = SummariseStore(store, settings, receiver);
  use(report::Overview(summary, trial, settings));
}

std::string ReportOf(const Store& store) {
  report::Html html;
  ForEachChapter(store, {}, [&](const report::Chapter& chapter) { html.Add(chapter); });
  return html.Finish();
}

}  // namespace hotgrid
