#include "tests/coordinator/commands/workspace.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/csv.h"
#include "common/digest.h"
#include "common/profile/codec.h"
#include "coordinator/exchange/gin_csv.h"
#include "coordinator/store/jobs.h"
#include "tests/support/events.h"

namespace hotgrid {

Captured Workspace::Hotgrid(std::vector<std::string> args) const {
  args.insert(args.begin(), testing::BuildPath("bin/hotgrid"));
  return Capture({args, folder_.path()}, std::chrono::minutes(5));
}

std::string Workspace::Output(const std::vector<std::string>& args) const {
  const Captured result = Hotgrid(args);
  EXPECT_TRUE(result.exit.ok()) << result.errors;
  return result.output;
}

std::vector<CsvRow> Workspace::Csv(std::vector<std::string> args) const {
  args.insert(args.end(), {"--format", "csv"});
  return RowsOfCsv(Output(args));
}

std::vector<CsvRow> RowsOfCsv(const std::string& text) {
  CsvReader reader(text, ',', "the output");
  const CsvRecord header = reader.Next().value();
  std::vector<CsvRow> rows;
  while (const std::optional<CsvRecord> record = reader.Next()) {
    EXPECT_EQ(record->fields.size(), header.fields.size());
    CsvRow& row = rows.emplace_back();
    for (size_t i = 0; i < header.fields.size(); ++i) {
      row[header.fields[i].text] = record->fields.at(i).text;
    }
  }
  return rows;
}

std::string Workspace::Refusal(const std::vector<std::string>& args) const {
  const Captured result = Hotgrid(args);
  EXPECT_EQ(result.exit.status, 2) << result.errors;
  EXPECT_EQ(result.output, "");
  return result.errors;
}

void Workspace::WriteGinFolder(const std::string& folder,
                               const std::vector<std::vector<uint64_t>>& repeats) const {
  for (size_t repeat = 0; repeat < repeats.size(); ++repeat) {
    std::vector<HotMethod> methods;
    for (const uint64_t count : repeats[repeat]) {
      methods.push_back({fmt::format("a.B.m{}()", methods.size()), {count, count}, {"a.T.t"}});
    }
    std::ranges::stable_sort(methods, std::greater(), [](auto& m) { return m.tally.weight; });
    WriteFile(Path(fmt::format("{}/out_{}.csv", folder, repeat + 1)), WriteGinCsv("a", methods));
  }
}

void Workspace::AddMeasuredCell(const std::string& name, const std::vector<Profile>& repeats,
                                const Circumstances& circumstances) const {
  Store store = Store::OpenToWrite(StorePath());
  CellRequest request{.name = name, .repeats = static_cast<uint32_t>(repeats.size())};
  request.recipe.mutable_project()->mutable_source()->set_commit(circumstances.commit);
  request.recipe.mutable_project()->mutable_workload()->set_isolation(circumstances.isolation);
  request.baseline = circumstances.baseline;
  request.recipe.set_forks(circumstances.forks);
  PlanCells(store, {request});
  AddRun(store, "");
  const std::string job = RandomId();
  AddJob(store, {{GetCurrentCell(store, name).key}, {1}, "local", "", job}, false);

  proto::Event event = testing::PhaseEvent("profile");
  event.set_job(job);
  event.set_attempt(1);
  event.set_sequence(1);
  CommitEvent(store, event);
  for (const Profile& profile : repeats) {
    proto::Repeat& repeat = *event.mutable_repeat();
    repeat.Clear();
    if (event.sequence() <= circumstances.details.size())
      repeat = circumstances.details[event.sequence() - 1];
    repeat.set_number(event.sequence());
    repeat.set_started_unix_ms(int64_t{1000} << event.sequence());
    repeat.set_profile(EncodeProfile(profile));
    repeat.mutable_setup()->mutable_machine()->set_id(circumstances.machine);
    repeat.mutable_setup()->mutable_machine()->set_hostname(circumstances.machine);
    event.set_sequence(event.sequence() + 1);
    CommitEvent(store, event);
  }
}

std::string ValueWhere(const std::vector<CsvRow>& rows, const CsvRow& key) {
  std::vector<std::string> values;
  for (const CsvRow& row : rows) {
    if (std::ranges::includes(row, key)) values.push_back(row.at("value"));
  }
  EXPECT_EQ(values.size(), 1U) << ::testing::PrintToString(key);
  return values.at(0);
}

}  // namespace hotgrid
