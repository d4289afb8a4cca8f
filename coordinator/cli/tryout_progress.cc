#include "coordinator/cli/tryout_progress.h"

#include <spdlog/spdlog.h>

#include <utility>

#include "common/text.h"
#include "coordinator/cli/logging.h"
#include "coordinator/cli/progress.h"
#include "coordinator/output/tables/table.h"
#include "coordinator/run/setup_search.h"

namespace hotgrid {
namespace {

constexpr std::chrono::seconds kLongestSilence(30);

std::string ActivityOf(const Tryout& tryout) {
  if (!tryout.slow_test.empty()) return "waiting for " + Printable(tryout.slow_test);
  if (tryout.phase == "test") return "running the tests";
  return tryout.phase == "profile" ? "profiling one run" : "building";
}

std::string OutcomeOf(const Tryout& tryout) {
  if (tryout.tests) {
    // The user may know why they go wrong, and stop the search for another set-up.
    const std::set<std::string> bad = BadTestsOf(*tryout.tests);
    return DescribeOutcomes(*tryout.tests) +
           (bad.empty() ? "" : fmt::format(" ({})", Printable(AbbreviatedList(bad))));
  }
  if (tryout.slow_test.empty()) return Printable(tryout.cause);
  return Printable(tryout.slow_test) + " seems to hang";
}

}  // namespace

std::string DescribeSetup(const InitSettings& settings) {
  std::string text = fmt::format("JDK {}", settings.jdk.major());
  if (settings.build_jdk.major() != settings.jdk.major()) {
    text += fmt::format(", built on JDK {}", settings.build_jdk.major());
  }
  if (settings.launcher == proto::Workload::LAUNCHER_BUILD_TOOL) {
    text += ", launched by the build tool";
  }
  return text;
}

std::string DescribeOutcomes(const proto::TestList& tests) {
  return fmt::format("{} passed, {} failed, {} left out",
                     Count(tests.tests_size() - tests.failed_size(), "test"), tests.failed_size(),
                     tests.left_out_size());
}

TryoutProgress::TryoutProgress(const InitSettings& settings) : setup_(DescribeSetup(settings)) {}

TryoutProgress::~TryoutProgress() {
  if (LogIsTerminal()) ShowBelowLog({});
  if (!slow_test_.empty()) spdlog::warn("{}: {} was still running", setup_, Printable(slow_test_));
}

void TryoutProgress::Update(const Tryout& tryout) {
  slow_test_ = tryout.slow_test;
  const std::string before = std::exchange(activity_, ActivityOf(tryout));
  const std::string line = fmt::format("{}: {} ({} so far)", setup_, activity_, TimeSince(began_));
  if (LogIsTerminal()) return ShowBelowLog({line});
  if (activity_ == before && Clock::now() - logged_at_ < kLongestSilence) return;
  logged_at_ = Clock::now();
  spdlog::info("{}", line);
}

void TryoutProgress::Finish(const Tryout& tryout) {
  slow_test_.clear();
  spdlog::info("{}, after {}: {}", setup_, TimeSince(began_), OutcomeOf(tryout));
}

}  // namespace hotgrid
