#include "coordinator/analysis/changes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "coordinator/analysis/descriptive.h"
#include "coordinator/analysis/shares.h"

namespace hotgrid::analysis {
namespace {

// A cell's figures for any method, also for one that it lacks.
class Lookup {
 public:
  explicit Lookup(const Cell& cell)
      : cell_(cell),
        shares_(SharesByRepeat(cell)),
        no_shares_(shares_.front().size()),
        weights_(cell.methods.size()) {
    for (const Repeat& repeat : cell.repeats) {
      for (const Entry& entry : repeat.entries) weights_[entry.method] += entry.tally.weight;
    }
  }

  const std::vector<double>& Shares(const std::string& method) const {
    const std::optional<uint32_t> id = cell_.methods.Find(method);
    return id ? shares_[*id] : no_shares_;
  }

  double MeanWeight(const std::string& method) const {
    const std::optional<uint32_t> id = cell_.methods.Find(method);
    return id ? static_cast<double>(weights_[*id]) / static_cast<double>(cell_.repeats.size()) : 0;
  }

 private:
  const Cell& cell_;
  std::vector<std::vector<double>> shares_;
  std::vector<double> no_shares_;
  std::vector<uint64_t> weights_;
};

std::vector<double> Totals(const Cell& cell) {
  std::vector<double> totals;
  for (const Repeat& repeat : cell.repeats) {
    totals.push_back(static_cast<double>(repeat.total.weight));
  }
  return totals;
}

}  // namespace

Maybe<std::vector<MethodChange>> MethodChanges(const Cell& before, const Cell& after) {
  Names methods;
  for (const Cell* cell : {&before, &after}) {
    if (cell->Total().weight == 0) return Undefined{fmt::format("{} has no samples", cell->name)};
    for (uint32_t id = 0; id < cell->methods.size(); ++id) methods.Add(cell->methods[id]);
  }

  const Lookup first(before);
  const Lookup second(after);
  std::vector<MethodChange> changes;
  std::vector<Figure> p_values;
  for (uint32_t id = 0; id < methods.size(); ++id) {
    const std::string& method = methods[id];
    const std::vector<double>& x = first.Shares(method);
    const std::vector<double>& y = second.Shares(method);
    changes.push_back({method, Mean(x), Mean(y), first.MeanWeight(method),
                       second.MeanWeight(method), Welch(x, y)});
    p_values.push_back(changes.back().test.Part(&WelchTest::p));
  }
  p_values = Holm(std::move(p_values));
  for (size_t i = 0; i < changes.size(); ++i) changes[i].corrected_p = p_values[i];

  std::ranges::sort(changes, [](const MethodChange& a, const MethodChange& b) {
    const double x = std::abs(a.change());
    const double y = std::abs(b.change());
    return x != y ? x > y : a.method < b.method;
  });
  return changes;
}

TotalChange ChangeOfTotal(const Cell& before, const Cell& after) {
  const std::vector<double> x = Totals(before);
  const std::vector<double> y = Totals(after);
  if (before.metric != after.metric || before.unit != after.unit) {
    return {Mean(x), Mean(y), Undefined{"the cells' weights are in different units"}};
  }
  return {Mean(x), Mean(y), Welch(x, y)};
}

}  // namespace hotgrid::analysis
