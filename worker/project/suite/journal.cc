#include "worker/project/suite/journal.h"

#include "common/error.h"
#include "common/text.h"

namespace hotgrid {
namespace {

class JournalParser {
 public:
  void Add(const Record& record) {
    const std::string& kind = record[0];
    if (kind == "exit" && record.size() == 5) {
      journal_.starter_of_exiting_thread = {record[1], record[2], record[3]};
    } else if (record.size() == 5) {
      AddAboutTest(kind, {record[1], record[2], record[3]}, record[4]);
    } else if (kind == "enter" && record.size() == 2) {
      root_ = TestId::OfClass(record[1]);
    } else if (kind == "unlisted" && record.size() == 2) {
      journal_.unlisted_roots.insert(record[1]);
      AddAboutTest("found", TestId::OfClass(record[1]), "");
    } else if (kind == "leave") {
      root_.reset();
    } else if (kind == "end") {
      test_.reset();
    } else if (kind == "broken" && record.size() == 3) {
      journal_.broken.try_emplace(record[1], record[2]);
    } else if (kind == "mark" && record.size() == 3) {
      journal_.marks.push_back({ParseNumber<int64_t>(record[1]).value_or(0), ValidUtf8(record[2])});
    } else if (kind == "parallel") {
      journal_.parallel = true;
    } else if (kind == "overlap") {
      journal_.overlap = true;
    } else if (kind == "done") {
      journal_.done = true;
    } else {
      throw Error("the journal of the tests has a damaged record \"{}\"", kind);
    }
  }

  Journal Finish() && {
    for (const auto& [test, starts] : starts_) {
      if (starts > 0) journal_.started.insert(test);
      journal_.passes[test] += starts;
    }
    if (!journal_.done) journal_.running = test_ ? test_ : root_;
    return std::move(journal_);
  }

 private:
  void AddAboutTest(const std::string& kind, const TestId& test, const std::string& detail) {
    if (kind == "aborted") {
      // TestNG also says this of a test that it never started.
      if (starts_.contains(test)) --journal_.passes[test];
      return;
    }
    const auto [entry, is_new] = starts_.try_emplace(test, 0);
    if (is_new) journal_.tests.push_back(test);
    if (kind == "found") {
      if (!detail.empty()) journal_.parameterised.insert(test);
    } else if (kind == "alias") {
      journal_.aliases[test] = detail;
    } else if (kind == "start") {
      ++entry->second;
      test_ = test;
    } else if (kind == "failed") {
      journal_.failed.insert(test);
      --journal_.passes[test];
    } else if (kind == "needs") {
      journal_.needed_by.try_emplace(detail, test);
    } else if (kind == "skipped") {
      journal_.skipped.try_emplace(test, detail);
      if (test_ == test && entry->second > 0) --entry->second;
    }
  }

  Journal journal_;
  std::map<TestId, int> starts_;
  std::optional<TestId> root_;
  std::optional<TestId> test_;
};

}  // namespace

Journal ParseJournal(const std::vector<Record>& records) {
  JournalParser parser;
  for (const Record& record : records) parser.Add(record);
  return std::move(parser).Finish();
}

}  // namespace hotgrid
