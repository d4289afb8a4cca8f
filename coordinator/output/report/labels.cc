#include "coordinator/output/report/labels.h"

#include <algorithm>
#include <map>
#include <set>

#include "coordinator/output/tables/words.h"

namespace hotgrid::report {

Table WithLabels(Table table) {
  const size_t column =
      std::ranges::find(table.columns, "method", &Column::name) - table.columns.begin();
  std::set<std::string> methods;
  for (const std::vector<Value>& row : table.rows)
    methods.insert(std::get<std::string>(row.at(column)));
  const std::map<std::string, std::string> labels = ShortNamesOf(methods, WithoutPackage);
  table.columns.push_back({"label"});
  for (std::vector<Value>& row : table.rows) {
    row.emplace_back(ForReading(labels.at(std::get<std::string>(row[column]))));
  }
  return table;
}

}  // namespace hotgrid::report
