#include "worker/job/setup_check.h"

#include "common/error.h"
#include "common/text.h"
#include "worker/job/jvm_settings.h"

namespace hotgrid {

void RequireSameSetup(const std::string& restart, const proto::Setup& pinned,
                      const proto::Setup& now) {
  const auto refuse = [&](const std::string& difference, const char* remedy) {
    throw InputError("{}. {}, or {}", difference, remedy, restart);
  };
  const auto describe = [](const proto::Machine& machine) {
    return fmt::format("{} ({}, id {})",
                       machine.node().empty() ? machine.hostname() : machine.node(), machine.cpu(),
                       machine.id());
  };
  if (pinned.machine().id() != now.machine().id()) {
    refuse(fmt::format("the cell's first repeat ran on {}, and this is {}",
                       describe(pinned.machine()), describe(now.machine())),
           "Run it there");
  }
  if (pinned.jdk().build() != now.jdk().build()) {
    refuse(fmt::format("the cell's first repeat ran on the JDK build {}, and {} is {}",
                       pinned.jdk().build(), now.jdk().home(), now.jdk().build()),
           "Restore that build");
  }
  if (pinned.build_jdk() != now.build_jdk()) {
    refuse(fmt::format("the cell's first repeat was built by the JDK {}, and now it is {}",
                       pinned.build_jdk(), now.build_jdk()),
           "Restore that build");
  }
  if (pinned.dependencies() != now.dependencies()) {
    refuse("the workload has other libraries than it had in the cell's first repeat",
           "Restore them");
  }
  if (pinned.engine() != now.engine()) {
    refuse(fmt::format("the cell's first repeat was profiled by {}, and this one by {}",
                       pinned.engine(), now.engine()),
           "Restore that version and its permissions");
  }
  if (pinned.jvm_settings().empty() || now.jvm_settings().empty()) return;
  const std::vector<std::string> changes =
      DescribeChanges(pinned.jvm_settings(), now.jvm_settings());
  if (!changes.empty()) {
    refuse(
        "the JVM has other resources, options or variables than in the cell's earlier repeats: " +
            Join(changes, "; "),
        "Restore them, give them fixed values in the matrix");
  }
}

}  // namespace hotgrid
