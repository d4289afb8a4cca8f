#include "worker/project/build/tool_support.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <stdexcept>
#include <utility>

#include "common/error.h"
#include "common/text.h"
#include "worker/project/build/diagnosis.h"

namespace hotgrid {
namespace {

constexpr char kJacocoOffWarning[] =
    "JaCoCo is off while profiling, since it rewrites the classes. That makes the profile truer, "
    "so there is nothing to do";

// A JDK that is not the distribution's has its own list of certificate authorities, without those
// that the machine's owner has added, as for a proxy. Where that fails, the machine's list is used.
Shell::Outcome RunWithCertificateFallback(const Workspace& workspace, const Command& command,
                                          const fs::path& report) {
  Shell& shell = workspace.shell;
  const auto run = [&] {
    if (!report.empty()) fs::remove(report);
    return shell.Run(command, {Duration(workspace.job.timeouts().build_ms())});
  };
  Shell::Outcome outcome = run();
  if (outcome.exit.ok() || outcome.output.find("PKIX path building failed") == std::string::npos) {
    return outcome;
  }
  for (const std::string list : {"/etc/ssl/certs/java/cacerts", "/etc/pki/java/cacerts"}) {
    if (!fs::exists(list)) continue;
    shell.Note("trying again with the certificate authorities of " + list);
    for (const char* variable : {"MAVEN_OPTS", "GRADLE_OPTS"}) {
      shell.AddOption(variable, "-Djavax.net.ssl.trustStore=" + list);
    }
    return run();
  }
  return outcome;
}

bool IsJacocoAgent(const std::string& option) {
  if (!option.starts_with("-javaagent:")) return false;
  const fs::path jar = option.substr(0, option.find('='));
  return jar.filename().native().find("jacoco") != std::string::npos;
}

const char* GoalName(BuildGoal goal) {
  switch (goal) {
    case BuildGoal::kCapture:
      return "capture";
    case BuildGoal::kFindSuites:
      return "find-suites";
    case BuildGoal::kPackage:
      return "package";
  }
  throw std::logic_error("invalid BuildGoal");
}

std::vector<Record> RequestWithGoal(const char* goal, const Workspace& workspace,
                                    const fs::path& folder) {
  return {{"goal", goal},
          {"folder", folder},
          {"java", fs::path(workspace.jdk.home()) / "bin/java"},
          {"jdk", std::to_string(workspace.jdk.major())}};
}

// Returns whether there were any.
bool DropModuleOptions(std::vector<std::string>& options) {
  const std::set<std::string_view> names = {
      "--add-exports", "--add-modules",          "--add-opens",
      "--add-reads",   "--enable-native-access", "--illegal-access"};
  const std::vector<std::string> all = std::exchange(options, {});
  for (size_t i = 0; i < all.size(); ++i) {
    if (!names.contains(std::string_view(all[i]).substr(0, all[i].find('=')))) {
      options.push_back(all[i]);
    } else if (names.contains(all[i])) {
      // Its value is the next word.
      ++i;
    }
  }
  return options.size() < all.size();
}

}  // namespace

std::vector<fs::path> ProjectAndFoldersAbove(const Workspace& workspace) {
  const fs::path top = fs::canonical(workspace.checkout);
  std::vector<fs::path> folders = {fs::canonical(workspace.project)};
  while (folders.back() != top && folders.back().has_relative_path()) {
    folders.push_back(folders.back().parent_path());
  }
  return folders;
}

std::optional<fs::path> FindInProjectOrAbove(const Workspace& workspace, const fs::path& file) {
  for (const fs::path& folder : ProjectAndFoldersAbove(workspace)) {
    if (fs::is_regular_file(folder / file)) return folder / file;
  }
  return std::nullopt;
}

Shell::Outcome TryBuildStep(const Workspace& workspace, std::string_view what,
                            const Command& command, const fs::path& report) {
  Shell::Outcome outcome = RunWithCertificateFallback(workspace, command, report);
  if (outcome.exit.timed_out) {
    throw BuildTimeout("{} {}; raise timeouts.build if it needs longer", what,
                       outcome.exit.Describe());
  }
  return outcome;
}

Shell::Outcome RunBuildStep(const Workspace& workspace, std::string_view what,
                            const Command& command, const fs::path& report) {
  Shell::Outcome outcome = TryBuildStep(workspace, what, command, report);
  if (!outcome.exit.ok()) ThrowFailure(what, outcome, kBuildRemedy);
  return outcome;
}

std::vector<Record> BuildRequestFor(BuildGoal goal, const Workspace& workspace,
                                    const fs::path& folder) {
  return RequestWithGoal(GoalName(goal), workspace, folder);
}

std::vector<Record> BuildRequestFor(const Launch& launch, const Workspace& workspace) {
  std::vector<Record> request = RequestWithGoal("run", workspace, launch.folder);
  request.push_back({"suite", launch.suite.name});
  if (launch.may_fork) request.push_back({"may-fork", ""});
  for (const std::string& option : launch.profiler_options) request.push_back({"option", option});
  if (!launch.properties_file.empty()) request.push_back({"properties", launch.properties_file});
  for (const TestId& test : launch.tests) {
    request.push_back({"test", test.root, test.class_name, test.method});
  }
  for (const TestId& test : launch.avoid)
    request.push_back({"avoid", test.class_name, test.method});
  return request;
}

BuildResult ReadBuildReport(const Workspace& workspace, const fs::path& report,
                            const std::function<void(const Record&, Suite&)>& describe) {
  BuildResult built;
  for (const Record& record : ReadRecords(report)) {
    const std::string& kind = record[0];
    if (kind == "classes") {
      built.main_classes.emplace_back(record.at(1));
    } else if (kind == "library") {
      built.libraries.emplace_back(record.at(1));
    } else if (kind == "test-sources") {
      built.test_sources.emplace_back(record.at(1));
    } else if (kind == "test-classes") {
      built.test_classes.emplace_back(record.at(1));
    } else if (kind == "compilation") {
      const std::vector<std::string_view> sources = Split(record.at(2), ':');
      built.compilations.push_back(
          {record.at(1), {sources.begin(), sources.end()}, {record.begin() + 3, record.end()}});
    } else if (kind == "warning") {
      workspace.shell.Warn(record.at(1));
    } else if (kind == "jacoco") {
      workspace.shell.Warn(kJacocoOffWarning);
    } else if (kind == "parallel") {
      workspace.shell.Warn(kParallelOffWarning);
    } else if (kind == "started") {
      continue;
    } else if (kind == "suite") {
      const fs::path module = fs::relative(record.at(2), workspace.project);
      built.suites.push_back({.module = module == "." ? "" : module, .name = record.at(1)});
    } else if (built.suites.empty()) {
      throw Error("{} is damaged: it has \"{}\" outside a suite", report.native(), kind);
    } else if (kind == "class-path") {
      built.suites.back().class_path.emplace_back(record.at(1));
    } else if (kind == "classes-per-jvm") {
      built.suites.back().classes_per_jvm = ParseNumber<uint32_t>(record.at(1)).value_or(0);
    } else {
      describe(record, built.suites.back());
    }
  }
  return built;
}

void FinishSuites(const Workspace& workspace, std::vector<Suite>& suites) {
  // A parallel build reports its modules in any order.
  std::ranges::stable_sort(suites, {}, &Suite::module);
  std::map<std::string, uint32_t> counts;
  for (Suite& suite : suites) {
    suite.index = counts[suite.module]++;
    // The build's own order is that of the file system, which differs between machines.
    std::ranges::sort(suite.candidates);
    // TestNG runs suite files in one JVM, whatever the build says.
    if (suite.HasSetting("suite-file")) suite.classes_per_jvm = 0;
    suite.env.erase(kBuildRequestVariable);
    if (std::erase_if(suite.jvm_options, IsJacocoAgent) > 0)
      workspace.shell.Warn(kJacocoOffWarning);
    if (workspace.jdk.major() == 8 && DropModuleOptions(suite.jvm_options)) {
      workspace.shell.Warn(
          "JDK 8 has no modules, so the tests run without the build's options for them. If some "
          "then fail, use a later JDK");
    }
  }
}

}  // namespace hotgrid
