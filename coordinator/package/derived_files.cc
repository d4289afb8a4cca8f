#include "coordinator/package/derived_files.h"

#include <set>
#include <sstream>

#include "coordinator/exchange/gin_csv.h"
#include "coordinator/exchange/gin_names.h"
#include "coordinator/output/report/report.h"
#include "coordinator/output/tables/score_tables.h"
#include "coordinator/output/tables/statistics_tables.h"
#include "coordinator/output/text/judgement_text.h"
#include "coordinator/package/layout.h"
#include "coordinator/package/pinning.h"
#include "coordinator/package/readme.h"
#include "coordinator/results/statistics.h"
#include "coordinator/store/results.h"

namespace hotgrid::package {
namespace {

using FileKind = DerivedFile::Kind;

std::string CsvOf(const Table& table) {
  std::ostringstream text;
  Print(table, Format::kCsv, text);
  return text.str();
}

Table AllScores(const Store& store) {
  Table table = EmptyScoreTable();
  for (const StoredCell& cell : CurrentCells(store)) {
    AddScoreRows(cell.name, ScoresOf(store, cell), table);
    AddScoreRows(cell.name, TimesOf(store, cell), table);
  }
  return table;
}

// Release 0.1 compared all pairs of any number of repeats.
analysis::Settings SettingsOf(const Manifest& manifest) {
  return {.exact_repeats =
              manifest.hotgrid.starts_with("0.1.") ? SIZE_MAX : analysis::kExactRepeats};
}

void DeriveLists(const Store& store, const std::function<void(const DerivedFile&)>& take) {
  std::set<std::string> folders;
  for (const StoredCell& cell : CurrentCells(store)) {
    if (IsUnprofiled(cell)) continue;
    const CellName& name = cell.name;
    // Gin's folder names have no separators, so two cells can get the same name.
    std::string folder = FolderOfCell(name);
    while (!folders.insert(folder).second) folder += '_';
    for (const StoredRepeat& repeat : ReadRepeats(store, cell.key)) {
      take({kListsFolder + folder + "/" + FileOfRepeat(name, static_cast<int>(repeat.number)),
            FileKind::kData,
            WriteGinCsv(name.project, ReadRanking(store, repeat).methods),
            {"Method"}});
    }
  }
}

}  // namespace

void DeriveFiles(const Store& store, const Manifest& manifest,
                 const std::function<void(const DerivedFile&)>& take) {
  DeriveLists(store, take);
  take(
      {kStatisticsFile,
       FileKind::kFigures,
       CsvOf(StatisticsAsRows(StatisticsOf(store, ProjectsWithLists(store), SettingsOf(manifest)))),
       {"statistic", "set", "cell", "other"}});
  take({kScoresFile,
        FileKind::kFigures,
        CsvOf(AllScores(store)),
        {"cell", "benchmark", "mode", "threads", "unit"}});

  if (Table judgements = JudgementTable(JudgedVersionsOf(store)); !judgements.rows.empty()) {
    // The reasons are wording, which another release may change.
    judgements.columns.pop_back();
    for (std::vector<Value>& row : judgements.rows) row.pop_back();
    take({kJudgementsFile, FileKind::kFigures, CsvOf(judgements), {"project", "version"}});
  }
  const std::optional<PinnedMatrix> matrix = PinMatrix(store, manifest);
  if (matrix) {
    take({kMatrixFile, FileKind::kWording, matrix->text});
    for (const auto& [path, patch] : matrix->patches) take({path, FileKind::kData, patch});
  }
  take({kReadmeFile, FileKind::kWording, ReadmeOf(store, matrix)});
  take({kReportFile, FileKind::kWording, ReportOf(store)});
}

}  // namespace hotgrid::package
