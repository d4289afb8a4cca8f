#include "coordinator/store/publishing.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>
#include <array>

#include "common/digest.h"
#include "common/profile/codec.h"
#include "common/text.h"
#include "coordinator/store/checksums.h"
#include "coordinator/store/database.h"
#include "coordinator/store/message_texts.h"
#include "coordinator/store/publishing.sql.h"
#include "coordinator/store/store.sql.h"
#include "coordinator/store/trials.h"
#include "proto/job.pb.h"

namespace hotgrid {
namespace {

// A table that is in neither list stays empty.
constexpr std::array kTablesOfResults = {
    "pilot_run",    "repeat",         "hot_method",  "hot_method_test", "dropped",
    "counted_test", "counted_method", "collection",  "score",           "repeat_noise",
    "failed_test",  "origin",         "thread_time", "timing",          "excused_test"};
constexpr std::array<std::pair<const char*, const char*>, 16> kFilteredTables = {{
    {"experiment", sql::kPublicExperiment},
    {"run", sql::kPublicRuns},
    {"pinned_ref", sql::kPublicRefs},
    {"name", sql::kPublicNames},
    {"cell", sql::kPublicCells},
    {"counting", sql::kPublicCountings},
    {"stacks", sql::kPublicStacks},
    {"left_out_test", sql::kPublicLeftOutTests},
    {"warning", sql::kPublicWarnings},
    {"job", sql::kPublicJobs},
    {"attempt", sql::kPublicAttempts},
    {"setup", sql::kPublicSetups},
    {"measurement", sql::kPublicMeasurements},
    {"trial", sql::kPublicTrial},
    {"candidate", sql::kPublicCandidates},
    {"worker_note", sql::kPublicWorkerNotes},
}};

// The texts and parts of stored messages that are public. PublicMessage rewrites a few more.
constexpr auto kPublicFields = std::to_array<std::string_view>({"Attribution.credit",
                                                                "Jdk.build",
                                                                "Jdk.vm_version",
                                                                "Machine.cpu",
                                                                "Machine.id",
                                                                "Machine.kernel",
                                                                "Machine.os",
                                                                "Setup.build_jdk",
                                                                "Setup.dependencies",
                                                                "Setup.engine",
                                                                "Setup.jdk",
                                                                "Setup.machine",
                                                                "Test.class_name",
                                                                "Test.method",
                                                                "Test.module",
                                                                "Test.root",
                                                                "TestList.failed",
                                                                "TestList.inseparable_roots",
                                                                "TestList.left_out",
                                                                "TestList.parameterised",
                                                                "TestList.tests",
                                                                "Rule.cost",
                                                                "Screening.changed_methods",
                                                                "Screening.code"});

enum class SqlType { kText, kBlob };

// Makes `filter` an SQL function that leaves NULL as it is.
void DefineFilter(Database& db, const char* name, SqlType type, Filters::Filter filter) {
  using Definition = std::pair<SqlType, Filters::Filter>;
  const auto call = [](sqlite3_context* context, int /*count*/, sqlite3_value** values) {
    if (sqlite3_value_type(*values) == SQLITE_NULL) return sqlite3_result_null(context);
    const auto& definition = *static_cast<Definition*>(sqlite3_user_data(context));
    const auto* bytes = static_cast<const char*>(sqlite3_value_blob(*values));
    try {
      const std::string result = definition.second({bytes, bytes + sqlite3_value_bytes(*values)});
      const int size = static_cast<int>(result.size());
      definition.first == SqlType::kText
          ? sqlite3_result_text(context, result.data(), size, SQLITE_TRANSIENT)
          : sqlite3_result_blob(context, result.data(), size, SQLITE_TRANSIENT);
    } catch (const std::exception& error) {
      sqlite3_result_error(context, error.what(), -1);
    }
  };
  db.connection().createFunction(
      name, 1, /*abDeterministic=*/true, new Definition(type, std::move(filter)), call, nullptr,
      nullptr, [](void* definition) { delete static_cast<Definition*>(definition); });
}

std::string PublicHost(const std::string& machine_id) {
  return "machine-" + DigestOf(machine_id).substr(0, 8);
}

bool IsPublicField(std::string_view name) { return std::ranges::count(kPublicFields, name) > 0; }

// Keeps numbers, and only that text which is known to be safe.
template <typename Message>
std::string PublicMessage(const Filters& filters, const std::string& bytes) {
  auto message = ParseStored<Message>(bytes);
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  for (const google::protobuf::FieldDescriptor* field : fields) {
    if (field->message_type() != nullptr && !IsPublicField(ShortNameOf(*field))) {
      message.GetReflection()->ClearField(&message, field);
    }
  }
  RewriteTexts(message, [&](const auto& owner, const auto& field, auto& texts) {
    const std::string name = ShortNameOf(field);
    if (name == "Machine.hostname" || name == "Machine.node") {
      texts = {PublicHost(dynamic_cast<const proto::Machine&>(owner).id())};
    } else if (name == "LeftOut.reason" || name == "Screening.detail") {
      std::ranges::transform(texts, texts.begin(), filters.remark);
    } else if (name == "Attribution.packages" || name == "Cost.score") {
      std::ranges::transform(texts, texts.begin(), filters.name);
    } else if (!IsPublicField(name)) {
      texts.clear();
    }
  });
  return message.SerializeAsString();
}

void DefineFilters(Database& db, const Filters& filters) {
  DefineFilter(db, "public_matrix", SqlType::kText, filters.matrix);
  DefineFilter(db, "public_recipe", SqlType::kBlob, filters.recipe);
  DefineFilter(db, "public_source", SqlType::kText, filters.source);
  DefineFilter(db, "public_commands", SqlType::kText, filters.commands);
  DefineFilter(db, "public_remark", SqlType::kText, filters.remark);
  DefineFilter(db, "public_digest", SqlType::kText, DigestOf);
  DefineFilter(db, "public_host", SqlType::kText, PublicHost);
  DefineFilter(db, "public_name", SqlType::kText, filters.name);
  DefineFilter(
      db, "public_stacks", SqlType::kBlob, [&db, filter = filters.thread](const auto& bytes) {
        return db.Decode([&](const auto& profile) { return RenameThreads(profile, filter); }, bytes,
                         "the stacks of a repeat");
      });
  DefineFilter(db, "public_setup", SqlType::kBlob,
               std::bind_front(PublicMessage<proto::Setup>, filters));
  DefineFilter(db, "public_tests", SqlType::kBlob,
               std::bind_front(PublicMessage<proto::TestList>, filters));
  DefineFilter(db, "public_rule", SqlType::kBlob,
               std::bind_front(PublicMessage<proto::Rule>, filters));
  DefineFilter(db, "public_screening", SqlType::kBlob,
               std::bind_front(PublicMessage<proto::Screening>, filters));
  DefineFilter(db, "public_attribution", SqlType::kBlob,
               std::bind_front(PublicMessage<proto::Attribution>, filters));
}

using RawStatement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

// SQLiteCpp cannot bind a value of any type.
RawStatement PrepareRaw(Database& db, const std::string& sql) {
  db.AnnounceReads(sql.c_str());
  sqlite3_stmt* statement = nullptr;
  db.Check(sqlite3_prepare_v2(db.connection().getHandle(), sql.c_str(), -1, &statement, nullptr));
  return {statement, sqlite3_finalize};
}

// The query names the columns that it fills.
void CopyRows(Database& from, const std::string& query, Database& to, const char* table) {
  const RawStatement select = PrepareRaw(from, query);
  const int count = sqlite3_column_count(select.get());
  std::vector<std::string> columns;
  for (int i = 0; i < count; ++i) columns.emplace_back(sqlite3_column_name(select.get(), i));
  const RawStatement insert =
      PrepareRaw(to, fmt::format(sql::kAddRowTo, table, Join(columns, "\", \""),
                                 Join(std::vector<std::string>(count, "?"), ", ")));
  while (sqlite3_step(select.get()) == SQLITE_ROW) {
    for (int i = 0; i < count; ++i) {
      to.Check(sqlite3_bind_value(insert.get(), i + 1, sqlite3_column_value(select.get(), i)));
    }
    sqlite3_step(insert.get());
    // Resetting a statement tells how its last step went.
    to.Check(sqlite3_reset(insert.get()));
  }
  from.Check(sqlite3_reset(select.get()));
}

// Returns the path of the new store in `folder`.
fs::path WriteDraft(const Store& store, const Filters& filters, const fs::path& folder) {
  fs::path draft = Store::OpenToWrite(folder / "draft.db").path();
  try {
    DefineFilters(store.db(), filters);
    Database copy(draft, SQLite::OPEN_READWRITE);
    copy.RunScript(sql::kStartPublicCopy);
    for (const auto& [table, query] : kFilteredTables) CopyRows(store.db(), query, copy, table);
    for (const char* table : kTablesOfResults) {
      CopyRows(store.db(), fmt::format(sql::kAllRowsOf, table), copy, table);
    }
    UpdateJudgements(copy);
    RecomputeChecksums(copy);
    copy.RunScript(sql::kCommit);
  } catch (const DatabaseError& error) {
    throw Error("cannot copy the store {} to {}: {}; TMPDIR names another place",
                store.path().native(), folder.native(), error.cause());
  }
  return draft;
}

}  // namespace

std::vector<std::string> MatricesOf(const Store& store) {
  return store.db().Values<std::string>(sql::kMatricesOfRuns);
}

std::vector<std::string> MachineNamesOf(const Store& store) {
  return store.db().Values<std::string>(sql::kMachineNames);
}

void CopyToPublish(const Store& store, const Filters& filters, const fs::path& file) {
  const TemporaryFolder scratch;
  const fs::path draft = WriteDraft(store, filters, scratch.path());
  try {
    // The draft's pages still show the random id that it began with.
    Database(draft, SQLite::OPEN_READWRITE).Execute(sql::kWritePublicCopyTo, file.native());
  } catch (const DatabaseError& error) {
    throw Error("cannot copy the store {} to {}: {}", store.path().native(), file.native(),
                error.cause());
  }
}

Store OpenPublicCopy(const Store& store, const Filters& filters) {
  // The file is removed with the folder, and stays readable while it is open.
  const TemporaryFolder scratch;
  Store copy = Store::OpenToRead(WriteDraft(store, filters, scratch.path()));
  copy.db().SetReportedPath(store.path());
  return copy;
}

}  // namespace hotgrid
