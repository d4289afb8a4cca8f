#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "coordinator/output/tables/table.h"
#include "coordinator/results/comparison.h"
#include "coordinator/results/statistics.h"

// Tables for people about pairs of cells.

namespace hotgrid {

// These two have a row for each pair. Their title starts with `topic`.
Table BetweenTable(std::string_view topic, const std::vector<PairStatistics>& pairs,
                   double persistence);
Table SpearmanTable(std::string_view topic, const std::vector<PairStatistics>& pairs);

// One pair, with a row for each set of methods.
Table AgreementTable(const analysis::Agreement& pair, double persistence);

// The first `limit` methods of ListChanges::by_significance.
Table ChangeTable(const ListChanges& changes, size_t limit);

// The first `limit` changes.
Table CallChangeTable(const std::vector<CallChange>& changes, size_t limit);

// A sentence that names the confounders. None if there are none.
std::optional<std::string> ConfounderNotice(const std::string& cell, const std::string& other,
                                            const std::vector<std::string>& confounders);

}  // namespace hotgrid
