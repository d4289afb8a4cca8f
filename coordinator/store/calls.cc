#include "coordinator/store/calls.h"

#include <fmt/format.h>

#include "common/digest.h"
#include "common/text.h"
#include "coordinator/store/calls.sql.h"
#include "coordinator/store/database.h"

namespace hotgrid {
namespace {

// All that decides the calls. The profiler, the metric and the JVM's options have no part in it.
std::string CountingFingerprintOf(const CellRequest& request) {
  Digest digest;
  digest.AddField(CellName::ParseStored(request.name).project);
  digest.AddField(request.recipe.project().SerializeAsString());
  digest.AddField(request.recipe.jdk().SerializeAsString());
  for (const std::string& package : request.attribution.packages) digest.AddField(package);
  return digest.Finish();
}

// A member of one of counted_method's JSON objects.
std::string JsonMember(uint64_t key,
                       const google::protobuf::RepeatedPtrField<proto::Calls::Range>& tests) {
  std::vector<std::string> items;
  for (const proto::Calls::Range& range : tests) {
    items.push_back(range.first() == range.last()
                        ? std::to_string(range.first())
                        : fmt::format("[{},{}]", range.first(), range.last()));
  }
  return fmt::format("\"{}\":[{}]", key, Join(items, ","));
}

void AddCountedMethod(Database& db, CountingKey counting, const proto::Calls::Method& method) {
  uint64_t total = method.calls_outside_tests();
  std::vector<std::string> tests;
  for (const proto::Calls::Count& count : method.counts()) {
    tests.push_back(JsonMember(count.calls(), count.tests()));
    for (const proto::Calls::Range& range : count.tests()) {
      total += count.calls() * (range.last() - range.first() + 1);
    }
  }
  std::vector<std::string> assumed;
  for (const proto::Calls::Assumption& assumption : method.assumptions()) {
    assumed.push_back(JsonMember(assumption.reason(), assumption.tests()));
  }
  db.Execute(sql::kAddCountedMethod, counting, db.Intern(ValidUtf8(method.label())), total,
             method.calls_outside_tests(), "{" + Join(tests, ",") + "}",
             "{" + Join(assumed, ",") + "}");
}

}  // namespace

void PlanCounting(Store& store, CellKey cell, const CellRequest& request) {
  std::optional<CountingKey> counting;
  if (request.counts_calls) {
    counting = store.db().Value<CountingKey>(sql::kAddCounting, CountingFingerprintOf(request));
  }
  store.db().Execute(sql::kSetCountingOfCell, cell, counting);
}

void RestartCounting(Store& store, CellKey cell) {
  Database& db = store.db();
  for (const auto& [old, fingerprint] :
       db.Rows<CountingKey, std::string>(sql::kFingerprintOfCounting, cell)) {
    db.Execute(sql::kAbandonCounting, old);
    db.Execute(sql::kReplaceCounting, old, db.Value<CountingKey>(sql::kAddCounting, fingerprint));
  }
}

std::optional<Counting> CountingOf(const Store& store, CellKey cell) {
  const auto rows =
      store.db().Rows<CountingKey, bool, std::string, bool>(sql::kCountingOfCell, cell);
  if (rows.empty()) return std::nullopt;
  const auto& [key, is_done, failure, is_recent] = rows.front();
  return Counting{key, is_done, failure, is_recent};
}

void AddCalls(Store& store, const std::string& job, const proto::Calls& calls) {
  Database& db = store.db();
  const auto counting = db.Value<CountingKey>(sql::kFinishCounting, job, calls.seconds());
  if (!counting) return;
  for (uint32_t number = 0; const proto::Calls::Test& test : calls.tests()) {
    db.Execute(sql::kAddCountedTest, counting, number++, db.Intern(ValidUtf8(test.name())),
               test.has_seconds() ? std::optional(test.seconds()) : std::nullopt, test.failed());
  }
  for (const proto::Calls::Method& method : calls.methods())
    AddCountedMethod(db, *counting, method);
}

void FailCounting(Store& store, const std::string& job, const std::string& cause) {
  store.db().Execute(sql::kFailCounting, job, ValidUtf8(cause));
}

std::map<uint32_t, CountedTest> ReadCountedTests(const Store& store, CountingKey counting) {
  std::map<uint32_t, CountedTest> tests;
  for (const auto& [number, name, seconds, failed] :
       store.db().Rows<uint32_t, std::string, std::optional<double>, bool>(sql::kCountedTests,
                                                                           counting)) {
    tests[number] = {name, seconds, failed};
  }
  return tests;
}

std::map<std::string, uint64_t> ReadCallTotals(const Store& store, CountingKey counting) {
  std::map<std::string, uint64_t> totals;
  for (const auto& [label, calls] :
       store.db().Rows<std::string, uint64_t>(sql::kCountedMethods, counting)) {
    totals[label] = calls;
  }
  return totals;
}

std::map<uint32_t, uint64_t> ReadCallsByTest(const Store& store, CountingKey counting,
                                             const std::string& method) {
  std::map<uint32_t, uint64_t> tests;
  for (const auto& [test, calls] :
       store.db().Rows<uint32_t, uint64_t>(sql::kTestsOfCountedMethod, counting, method, false)) {
    tests[test] = calls;
  }
  return tests;
}

std::map<uint32_t, proto::Calls::Assumption::Reason> ReadAssumedTests(const Store& store,
                                                                      CountingKey counting,
                                                                      const std::string& method) {
  using Reason = proto::Calls::Assumption::Reason;
  std::map<uint32_t, Reason> tests;
  for (const auto& [test, reason] :
       store.db().Rows<uint32_t, int>(sql::kTestsOfCountedMethod, counting, method, true)) {
    tests.try_emplace(test, static_cast<Reason>(reason));
  }
  return tests;
}

}  // namespace hotgrid
