#include "coordinator/store/trials.h"

#include "common/profile/codec.h"
#include "common/text.h"
#include "coordinator/store/database.h"
#include "coordinator/store/results.h"
#include "coordinator/store/trials.sql.h"

namespace hotgrid {
namespace {

std::vector<proto::Timing> ReadTimings(Database& db, CandidateKey key, uint32_t number) {
  std::vector<proto::Timing> timings;
  for (const auto& [round, baseline, version, baseline_covering, version_covering] :
       db.Rows<uint32_t, double, double, double, double>(sql::kTimingsOfCandidate, key)) {
    if (baseline <= 0 || version <= 0) throw db.DamageError("a timing has no cost");
    proto::Timing& timing = timings.emplace_back();
    timing.set_candidate(number);
    timing.set_round(round);
    timing.set_baseline_cost(baseline);
    timing.set_version_cost(version);
    timing.set_baseline_covering(baseline_covering);
    timing.set_version_covering(version_covering);
  }
  return timings;
}

Candidate ReadCandidate(Database& db, CandidateKey key) {
  using std::string;
  const auto [lot, number, project, version, recipe, screening, timed, timed_lot, twin, failure] =
      db.Rows<CellKey, uint32_t, string, string, string, std::optional<string>, CandidateKey,
              CellKey, string, std::optional<string>>(sql::kCandidate, key)
          .at(0);
  analysis::Evidence evidence{.failure = failure,
                              .timings = ReadTimings(db, timed, number),
                              .twin = timed == key ? "" : twin};
  if (screening) evidence.screening = ParseStored<proto::Screening>(*screening);
  for (const CellKey either : {lot, timed_lot}) {
    for (string& test : db.Values<string>(sql::kExcusedTests, either)) {
      evidence.excused_tests.insert(std::move(test));
    }
  }
  return {
      key, lot, number, project, version, ParseStored<proto::Recipe>(recipe), std::move(evidence)};
}

proto::Rule ReadRule(Database& db) {
  proto::Rule rule;
  for (const auto& [bytes, contenders] : db.Rows<std::string, uint32_t>(sql::kRuleOfTrial)) {
    rule = ParseStored<proto::Rule>(bytes);
    rule.set_contenders(contenders);
  }
  return rule;
}

CandidateKey KeyInLot(Database& db, CellKey lot, uint32_t number) {
  const auto key = db.Value<CandidateKey>(sql::kCandidateInLot, lot, number);
  if (!key) throw Error("the worker sent a result for a version that it was not given");
  return *key;
}

// The arguments of kSetJudgement and kHasJudgement, but for the reason.
auto FiguresOf(CandidateKey key, const analysis::Judgement& judgement) {
  std::optional<std::string> verdict;
  std::optional<double> ratio;
  std::optional<double> low;
  std::optional<double> high;
  if (judgement.verdict) verdict = NameOf(*judgement.verdict);
  if (judgement.whole) ratio = judgement.whole->value;
  if (judgement.whole && judgement.whole->interval) {
    low = judgement.whole->interval->low;
    high = judgement.whole->interval->high;
  }
  return std::tuple(key, verdict, ratio, low, high, judgement.rounds);
}

void UpdateJudgementsOf(Database& db, const std::vector<CandidateKey>& keys) {
  const proto::Rule rule = ReadRule(db);
  for (const CandidateKey key : keys) {
    const analysis::Judgement judgement = Judge(ReadCandidate(db, key).evidence, rule);
    const std::string reason = ValidUtf8(judgement.reason);
    std::apply([&](const auto&... figures) { db.Execute(sql::kSetJudgement, figures..., reason); },
               FiguresOf(key, judgement));
  }
}

}  // namespace

std::vector<Candidate> CurrentCandidates(const Store& store) {
  std::vector<Candidate> candidates;
  for (const CandidateKey key : store.db().Values<CandidateKey>(sql::kCurrentCandidates)) {
    candidates.push_back(ReadCandidate(store.db(), key));
  }
  return candidates;
}

Candidate CandidateInLot(const Store& store, CellKey lot, uint32_t number) {
  return ReadCandidate(store.db(), KeyInLot(store.db(), lot, number));
}

proto::Rule RuleOfTrial(const Store& store) { return ReadRule(store.db()); }

std::optional<LotMachine> MachineOfLot(const Store& store, CellKey lot) {
  const auto rows = store.db().Rows<std::string, std::string>(sql::kMachineOfLot, lot);
  if (rows.empty()) return std::nullopt;
  const auto& [worker, setup] = rows.front();
  return LotMachine{worker, ParseStored<proto::Setup>(setup)};
}

std::optional<Candidate> FindCandidate(const Store& store, const std::string& fingerprint) {
  const auto key = store.db().Value<CandidateKey>(sql::kCandidateByFingerprint, fingerprint);
  return key ? std::optional(ReadCandidate(store.db(), *key)) : std::nullopt;
}

CellKey AddLot(Store& store, const CellRequest& baseline) {
  return store.db().Insert(sql::kAddLot, baseline.name, Fingerprint(baseline.recipe),
                           Blob{baseline.recipe.SerializeAsString()},
                           RevisionOf(baseline.recipe.project().source()),
                           Blob{ToMessage(baseline.attribution).SerializeAsString()});
}

CandidateKey AddCandidate(Store& store, const Candidate& candidate,
                          const std::string& fingerprint) {
  store.db().Execute(sql::kAbandonCandidate, fingerprint);
  return store.db().Insert(sql::kAddCandidate, candidate.lot, candidate.project, candidate.version,
                           fingerprint, Blob{candidate.recipe.SerializeAsString()});
}

void SetTrial(Store& store, const proto::Rule& rule, const std::vector<CandidateKey>& candidates) {
  Database& db = store.db();
  db.Execute(sql::kClearRule);
  db.Execute(sql::kSetRule, Blob{rule.SerializeAsString()});
  db.Execute(sql::kClearPositions);
  for (size_t i = 0; i < candidates.size(); ++i) db.Execute(sql::kSetPosition, candidates[i], i);
  UpdateJudgements(db);
}

void AddScreening(Store& store, CellKey lot, const proto::Screening& screening) {
  Database& db = store.db();
  const CandidateKey key = KeyInLot(db, lot, screening.candidate());
  db.Execute(sql::kSetScreening, key, Blob{screening.SerializeAsString()}, screening.code());
  // The number of contenders is settled by the last one. Until then the others' intervals only
  // stay too wide.
  db.Value<bool>(sql::kHasUnscreened).value() ? UpdateJudgementsOf(db, {key})
                                              : UpdateJudgements(db);
}

void AddTurn(Store& store, CellKey lot, int64_t job, const proto::Turn& turn) {
  Database& db = store.db();
  std::vector<CandidateKey> keys;
  for (const proto::Timing& timing : turn.timings().all()) {
    keys.push_back(KeyInLot(db, lot, timing.candidate()));
    db.Execute(sql::kSetSetupOfCandidate, keys.back(), AddSetup(store, turn.setup()));
    db.Execute(sql::kAddTiming, keys.back(), timing.round(), job, timing.baseline_cost(),
               timing.version_cost(), timing.baseline_covering(), timing.version_covering());
  }
  for (const proto::Screening& broken : turn.timings().broken()) {
    keys.push_back(KeyInLot(db, lot, broken.candidate()));
    db.Execute(sql::kSetFailure, keys.back(), ValidUtf8(broken.detail()));
  }
  for (const CandidateKey key : keys) {
    UpdateJudgementsOf(db, db.Values<CandidateKey>(sql::kCandidateAndTwins, key));
  }
}

void AddExcusedTest(Store& store, CellKey lot, const std::string& test) {
  if (store.db().Execute(sql::kAddExcusedTest, lot, ValidUtf8(test)) > 0)
    UpdateJudgements(store.db());
}

void UpdateJudgements(Database& db) {
  UpdateJudgementsOf(db, db.Values<CandidateKey>(sql::kCurrentCandidates));
}

std::vector<std::string> FindInconsistentJudgements(const Store& store) {
  const proto::Rule rule = RuleOfTrial(store);
  const auto is_stored = [&](const auto&... figures) {
    return store.db().Value<bool>(sql::kHasJudgement, figures...).value_or(false);
  };
  std::vector<std::string> names;
  for (const Candidate& candidate : CurrentCandidates(store)) {
    if (std::apply(is_stored, FiguresOf(candidate.key, Judge(candidate.evidence, rule)))) continue;
    names.push_back(candidate.FullName());
  }
  return names;
}

}  // namespace hotgrid
