#include "coordinator/output/text/judgement_text.h"

#include <map>
#include <ranges>

#include "common/text.h"
#include "coordinator/output/tables/values.h"
#include "coordinator/output/text/comparison_text.h"

namespace hotgrid {
namespace {

using analysis::VersionVerdict;

constexpr size_t kMostMethodsNamed = 3;

std::string_view NameOfCost(const proto::Rule::Cost& cost) {
  switch (cost.measure()) {
    case proto::Rule::MEASURE_CPU:
      return "CPU time";
    case proto::Rule::MEASURE_SCORE:
      return "cost by its score";
    case proto::Rule::MEASURE_ELAPSED:
      return "elapsed time";
    default:
      return "time";
  }
}

}  // namespace

std::string DescribeVerdict(const JudgedVersion& version) {
  const std::string& name = version.candidate.version;
  const analysis::Judgement& judgement = version.judgement;
  if (!judgement.verdict) return fmt::format("{} has no verdict yet: {}.", name, judgement.reason);
  switch (*judgement.verdict) {
    case VersionVerdict::kFaster:
    case VersionVerdict::kSlower:
      return fmt::format("{} is {}, and {}.", name, DescribeRatio(judgement.whole.value()),
                         DescribePassing(version.candidate.evidence));
    case VersionVerdict::kSame:
      return fmt::format("{} is as fast as the baseline, within the margin, and {}.", name,
                         DescribePassing(version.candidate.evidence));
    case VersionVerdict::kUndecided:
      return fmt::format("{} is undecided after {}: {}.", name, Count(judgement.rounds, "round"),
                         Split(judgement.reason, ';').front());
    case VersionVerdict::kIdentical:
    case VersionVerdict::kBroken:
      break;
  }
  return fmt::format("{} is {}: {}.", name, NameOf(*judgement.verdict), judgement.reason);
}

std::vector<std::string> ExplainVerdict(const JudgedVersion& version) {
  std::vector<std::string> sentences;
  if (const auto& covering = version.judgement.covering) {
    sentences.push_back(
        fmt::format("The tests that run the changed code are {}.", DescribeRatio(*covering)));
  }
  if (!version.explanation) return sentences;
  const Explanation& why = *version.explanation;
  for (const PairSummary::MethodChange& method :
       why.methods | std::views::take(kMostMethodsNamed)) {
    sentences.push_back(fmt::format("In the profile, {}.", DescribeMethodChange(method)));
  }
  if (why.methods.empty()) {
    sentences.emplace_back(
        "In the profile, no one method changed by more than noise; more `repeats` may show one.");
  }
  for (const auto& [method, before, after] : why.calls | std::views::take(kMostMethodsNamed)) {
    sentences.push_back(fmt::format("The calls of `{}` went from {} to {}.", ForReading(method),
                                    WithCommas(before), WithCommas(after)));
  }
  return sentences;
}

std::string CountVerdicts(const std::vector<JudgedVersion>& versions) {
  std::map<std::optional<VersionVerdict>, size_t> counts;
  for (const JudgedVersion& version : versions) ++counts[version.judgement.verdict];
  std::vector<std::string> clauses;
  for (const auto& [verdict, count] : counts) {
    clauses.push_back(fmt::format("{} {} {}", count, count == 1 ? "is" : "are",
                                  !verdict                           ? "not judged yet"
                                  : verdict == VersionVerdict::kSame ? "the same"
                                                                     : NameOf(*verdict)));
  }
  return fmt::format("Of {}, {}.", Count(versions.size(), "version"),
                     ListInWords(clauses, clauses.size()));
}

Table JudgementTable(const std::vector<JudgedVersion>& versions) {
  Table table{{{"project"},
               {"version"},
               {"verdict"},
               {"ratio"},
               {"low"},
               {"high"},
               {"rounds"},
               {"reason"}}};
  for (const auto& [candidate, judgement, explanation] : versions) {
    const std::optional<analysis::CostRatio>& ratio = judgement.whole;
    const bool has_interval = ratio && ratio->interval;
    table.rows.push_back({candidate.project, candidate.version,
                          judgement.verdict ? Value(NameOf(*judgement.verdict)) : Value(),
                          ratio ? Value(ratio->value) : Value(),
                          has_interval ? Value(ratio->interval->low) : Value(),
                          has_interval ? Value(ratio->interval->high) : Value(), judgement.rounds,
                          judgement.reason});
  }
  return table;
}

std::string LegendOfRatios(const proto::Rule& rule) {
  return fmt::format(
      "A ratio is the version's {} over the baseline's, in a typical round. With 95% confidence, "
      "{} the true ratio. A change of less than {:g}% counts as none.",
      NameOfCost(rule.cost()),
      rule.contenders() > 1 ? fmt::format("all {} intervals at once hold", rule.contenders())
                            : "the interval holds",
      100 * rule.margin());
}

}  // namespace hotgrid
