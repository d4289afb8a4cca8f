#include "worker/workload/slow_tests.h"

namespace hotgrid {

void SlowTests::OnStillRunning(const std::string& name, Duration running) {
  if (name != shown_) OnProgress();
  Duration& named_at = named_at_[name];
  if (running < 2 * named_at) return;
  named_at = running;
  shown_ = name;
  shell_.ReportSlowTest(name, running);
}

void SlowTests::OnProgress() {
  if (shown_.empty()) return;
  shown_.clear();
  shell_.ReportSlowTest("", {});
}

}  // namespace hotgrid
