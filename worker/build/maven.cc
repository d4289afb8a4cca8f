#include "common/text.h"
#include "worker/build/MavenMojo.java.h"
#include "worker/build/MavenSpy.java.h"
#include "worker/build/build_tool.h"
#include "worker/build/components.xml.h"
#include "worker/build/surefire-java.sh.h"
#include "worker/build/surefire.h"
#include "worker/runner/Plan.java.h"
#include "worker/runner/Records.java.h"
#include "worker/runner/TestId.java.h"
#include "worker/runner/javac.h"

namespace hotgrid {
namespace {

// Maven runs with MavenSpy.java as an extension. To capture a suite, the spy makes Surefire fork
// surefire-java.sh instead of a JVM.
class Maven : public BuildTool {
 public:
  explicit Maven(const Workspace& workspace)
      : workspace_(workspace),
        folder_(workspace.scratch / "maven"),
        program_(ChooseProgram(workspace, "mvnw", "mvn")) {}

  Built Build(Goal goal) override {
    CompileSpy();
    if (goal == Goal::kCapture) WriteStandInJdk();
    const Command command = CommandFor(goal == Goal::kPackage ? "package" : "test",
                                       OrdersFor(goal, workspace_, folder_), folder_);
    RunBuildStep(workspace_, "the Maven build", command, folder_ / "report");
    if (!fs::exists(folder_ / "report")) {
      throw InputError(
          "Maven did not load hotgrid's extension; do not set maven.ext.class.path in build_args");
    }

    std::map<std::string, fs::path> captures;
    Built built = ReadReport(
        workspace_, folder_ / "report",
        [&](const Record& record, Suite& suite) { captures[suite.name] = record.at(1); });
    if (goal == Goal::kCapture) built.suites = ReadForks(built.suites, captures);
    FinishSuites(workspace_, built.suites);
    return built;
  }

  Command Prepare(const Launch& launch) override {
    return CommandFor("test", OrdersFor(launch, workspace_), launch.folder);
  }

  Journal Review(const Launch& launch, std::string_view output) const override {
    Journal journal = ParseJournal(ReadSurefireReports(launch.folder, output));
    // Surefire 2 takes the death of its fork for a failed test.
    journal.done = !journal.running && Launcher::Review(launch, output).done;
    return journal;
  }

 private:
  Command CommandFor(const std::string& phase, const std::vector<Record>& orders,
                     const fs::path& folder) const {
    WriteRecords(folder / "orders", orders);
    Command command = program_.command;
    command.env[kOrdersVariable] = folder / "orders";
    command.args.emplace_back("--batch-mode");
    command.args.push_back("-Dmaven.ext.class.path=" + (folder_ / "spy").native());
    const auto& args = workspace_.job.recipe().project().build().args();
    command.args.insert(command.args.end(), args.begin(), args.end());
    command.args.push_back(phase);
    return command;
  }

  fs::path FindHome() const {
    std::string version = program_.version;
    if (version.empty()) {
      Command command = program_.command;
      command.args.insert(command.args.end(), {"--batch-mode", "--version"});
      version = RunBuildStep(workspace_, "mvn --version", command).output;
    }
    constexpr std::string_view kHome = "Maven home: ";
    for (const std::string_view line : Lines(version)) {
      if (line.starts_with(kHome)) return line.substr(kHome.size());
    }
    throw InputError("{} --version names no Maven home", program_.command.args.back());
  }

  void CompileSpy() const {
    std::vector<fs::path> jars = ListFolder(FindHome() / "lib");
    std::erase_if(jars, [](const fs::path& file) { return file.extension() != ".jar"; });
    CompileJava(workspace_.shell, workspace_.build_jdk,
                {{"MavenMojo", embedded::kMavenMojoJava},
                 {"MavenSpy", embedded::kMavenSpyJava},
                 {"Plan", embedded::kPlanJava},
                 {"Records", embedded::kRecordsJava},
                 {"TestId", embedded::kTestIdJava}},
                jars, folder_ / "spy", "the extension for Maven");
    WriteFile(folder_ / "spy/META-INF/plexus/components.xml", embedded::kComponentsXml);
  }

  // By the version in the file "release", Surefire decides whether to use modules.
  void WriteStandInJdk() const {
    WriteFile(folder_ / "surefire-java.sh", embedded::kSurefireJavaSh);
    fs::permissions(folder_ / "surefire-java.sh", fs::perms::owner_all);
    fs::create_symlink(fs::path(workspace_.jdk.home()) / "bin/java", folder_ / "java");
    const uint32_t major = workspace_.jdk.major();
    WriteFile(folder_ / "release",
              fmt::format("JAVA_VERSION=\"{}{}.0\"\n", major <= 8 ? "1." : "", major));
  }

  // An execution without test classes has no fork.
  static std::vector<Suite> ReadForks(const std::vector<Suite>& executions,
                                      const std::map<std::string, fs::path>& captures) {
    std::vector<Suite> suites;
    for (const Suite& execution : executions) {
      for (const fs::path& fork : ListFolder(captures.at(execution.name))) {
        if (!fork.filename().native().starts_with("fork-")) continue;
        suites.push_back(ReadSurefireFork(fork, execution));
      }
    }
    return suites;
  }

  const Workspace& workspace_;
  fs::path folder_;
  ToolProgram program_;
};

}  // namespace

std::unique_ptr<BuildTool> MakeMaven(const Workspace& workspace) {
  return std::make_unique<Maven>(workspace);
}

}  // namespace hotgrid
