#include "coordinator/output/report/document.h"

#include <cctype>

#include "common/error.h"
#include "common/text.h"
#include "coordinator/output/report/charts.h"

namespace hotgrid::report {

void View::AddTable(Table table) {
  if (table.rows.empty()) return;
  Listing listing{std::move(table)};
  const std::vector<Column>& columns = listing.table.columns;
  for (const std::vector<Value>& row : listing.table.rows) {
    const auto text = [&](size_t column) { return std::get<std::string>(row.at(column)); };
    if (columns.front().name == "cell") {
      listing.links.push_back(CellChapterId(text(0)));
    } else if (columns.size() > 2 && columns[2].name == "other") {
      listing.links.push_back(PairChapterId(text(0) + "/" + text(1), text(0) + "/" + text(2)));
    }
  }
  blocks.emplace_back(std::move(listing));
}

std::string FileStemOf(std::string_view title) {
  constexpr size_t kLongest = 100;
  std::string stem;
  for (const char c : Lowercase(title.substr(0, kLongest))) {
    const bool is_plain = std::isalnum(static_cast<unsigned char>(c)) != 0;
    if (is_plain || !stem.ends_with('-')) stem += is_plain ? c : '-';
  }
  return stem;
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
