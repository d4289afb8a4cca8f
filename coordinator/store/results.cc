#include "coordinator/store/results.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "common/duration.h"
#include "common/profile/codec.h"
#include "common/text.h"
#include "coordinator/store/collections.h"
#include "coordinator/store/database.h"
#include "coordinator/store/noise.h"
#include "coordinator/store/results.sql.h"
#include "coordinator/store/scores.h"
#include "proto/job.pb.h"

namespace hotgrid {
namespace {

void WriteRanking(Database& db, RepeatKey repeat, const Ranking& ranking) {
  db.Execute(sql::kSetTotals, repeat, ranking.attributed.samples, ranking.attributed.weight);
  int64_t rank = 0;
  std::vector<int64_t> tests;
  for (const HotMethod& method : ranking.methods) {
    db.Execute(sql::kAddHotMethod, repeat, ++rank, db.Intern(method.label), method.tally.samples,
               method.tally.weight);
    for (const std::string& test : method.tests) tests.push_back(rank << 32 | db.Intern(test));
  }
  std::ranges::sort(tests);
  db.Execute(sql::kAddHotMethodTests, repeat, fmt::format("[{}]", fmt::join(tests, ",")));
  for (const auto& [reason, tally] : ranking.dropped) {
    db.Execute(sql::kAddDropped, repeat, reason, tally.samples, tally.weight);
  }
  for (const auto& [origin, tally] : ranking.origins) {
    db.Execute(sql::kAddOrigin, repeat, origin, tally.samples, tally.weight);
  }
}

void WriteClassLoading(Database& db, RepeatKey repeat, Tally loading) {
  db.Execute(sql::kSetClassLoading, repeat, loading.samples, loading.weight);
}

}  // namespace

int64_t AddSetup(Store& store, const proto::Setup& setup) {
  const proto::Machine& machine = setup.machine();
  return *store.db().Value<int64_t>(
      sql::kAddSetup, Blob{setup.SerializeAsString()}, machine.id(), machine.hostname(),
      machine.cpu(), machine.cores(), machine.memory_bytes(), machine.kernel(), machine.os(),
      setup.jdk().build(), setup.build_jdk(), setup.dependencies(), machine.node(), setup.engine());
}

std::optional<RepeatKey> AddRepeat(Store& store, CellKey cell, uint32_t number,
                                   const std::string& unit, const Ranking& ranking) {
  const auto repeat = store.db().Value<RepeatKey>(sql::kAddRepeat, cell, number);
  if (!repeat) return std::nullopt;
  store.db().Execute(sql::kSetUnit, cell, unit);
  WriteRanking(store.db(), *repeat, ranking);
  return repeat;
}

bool AddMeasuredRepeat(Store& store, CellKey cell, int64_t attempt, const proto::Repeat& repeat,
                       int64_t finished_unix_ms) {
  Database& db = store.db();
  const Profile profile = DecodeProfile(repeat.profile());
  const Attribution attribution = AttributionOfCell(store, cell);
  const std::optional<RepeatKey> key =
      AddRepeat(store, cell, repeat.number(), profile.unit, Rank(profile, attribution));
  if (!key) return false;
  WriteClassLoading(db, *key, ClassLoading(profile, attribution));
  db.Execute(sql::kAddStacks, *key, Blob{repeat.profile()});

  const std::string commands = Join({repeat.commands().begin(), repeat.commands().end()}, "\n");
  db.Execute(sql::kAddMeasurement, *key, attempt, AddSetup(store, repeat.setup()),
             db.Intern(ValidUtf8(commands)), repeat.boot_id(), FormatTime(repeat.started_unix_ms()),
             finished_unix_ms - repeat.started_unix_ms(), repeat.seconds(), repeat.cpu_seconds(),
             repeat.jvms());
  AddNoise(store, *key, repeat);
  AddScores(store, *key, repeat);
  if (const proto::ThreadTime& time = repeat.thread_time(); repeat.has_thread_time()) {
    db.Execute(sql::kAddThreadTime, *key, time.program_ns(), time.beyond_five_ns(),
               time.sampled_ns(), time.has_virtual_threads(), time.remnants_ns());
  }
  if (repeat.has_collections()) AddCollections(store, *key, FromMessage(repeat.collections()));
  for (const proto::Test& test : repeat.failed_tests()) {
    db.Execute(sql::kAddFailedTest, *key, db.Intern(ValidUtf8(NameOf(test))));
  }
  return true;
}

void RecomputeLists(Store& store, CellKey cell, const Attribution& attribution) {
  Database& db = store.db();
  for (const RepeatKey repeat : db.Values<RepeatKey>(sql::kRepeatKeys, cell)) {
    const Profile profile = ReadProfile(store, repeat).value();
    for (const char* clear : {sql::kClearHotMethodTests, sql::kClearHotMethods, sql::kClearDropped,
                              sql::kClearOrigins}) {
      db.Execute(clear, repeat);
    }
    WriteRanking(db, repeat, Rank(profile, attribution));
    WriteClassLoading(db, repeat, ClassLoading(profile, attribution));
  }
}

std::vector<StoredRepeat> ReadRepeats(const Store& store, CellKey cell) {
  using std::string;
  std::vector<StoredRepeat> repeats;
  for (const auto& [key, number, samples, weight, loading_samples, loading_weight, attempt,
                    started_at, seconds, cpu_seconds, machine, hostname, jdk_build] :
       store.db()
           .Rows<RepeatKey, uint32_t, uint64_t, uint64_t, uint64_t, uint64_t,
                 std::optional<int64_t>, string, double, double, string, string, string>(
               sql::kRepeatsOfCell, cell)) {
    StoredRepeat repeat{key, number, {samples, weight}, {loading_samples, loading_weight}};
    if (attempt)
      repeat.provenance = {*attempt, started_at, seconds,  cpu_seconds,
                           machine,  hostname,   jdk_build};
    repeats.push_back(std::move(repeat));
  }
  return repeats;
}

std::vector<ListRow> ReadList(const Store& store, RepeatKey repeat) {
  std::vector<ListRow> list;
  for (const auto& [method, samples, weight] :
       store.db().Rows<NameKey, uint64_t, uint64_t>(sql::kHotMethodsOfRepeat, repeat)) {
    list.push_back({method, {samples, weight}});
  }
  for (const auto& [rank, test] : store.db().Rows<size_t, NameKey>(sql::kTestsOfRepeat, repeat)) {
    list.at(rank - 1).tests.push_back(test);
  }
  return list;
}

const std::string& ReadName(const Store& store, NameKey name) { return store.db().NameOf(name); }

Ranking ReadRanking(const Store& store, const StoredRepeat& repeat) {
  Ranking ranking{.attributed = repeat.attributed};
  for (const ListRow& row : ReadList(store, repeat.key)) {
    HotMethod method{ReadName(store, row.method), row.tally};
    for (const NameKey test : row.tests) method.tests.push_back(ReadName(store, test));
    std::ranges::sort(method.tests);
    ranking.methods.push_back(std::move(method));
  }
  for (const auto& [reason, samples, weight] :
       store.db().Rows<std::string, uint64_t, uint64_t>(sql::kDroppedOfRepeat, repeat.key)) {
    ranking.dropped[reason] = {samples, weight};
  }
  for (const auto& [origin, samples, weight] :
       store.db().Rows<std::string, uint64_t, uint64_t>(sql::kOriginsOfRepeat, repeat.key)) {
    ranking.origins[origin] = {samples, weight};
  }
  return ranking;
}

std::optional<ThreadTime> ReadThreadTime(const Store& store, CellKey cell) {
  std::optional<ThreadTime> sum;
  for (const auto& [program, beyond_five, sampled, has_virtual, remnants] :
       store.db().Rows<uint64_t, uint64_t, uint64_t, bool, uint64_t>(sql::kThreadTimesOfCell,
                                                                     cell)) {
    if (!sum) sum.emplace();
    *sum += {program, beyond_five, sampled, has_virtual, remnants};
  }
  return sum;
}

double FractionDropped(const Store& store, CellKey cell, const std::string& reason) {
  const auto [all, dropped] =
      store.db().Rows<double, double>(sql::kSamplesOfCellAndThoseDropped, cell, reason).at(0);
  return dropped == 0 ? 0 : dropped / all;
}

std::vector<std::string> ReadFailedTests(const Store& store, CellKey cell) {
  return store.db().Values<std::string>(sql::kFailedTestsOfCell, cell);
}

std::optional<Profile> ReadProfile(const Store& store, RepeatKey repeat) {
  const auto bytes = store.db().Value<std::string>(sql::kStacksOfRepeat, repeat);
  if (!bytes) return std::nullopt;
  return store.db().Decode(DecodeProfile, *bytes, "the stacks of a repeat");
}

}  // namespace hotgrid
