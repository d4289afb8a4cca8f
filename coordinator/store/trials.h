#pragma once

#include <optional>
#include <string>
#include <vector>

#include "coordinator/analysis/judgement.h"
#include "coordinator/store/cells.h"
#include "proto/job.pb.h"

// The trial of `hotgrid judge`: its versions, what was seen of each, and their verdicts. A lot is
// the versions that one machine judges, and has a CellKey. Write inside a Store::Transaction.

namespace hotgrid {

using CandidateKey = int64_t;

struct Candidate {
  CandidateKey key = 0;
  CellKey lot = 0;
  uint32_t number = 0;
  // Its baseline, and its own name without that.
  std::string project;
  std::string version;
  proto::Recipe recipe;
  analysis::Evidence evidence;

  std::string FullName() const { return project + "@" + version; }
};

// Those of the latest trial, in its order.
std::vector<Candidate> CurrentCandidates(const Store& store);
Candidate CandidateInLot(const Store& store, CellKey lot, uint32_t number);
// Of the latest trial, with its contenders as they stand.
proto::Rule RuleOfTrial(const Store& store);

// Where a lot's first timing was made.
struct LotMachine {
  std::string worker;
  proto::Setup setup;
};
std::optional<LotMachine> MachineOfLot(const Store& store, CellKey lot);

std::optional<Candidate> FindCandidate(const Store& store, const std::string& fingerprint);
// `baseline` names the lot, and has its recipe and attribution.
CellKey AddLot(Store& store, const CellRequest& baseline);
// It takes the fingerprint from any earlier candidate, whose results stay in the file.
CandidateKey AddCandidate(Store& store, const Candidate& candidate, const std::string& fingerprint);
// Makes these the current candidates. Others keep their results out of sight.
void SetTrial(Store& store, const proto::Rule& rule, const std::vector<CandidateKey>& candidates);

// These three also bring the verdicts up to date.
void AddScreening(Store& store, CellKey lot, const proto::Screening& screening);
void AddTurn(Store& store, CellKey lot, int64_t job, const proto::Turn& turn);
void AddExcusedTest(Store& store, CellKey lot, const std::string& test);

// Computes each row of the view `judgements` again.
void UpdateJudgements(Database& db);
// The versions whose rows in that view do not follow from their evidence.
std::vector<std::string> FindInconsistentJudgements(const Store& store);

}  // namespace hotgrid
