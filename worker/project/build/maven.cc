#include <algorithm>
#include <array>

#include "common/error.h"
#include "common/text.h"
#include "worker/project/build/MavenCompilation.java.h"
#include "worker/project/build/MavenModuleSelector.java.h"
#include "worker/project/build/MavenMojo.java.h"
#include "worker/project/build/MavenPackagingFilter.java.h"
#include "worker/project/build/MavenSpy.java.h"
#include "worker/project/build/build_tool.h"
#include "worker/project/build/components.xml.h"
#include "worker/project/build/diagnosis.h"
#include "worker/project/build/maven_reactor.h"
#include "worker/project/build/surefire-java.sh.h"
#include "worker/project/build/surefire.h"
#include "worker/project/build/tool_support.h"
#include "worker/project/java/RecordList.java.h"
#include "worker/project/java/Records.java.h"
#include "worker/project/java/javac.h"

namespace hotgrid {
namespace {

// For a build that refuses the installed Maven. It runs on JDK 8 and later.
constexpr std::string_view kRecentMaven = "3.9.12";

// The caches of Apache's extension, of Develocity's and of its predecessor. One would record that
// the tests passed, and the user's own builds would then skip them.
constexpr std::array kBuildCachesOff = {
    "-Dmaven.build.cache.enabled=false", "-Ddevelocity.cache.local.enabled=false",
    "-Ddevelocity.cache.remote.enabled=false", "-Dgradle.cache.local.enabled=false",
    "-Dgradle.cache.remote.enabled=false"};

// Without suite files, Surefire's provider for TestNG also runs the classes of JUnit.
std::optional<Suite> JunitBesideTestNg(Suite suite) {
  const auto is_junit = [](const fs::path& jar) {
    return jar.filename().native().starts_with("junit-4.");
  };
  if (suite.framework != "TestNg" || std::ranges::none_of(suite.Libraries(), is_junit) ||
      suite.HasSetting("suite-file")) {
    return std::nullopt;
  }
  suite.framework = "Junit4";
  suite.may_be_empty = true;
  std::erase_if(suite.settings, [](const Record& setting) { return setting[0] == "listener"; });
  return suite;
}

// Maven runs with MavenSpy.java as an extension. To capture a suite, it makes Surefire fork
// surefire-java.sh instead of a JVM.
class Maven : public BuildTool {
 public:
  Maven(const Workspace& workspace, ToolProgram program)
      : workspace_(workspace),
        folder_(program.folder),
        program_(std::move(program)),
        choice_(program_.choice()),
        home_(FindHome()),
        reactor_(FindEnclosingReactor(workspace)),
        may_replace_(!program_.is_wrapper && workspace.job.recipe().project().build().tool() !=
                                                 proto::Build::TOOL_SYSTEM) {}

  BuildResult Build(BuildGoal goal) override {
    AddSpy();
    if (goal == BuildGoal::kCapture) WriteCaptureJdk();
    if (goal == BuildGoal::kPackage) phase_ = "package";
    BuildWithFallbacks(BuildRequestFor(goal, workspace_, folder_));
    if (!fs::exists(folder_ / "report")) {
      throw InputError(
          "Maven did not load hotgrid's extension; do not set maven.ext.class.path in build_args");
    }

    std::map<std::string, fs::path> captures;
    BuildResult built = ReadBuildReport(
        workspace_, folder_ / "report",
        [&](const Record& record, Suite& suite) { captures[suite.name] = record.at(1); });
    if (goal == BuildGoal::kCapture) built.suites = ReadForks(built.suites, captures);
    FinishSuites(workspace_, built.suites);
    built.choice_of_tool = choice_;
    return built;
  }

  Command Prepare(const Launch& launch) override {
    return CommandFor(BuildRequestFor(launch, workspace_), launch.folder);
  }

  Journal ReadJournal(const Launch& launch, std::string_view output) const override {
    Journal journal = ParseJournal(ReadSurefireReports(launch.folder, output));
    // Surefire 2 reports a fork that died as a failed test.
    journal.done = !journal.running && Launcher::ReadJournal(launch, output).done;
    return journal;
  }

 private:
  // Each fallback is used at most once.
  void BuildWithFallbacks(const std::vector<Record>& request) {
    constexpr std::string_view kWhat = "the Maven build";
    while (true) {
      const Shell::Outcome outcome =
          TryBuildStep(workspace_, kWhat, CommandFor(request, folder_), folder_ / "report");
      if (outcome.exit.ok()) return;
      const FailureCause cause = ClassifyFailure(outcome);
      if (cause == FailureCause::kWrongMaven && may_replace_) {
        UseRecentMaven();
      } else if (reactor_ && !HasReported("started")) {
        workspace_.shell.Note(
            "the enclosing build cannot be read or lacks the project, so the project builds alone");
        reactor_.reset();
      } else if ((cause == FailureCause::kProject || cause == FailureCause::kCompiler) &&
                 phase_ == "test" && HasReported("failed-after-modules")) {
        PackageModules(ErrorLineIn(outcome.output));
      } else {
        ThrowFailure(kWhat, outcome, kBuildRemedy);
      }
    }
  }

  // The installed Maven downloads it, so it comes from the repositories that the machine uses.
  void UseRecentMaven() {
    workspace_.shell.Warn(
        fmt::format("the build refuses the installed Maven, so Maven {} builds", kRecentMaven));
    Command fetch = program_.command;
    fetch.folder = folder_;
    fetch.args.insert(
        fetch.args.end(),
        {"--batch-mode", "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:unpack",
         fmt::format("-Dartifact=org.apache.maven:apache-maven:{}:tar.gz:bin", kRecentMaven),
         "-DoutputDirectory=" + folder_.native()});
    RunBuildStep(workspace_, "the download of Maven", fetch);
    program_.command.args = {folder_ / fmt::format("apache-maven-{}/bin/mvn", kRecentMaven)};
    const fs::path settings = home_ / "conf/settings.xml";
    if (fs::exists(settings))
      program_.command.args.push_back("--global-settings=" + settings.native());
    may_replace_ = false;
    choice_ = proto::Build::TOOL_AUTO;
  }

  bool HasReported(const char* kind) const {
    return std::ranges::count(ReadRecords(folder_ / "report"), Record{kind}) > 0;
  }

  // "mvn test" gives a module only the class folders of the others. It may need what is only in
  // their jars: shaded classes, a module descriptor, or a classifier.
  void PackageModules(const std::string& cause) {
    workspace_.shell.Warn(fmt::format(
        "`mvn test` fails ({}), so the modules that others depend on are packaged first", cause));
    const fs::path classes =
        AddExtension("packer", {{"MavenPackagingFilter", embedded::kMavenPackagingFilterJava}});
    WriteFile(classes / "META-INF/sisu/javax.inject.Named", "hotgrid.MavenPackagingFilter\n");
    phase_ = "package";
  }

  Command CommandFor(std::vector<Record> request, const fs::path& folder) const {
    Command command = program_.command;
    if (reactor_) {
      command.args.insert(command.args.end(), {"--file", *reactor_});
      request.push_back({"subdir", fs::canonical(workspace_.project)});
    }
    WriteRecords(folder / "request", request);
    command.env[kBuildRequestVariable] = folder / "request";
    command.args.emplace_back("--batch-mode");
    command.args.push_back("-Dmaven.ext.class.path=" + JoinPaths(extensions_));
    const auto& args = workspace_.job.recipe().project().build().args();
    command.args.insert(command.args.end(), args.begin(), args.end());
    // Last, so that they override `build_args` too.
    command.args.insert(command.args.end(), kBuildCachesOff.begin(), kBuildCachesOff.end());
    command.args.push_back(phase_);
    return command;
  }

  fs::path FindHome() const {
    std::string version = program_.version;
    if (!program_.is_wrapper) {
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

  // Returns the folder of its classes.
  fs::path AddExtension(const std::string& name, const std::vector<JavaSource>& sources) {
    std::vector<fs::path> jars = ListFolder(home_ / "lib");
    std::erase_if(jars, [](const fs::path& file) { return file.extension() != ".jar"; });
    CompileJava(workspace_.shell, workspace_.build_jdk, sources, jars, folder_ / name,
                "the extension for Maven", "use a recent Maven 3");
    return extensions_.emplace_back(folder_ / name);
  }

  void AddSpy() {
    const fs::path classes =
        AddExtension("spy", {{"MavenModuleSelector", embedded::kMavenModuleSelectorJava},
                             {"MavenCompilation", embedded::kMavenCompilationJava},
                             {"MavenMojo", embedded::kMavenMojoJava},
                             {"MavenSpy", embedded::kMavenSpyJava},
                             {"RecordList", embedded::kRecordListJava},
                             {"Records", embedded::kRecordsJava}});
    WriteFile(classes / "META-INF/plexus/components.xml", embedded::kComponentsXml);
  }

  // By the version in the file "release", Surefire decides whether to use modules.
  void WriteCaptureJdk() const {
    WriteFile(folder_ / "surefire-java.sh", embedded::kSurefireJavaSh);
    fs::permissions(folder_ / "surefire-java.sh", fs::perms::owner_all);
    fs::create_symlink(fs::path(workspace_.jdk.home()) / "bin/java", folder_ / "java");
    const uint32_t major = workspace_.jdk.major();
    WriteFile(folder_ / "release",
              fmt::format("JAVA_VERSION=\"{}{}.0\"\n", major <= 8 ? "1." : "", major));
  }

  // An execution without test classes has no fork.
  std::vector<Suite> ReadForks(const std::vector<Suite>& executions,
                               const std::map<std::string, fs::path>& captures) const {
    std::vector<Suite> suites;
    for (const Suite& execution : executions) {
      for (const fs::path& fork : ListFolder(captures.at(execution.name))) {
        if (!fork.filename().native().starts_with("fork-")) continue;
        const Suite suite = suites.emplace_back(ReadSurefireFork(fork, execution));
        if (std::optional<Suite> junit = JunitBesideTestNg(suite)) suites.push_back(*junit);
        if (suite.framework == "JunitPlatform" && suite.HasSetting("listener")) {
          workspace_.shell.Warn("Surefire's `listener` is not called on the JUnit Platform");
        }
      }
    }
    return suites;
  }

  const Workspace& workspace_;
  fs::path folder_;
  ToolProgram program_;
  proto::Build::Tool choice_;
  // Of the Maven that was first chosen.
  fs::path home_;
  // The pom of the build that the project is a module of, if it is built there.
  std::optional<fs::path> reactor_;
  bool may_replace_;
  std::string phase_ = "test";
  std::vector<fs::path> extensions_;
};

}  // namespace

std::unique_ptr<BuildTool> MakeMaven(const Workspace& workspace, ToolProgram program) {
  return std::make_unique<Maven>(workspace, std::move(program));
}

}  // namespace hotgrid
