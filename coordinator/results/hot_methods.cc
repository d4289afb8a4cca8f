#include "coordinator/results/hot_methods.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

namespace hotgrid {
namespace {

analysis::Figure MaxSpeedup(const analysis::Cell& cell, const analysis::Figure& inclusive_share) {
  if (cell.metric != Metric::kCpu) return analysis::Undefined{"the weights are not CPU time"};
  return inclusive_share ? analysis::SpeedUpBound(*inclusive_share) : inclusive_share;
}

analysis::Figure SamplesError(const analysis::Cell& cell, const Tally& tally) {
  if (cell.repeats.size() > 1) return analysis::Undefined{"the repeats give an interval"};
  if (MayCountBytes(cell)) return analysis::Undefined{"the counts may be bytes"};
  return std::sqrt(static_cast<double>(tally.samples));
}

MethodBreakdown::Part PartOf(const std::string& name, Tally tally, uint64_t whole) {
  return {name, tally,
          whole > 0
              ? analysis::Figure(static_cast<double>(tally.weight) / static_cast<double>(whole))
              : analysis::Undefined{"the method has no weight"}};
}

std::vector<MethodBreakdown::Part> PartsOf(const std::map<std::string, Tally>& tallies,
                                           uint64_t whole) {
  std::vector<MethodBreakdown::Part> parts;
  for (const auto& [name, tally] : tallies) {
    parts.push_back(PartOf(name.empty() ? "(unknown)" : name, tally, whole));
  }
  std::ranges::stable_sort(parts, std::greater(),
                           [](const auto& part) { return part.tally.weight; });
  return parts;
}

}  // namespace

StackSums SumStacks(const RankedProfile& profile) {
  StackSums sums;
  if (!profile.for_each_profile) return sums;
  const auto is_in_slice = [&](const std::string& test) { return profile.slice.HasTest(test); };
  const bool has_choice = std::ranges::count_if(profile.lists.outcomes.run, is_in_slice) > 1 ||
                          (!profile.lists.provenance && profile.lists.tests.size() > 1);
  profile.for_each_profile([&](const Profile& repeat) {
    sums.inclusive.Add(repeat);
    if (has_choice) sums.main_tests.Add(repeat, profile.attribution);
  });
  return sums;
}

std::optional<double> NotableTruncation(const analysis::InclusiveShares& inclusive) {
  constexpr double kNotableShare = 0.01;
  if (!inclusive.has_callers()) return std::nullopt;
  const double share = inclusive.TruncatedShare();
  return share >= kNotableShare ? std::optional(share) : std::nullopt;
}

HotMethodList HotMethodsOf(const RankedProfile& profile, const StackSums& sums, size_t limit) {
  const analysis::InclusiveShares& inclusive = sums.inclusive;
  const analysis::Cell& cell = profile.lists;
  HotMethodList list{cell.Total(), MayCountBytes(cell)};
  if (inclusive.has_callers()) list.inclusive_weight = inclusive.all().weight;
  list.main_test = sums.main_tests.OfList();
  list.origins.assign(profile.origins.begin(), profile.origins.end());
  std::ranges::stable_sort(list.origins, std::greater(),
                           [](const auto& one) { return one.second.samples; });
  for (const analysis::MethodShare& method : PooledShares(cell)) {
    if (list.rows.size() == limit) break;
    const std::string& label = cell.methods[method.method];
    const analysis::Figure share = inclusive.ShareOf(label);
    list.rows.push_back(
        {label, method, SamplesError(cell, method.tally), share, MaxSpeedup(cell, share),
         CallFiguresOf(profile.calls, label, method.tally.weight, cell, profile.slice),
         sums.main_tests.OfMethod(label)});
  }
  return list;
}

std::vector<std::string> MatchingMethods(const RankedProfile& profile,
                                         const analysis::InclusiveShares& inclusive,
                                         const std::string& wanted) {
  std::map<std::string, Tally> known = inclusive.by_label();
  if (profile.calls) {
    for (const auto& [label, calls] : profile.calls->totals()) known.try_emplace(label);
  }
  if (known.contains(wanted)) return {wanted};
  const auto without_spaces = [](std::string text) {
    std::erase(text, ' ');
    return text;
  };
  std::vector<std::string> found;
  for (const std::string& part : {"." + wanted + "(", wanted}) {
    for (const auto& [label, tally] : known) {
      if (without_spaces("." + label).find(without_spaces(part)) != std::string::npos)
        found.push_back(label);
    }
    if (!found.empty()) break;
  }
  std::ranges::stable_sort(found, std::greater(),
                           [&](const std::string& label) { return known.at(label).weight; });
  return found;
}

MethodBreakdown BreakdownOf(const RankedProfile& profile,
                            const analysis::InclusiveShares& inclusive, const std::string& label) {
  analysis::Neighbours method{.label = label};
  profile.for_each_profile([&](const Profile& repeat) { method.Add(repeat); });
  const uint64_t weight = method.inclusive.weight;
  const analysis::Figure share = inclusive.ShareOf(label);
  MethodBreakdown breakdown{
      .label = label,
      .weight = weight,
      .total_weight = inclusive.all().weight,
      .inclusive_share = share,
      .max_speedup = MaxSpeedup(profile.lists, share),
      .callers = PartsOf(method.callers, weight),
      .callees = PartsOf(method.callees, weight),
      .lines = PartsOf(method.lines, weight),
      .calls = CallFiguresOf(profile.calls, label, weight, profile.lists, profile.slice)};
  if (!profile.calls) return breakdown;
  std::vector<std::string> sampled;
  for (const auto& [test, tally] : method.tests) sampled.push_back(test);
  for (const MethodTest& test : profile.calls->TestsOf(label, sampled)) {
    if (!profile.slice.HasTest(test.name)) continue;
    breakdown.tests.push_back({test, PartOf(test.name, method.tests[test.name], weight)});
  }
  return breakdown;
}

}  // namespace hotgrid
