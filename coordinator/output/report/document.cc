#include "coordinator/output/report/document.h"

#include <cctype>

#include "common/error.h"
#include "common/text.h"
#include "coordinator/output/report/charts.h"

namespace hotgrid::report {

void View::AddTable(Table table) {
  if (table.rows.empty()) return;
  Listing listing{std::move(table)};
  if (listing.table.columns.front().name == "cell") {
    for (const std::vector<Value>& row : listing.table.rows) {
      listing.links.push_back(CellChapterId(std::get<std::string>(row.front())));
    }
  }
  blocks.emplace_back(std::move(listing));
}

std::vector<Link> BreadcrumbsTo(const std::string& project) {
  return {{"Overview", kFrontChapter}, {project, ProjectChapterId(project)}};
}

std::string_view SpecOf(std::string_view kind) {
  for (const auto& [file, text] : embedded::kCharts) {
    if (file == fmt::format("{}.vl.json", kind)) return text;
  }
  throw Error("there is no chart of the kind {}", kind);
}

}  // namespace hotgrid::report
