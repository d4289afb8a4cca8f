#include "coordinator/output/report/labels.h"

#include <algorithm>
#include <map>
#include <set>

#include "coordinator/output/tables/words.h"

namespace hotgrid::report {

Table WithLabels(Table table) {
  const size_t column =
      std::ranges::find(table.columns, "method", &Column::name) - table.columns.begin();
  std::map<std::string, std::set<std::string>> methods;
  for (const std::vector<Value>& row : table.rows) {
    const auto& method = std::get<std::string>(row.at(column));
    methods[WithoutPackage(method)].insert(method);
  }
  table.columns.push_back({"label"});
  for (std::vector<Value>& row : table.rows) {
    const std::string method = std::get<std::string>(row[column]);
    const std::string label = WithoutPackage(method);
    row.emplace_back(ForReading(methods[label].size() > 1 ? method : label));
  }
  return table;
}

}  // namespace hotgrid::report
