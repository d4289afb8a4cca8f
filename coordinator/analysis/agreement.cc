#include "coordinator/analysis/agreement.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "coordinator/analysis/descriptive.h"
#include "coordinator/analysis/student.h"

namespace hotgrid::analysis {
namespace {

constexpr uint64_t kFirstSeed = 1;
constexpr uint64_t kLastSeed = 2;

RankedLists Renamed(RankedLists lists, const std::vector<uint32_t>& ids) {
  for (RankedList& list : lists) {
    for (uint32_t& method : list.methods) method = ids[method];
  }
  return lists;
}

// The fraction of the orders of `y` that correlate with `x` at least as strongly as its own.
Figure ExactCorrelationP(const std::vector<double>& x, std::vector<double> y) {
  constexpr size_t kMostMethods = 8;
  if (x.size() > kMostMethods) {
    return Undefined{fmt::format("more than {} methods are in both sets", kMostMethods)};
  }
  // Ranks are multiples of a half, so these sums are exact.
  const double if_unrelated = static_cast<double>(x.size()) * Mean(x) * Mean(y);
  const auto strength = [&] {
    return std::abs(std::inner_product(x.begin(), x.end(), y.begin(), -if_unrelated));
  };
  const double observed = strength();
  double orders = 0;
  double as_strong = 0;
  std::ranges::sort(y);
  do {
    ++orders;
    if (strength() >= observed) ++as_strong;
  } while (std::ranges::next_permutation(y).found);
  return as_strong / orders;
}

// `ids` takes b's methods to a's.
void AddSpearman(const std::vector<double>& ranks_a, const std::vector<double>& ranks_b,
                 const std::vector<uint32_t>& ids, SetAgreement& result) {
  std::vector<double> x;
  std::vector<double> y;
  for (size_t method = 0; method < ids.size(); ++method) {
    if (ids[method] >= ranks_a.size() || ranks_a[ids[method]] == 0 || ranks_b[method] == 0)
      continue;
    x.push_back(ranks_a[ids[method]]);
    y.push_back(ranks_b[method]);
  }
  result.common_methods = x.size();
  if (x.size() < 2) {
    result.spearman = result.spearman_p = result.spearman_exact_p =
        Undefined{"fewer than 2 methods are in both sets"};
    return;
  }
  x = AverageRanks(x);
  y = AverageRanks(y);
  const std::optional<double> rho = Correlation(x, y);
  if (!rho) {
    result.spearman = result.spearman_p = result.spearman_exact_p =
        Undefined{"one side's mean ranks are all equal"};
    return;
  }
  result.spearman = *rho;
  result.spearman_exact_p = ExactCorrelationP(x, y);
  const auto freedom = static_cast<double>(x.size() - 2);
  if (freedom == 0) {
    result.spearman_p = Undefined{"only 2 methods are in both sets"};
  } else {
    result.spearman_p = TwoSidedP(*rho * std::sqrt(freedom / ((1 + *rho) * (1 - *rho))), freedom);
  }
}

Maybe<TestStability> TestsOfCommonMethods(const Side& side, const Side& other) {
  const std::vector<double>& in_other =
      other.mean_ranks[static_cast<size_t>(MethodSet::kIntersection)];
  std::vector<CallingTests> common;
  for (const CallingTests& tests : side.calling_tests) {
    const std::optional<uint32_t> id = other.cell->methods.Find(side.cell->methods[tests.method]);
    if (id && in_other[*id] > 0) common.push_back(tests);
  }
  if (common.empty()) return Undefined{"no method is in every repeat of both cells"};
  return SummariseTests(common);
}

}  // namespace

std::vector<std::string> Confounders(const Cell& a, const Cell& b) {
  if (!IsMeasured(a.kind) && !IsMeasured(b.kind)) return {};
  if (!IsMeasured(a.kind) || !IsMeasured(b.kind)) {
    return {"one cell is imported, so its machine, commit, isolation and forks are unknown"};
  }
  const Provenance& x = a.provenance.value();
  const Provenance& y = b.provenance.value();
  std::vector<std::string> found;
  const auto add = [&](std::string_view what, const auto& first, const auto& second) {
    found.push_back(fmt::format("different {} ({} and {})", what, first, second));
  };
  // A folder's snapshot has a prefix before its digest.
  const auto shorten = [](const std::string& commit) {
    return commit.substr(0, commit.find(':') + 1 + 12);
  };
  if (x.machine_id != y.machine_id) add("machines", x.machine_name, y.machine_name);
  if (x.commit != y.commit) add("commits", shorten(x.commit), shorten(y.commit));
  if (x.isolation != y.isolation) add("isolation", x.isolation, y.isolation);
  if (x.forks != y.forks) add("forks", x.forks, y.forks);
  return found;
}

Side::Side(const Cell& whole)
    : cell(&whole),
      calling_tests(CallingTestsOf(whole)),
      as_first(whole.repeats.size(), kFirstSeed),
      as_last(whole.repeats.size(), kLastSeed) {
  for (const MethodSet set : kMethodSets) {
    lists.push_back(ListsOf(whole, set));
    mean_ranks.push_back(MeanRanks(lists.back(), whole.methods.size()));
  }
}

Agreement AgreementOf(const Side& a, const Side& b, double persistence, size_t exact_repeats) {
  Agreement result{.cell = a.cell->name,
                   .other = b.cell->name,
                   .same_metric = a.cell->metric == b.cell->metric,
                   .repeats = std::min(a.cell->repeats.size(), b.cell->repeats.size()),
                   .tests = TestsOfCommonMethods(a, b),
                   .other_tests = TestsOfCommonMethods(b, a),
                   .confounders = Confounders(*a.cell, *b.cell)};

  const Side& first = a.cell->name <= b.cell->name ? a : b;
  const Side& last = &first == &a ? b : a;
  const std::vector<uint32_t> ids = MapIds(last.cell->methods, first.cell->methods);
  const Pairs pairs =
      PairsBetween(first.cell->repeats.size(), last.cell->repeats.size(), exact_repeats);
  for (size_t set = 0; set < kMethodSets.size(); ++set) {
    const RankedLists renamed = Renamed(last.lists[set], ids);
    const auto summarise = [&](Measure measure) {
      return SummariseBetween(OverlapsOf(pairs, first.lists[set], renamed, measure, persistence),
                              pairs.count, first.as_first, last.as_last);
    };
    result.sets[set].wrbo = summarise(Measure::kWrbo);
    result.sets[set].tie_aware = summarise(Measure::kTieAware);
    AddSpearman(first.mean_ranks[set], last.mean_ranks[set], ids, result.sets[set]);
  }
  return result;
}

}  // namespace hotgrid::analysis
