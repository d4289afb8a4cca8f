#include "coordinator/cli/trial_progress.h"

#include <spdlog/spdlog.h>

#include <utility>

#include "common/text.h"
#include "coordinator/cli/logging.h"
#include "coordinator/cli/progress.h"
#include "coordinator/output/tables/table.h"

namespace hotgrid {
namespace {

constexpr std::chrono::seconds kLongestSilence(30);

std::string ActivityOf(const Trial& trial) {
  if (!trial.slow_test.empty()) return "waiting for " + Printable(trial.slow_test);
  if (trial.phase == "test") return "running the tests";
  return trial.phase == "profile" ? "profiling one run" : "building";
}

std::string OutcomeOf(const Trial& trial) {
  if (trial.tests) return DescribeOutcomes(*trial.tests);
  if (trial.slow_test.empty()) return Printable(trial.cause);
  return Printable(trial.slow_test) + " seems to hang";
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

TrialProgress::TrialProgress(const InitSettings& settings) : setup_(DescribeSetup(settings)) {}

TrialProgress::~TrialProgress() {
  if (LogIsTerminal()) ShowBelowLog({});
  if (!slow_test_.empty()) spdlog::warn("{}: {} was still running", setup_, Printable(slow_test_));
}

void TrialProgress::Update(const Trial& trial) {
  slow_test_ = trial.slow_test;
  const std::string before = std::exchange(activity_, ActivityOf(trial));
  const std::string line = fmt::format("{}: {} ({} so far)", setup_, activity_, TimeSince(began_));
  if (LogIsTerminal()) return ShowBelowLog({line});
  if (activity_ == before && Clock::now() - logged_at_ < kLongestSilence) return;
  logged_at_ = Clock::now();
  spdlog::info("{}", line);
}

void TrialProgress::Finish(const Trial& trial) {
  slow_test_.clear();
  spdlog::info("{}, after {}: {}", setup_, TimeSince(began_), OutcomeOf(trial));
}

}  // namespace hotgrid
