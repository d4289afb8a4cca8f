#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "coordinator/analysis/agreement.h"
#include "coordinator/analysis/consistency.h"
#include "coordinator/analysis/descriptive.h"
#include "tests/coordinator/analysis/cells.h"

namespace hotgrid::analysis {
namespace {

constexpr double kRounding = 1e-12;

// Seeded, unless RC_PARAMS asks for something else.
template <typename Property>
void Check(Property property) {
  setenv("RC_PARAMS", "seed=1 max_success=200", /*overwrite=*/0);
  EXPECT_TRUE(rc::check(property));
}

// Small counts, so that there are many ties and many absent methods.
std::vector<uint64_t> AnyCounts() {
  auto counts = *rc::gen::container<std::vector<uint64_t>>(rc::gen::inRange<uint64_t>(0, 6));
  counts.push_back(1);
  return counts;
}

Cell AnyCell(const std::string& name) {
  std::vector<std::vector<uint64_t>> repeats(*rc::gen::inRange<uint64_t>(2, 6));
  std::ranges::generate(repeats, AnyCounts);
  return CellOfCounts(name, repeats);
}

RankedLists TwoLists() {
  return ListsOf(CellOfCounts("", {AnyCounts(), AnyCounts()}), MethodSet::kUnion);
}

double AnyPersistence() { return static_cast<double>(*rc::gen::inRange<uint64_t>(1, 100)) / 100; }

double Overlap(const RankedList& a, const RankedList& b, Measure measure, double persistence) {
  return OverlapsOf(PairsBetween(1, 1), {a}, {b}, measure, persistence).at(0).value;
}

// The study's formula, term by term.
double PlainWrbo(const std::vector<uint32_t>& s, const std::vector<uint32_t>& t, double p) {
  double sum = 0;
  double last = 0;
  for (size_t d = 1; d <= std::max(s.size(), t.size()); ++d) {
    double common = 0;
    for (size_t i = 0; i < std::min(d, s.size()); ++i) {
      common += std::count(t.begin(), t.begin() + std::min(d, t.size()), s[i]);
    }
    last = common / d * std::pow(p, d);
    sum += last;
  }
  return last + (1 - p) / p * sum;
}

// The same lists under names that sort the other way.
Cell Renamed(const Cell& cell) {
  Cell renamed = cell;
  renamed.methods = {};
  for (uint32_t id = 0; id < cell.methods.size(); ++id) {
    renamed.methods.Add(std::to_string(9999 - std::stoi(cell.methods[id].substr(1))));
  }
  return renamed;
}

bool Same(const Figure& a, const Figure& b) { return a && b ? *a == *b : a.reason() == b.reason(); }

bool Same(const OverlapSummary& a, const OverlapSummary& b) {
  return Same(a.median, b.median) && Same(a.iqr, b.iqr) &&
         Same(a.interval.Part(&Interval::low), b.interval.Part(&Interval::low));
}

bool Same(const Agreement& a, const Agreement& b) {
  return std::ranges::equal(a.sets, b.sets, [](const SetAgreement& x, const SetAgreement& y) {
    return x.common_methods == y.common_methods && Same(x.wrbo, y.wrbo) &&
           Same(x.tie_aware, y.tie_aware) && Same(x.spearman, y.spearman) &&
           Same(x.spearman_p, y.spearman_p);
  });
}

TEST(Properties, WrboIsTheStudysFormula) {
  Check([] {
    const RankedLists lists = TwoLists();
    const double p = AnyPersistence();
    const double plain = PlainWrbo(lists[0].methods, lists[1].methods, p);
    RC_ASSERT(std::abs(Overlap(lists[0], lists[1], Measure::kWrbo, p) - plain) < kRounding);
  });
}

TEST(Properties, OverlapIsSymmetricAndBounded) {
  Check([] {
    const RankedLists lists = TwoLists();
    const double p = AnyPersistence();
    for (const Measure measure : {Measure::kWrbo, Measure::kTieAware}) {
      const double value = Overlap(lists[0], lists[1], measure, p);
      RC_ASSERT(std::abs(value - Overlap(lists[1], lists[0], measure, p)) < kRounding);
      RC_ASSERT(value >= 0 && value <= 1);
    }
  });
}

TEST(Properties, OverlapIsOneWithItselfAndZeroWithADisjointList) {
  Check([] {
    const RankedLists lists = TwoLists();
    RankedList stranger = lists[1];
    for (uint32_t& method : stranger.methods) method += 1000;
    for (const Measure measure : {Measure::kWrbo, Measure::kTieAware}) {
      RC_ASSERT(Overlap(lists[0], lists[0], measure, AnyPersistence()) == 1);
      RC_ASSERT(Overlap(lists[0], stranger, measure, AnyPersistence()) == 0);
    }
  });
}

TEST(Properties, TieAwareOverlapIgnoresTheOrderOfTiedMethods) {
  Check([] {
    const RankedList list = TwoLists()[0];
    RankedList turned = list;
    for (size_t top = 0; top < list.weights.size();) {
      const size_t end = top + std::ranges::count(list.weights, list.weights[top]);
      std::reverse(turned.methods.begin() + top, turned.methods.begin() + end);
      top = end;
    }
    RC_ASSERT(Overlap(list, turned, Measure::kTieAware, AnyPersistence()) > 1 - kRounding);
  });
}

TEST(Properties, AgreementDependsNeitherOnOrderNorOnNames) {
  Check([] {
    const Cell a = AnyCell("a");
    const Cell b = AnyCell("b");
    const double p = AnyPersistence();
    const Agreement agreement = AgreementOf(Side(a), Side(b), p);
    RC_ASSERT(Same(agreement, AgreementOf(Side(b), Side(a), p)));
    RC_ASSERT(Same(agreement, AgreementOf(Side(Renamed(a)), Side(Renamed(b)), p)));
    const double test = TestRankings(a, b, p)->p;
    RC_ASSERT(test > 0 && test <= 1 && test == TestRankings(Renamed(b), Renamed(a), p)->p);
  });
}

// The largest size takes the path with wide numbers.
TEST(Properties, IntervalOfAMedianIsThatOfResamplesWrittenOutInFull) {
  Random random(1);
  for (const uint32_t repeats : {3, 4, 20, 130}) {
    std::vector<PairOverlap> pairs;
    for (uint32_t second = 1; second < repeats; ++second) {
      for (uint32_t first = 0; first < second; ++first) {
        pairs.push_back({first, second, random.Uniform()});
      }
    }
    const Resamples resamples(repeats, 0);
    std::vector<double> medians;
    for (size_t i = 0; i < kResamples; ++i) {
      std::vector<double> values;
      for (const PairOverlap& pair : pairs) {
        const size_t copies = size_t{resamples.Of(pair.first)[i]} * resamples.Of(pair.second)[i];
        values.insert(values.end(), copies, pair.value);
      }
      if (!values.empty()) medians.push_back(Median(values));
    }
    const Interval interval =
        *SummariseWithin(pairs, PairsWithin(repeats).count, resamples).interval;
    EXPECT_NEAR(interval.low, Quantile(medians, 0.025), 1e-12) << repeats;
    EXPECT_NEAR(interval.high, Quantile(medians, 0.975), 1e-12) << repeats;
  }
}

TEST(Properties, SetsNestAndAppearancesAddUp) {
  Check([] {
    const Cell cell = AnyCell("a");
    const std::vector<bool> median = Members(cell, MethodSet::kMedian);
    const std::vector<bool> intersection = Members(cell, MethodSet::kIntersection);
    double shares = 0;
    for (const MethodShare& share : PooledShares(cell)) {
      RC_ASSERT(median[share.method] == (2 * share.appearances >= cell.repeats.size()));
      RC_ASSERT(intersection[share.method] == (share.appearances == cell.repeats.size()));
      shares += *share.share;
    }
    RC_ASSERT(std::abs(shares - 1) < kRounding);
  });
}

}  // namespace
}  // namespace hotgrid::analysis
