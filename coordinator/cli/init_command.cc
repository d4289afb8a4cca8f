#include <spdlog/spdlog.h>

#include <algorithm>
#include <iostream>
#include <sstream>

#include "common/digest.h"
#include "common/profile/codec.h"
#include "common/stop_signals.h"
#include "common/text.h"
#include "coordinator/cli/commands.h"
#include "coordinator/cli/tryout_progress.h"
#include "coordinator/fleet/grpc/embedded_worker.h"
#include "coordinator/matrix/project.h"
#include "coordinator/run/setup_search.h"
#include "coordinator/run/source_notes.h"

namespace hotgrid {
namespace {

// A test that takes longer may hang on this JDK alone, so others are tried first.
constexpr Duration kPatienceForTest = std::chrono::minutes(1);

std::vector<std::string> WordsOf(const std::vector<std::string>& texts) {
  std::vector<std::string> words;
  for (const std::string& text : texts) {
    if (text.find_first_of("'\"") != std::string::npos) {
      throw InputError(
          "--build-args: no shell reads the quotes in {}; put an argument with a space into the "
          "matrix's build_args afterwards",
          text);
    }
    std::istringstream stream(text);
    for (std::string word; stream >> word;) words.push_back(word);
  }
  return words;
}

std::optional<uint32_t> MajorIfAvailable(WorkerClient& worker, const proto::JdkRequest& request) {
  if (!request.install().empty()) spdlog::info("getting JDK {} from conda-forge", request.major());
  proto::FindJdkRequest find;
  *find.mutable_jdk() = request;
  find.set_may_block(true);
  const proto::JdkAnswer answer = worker.FindJdk(find);
  if (answer.has_jdk()) return answer.jdk().major();
  spdlog::log(request.install().empty() ? spdlog::level::debug : spdlog::level::info, "{}",
              answer.why_missing());
  return std::nullopt;
}

TriedSetup Search(WorkerClient& worker, const InitSettings& project, const fs::path& file,
                  const ResolvedSource& source) {
  const auto run_tryout = [&](const InitSettings& settings, bool is_patient) {
    const Matrix matrix = ParseMatrix(StarterMatrix(settings), file);
    TryoutProgress progress(settings);
    Tryout tryout = RunTryout(worker, matrix, source, [&](const Tryout& now) {
      progress.Update(now);
      return is_patient || now.time_of_slow_test < kPatienceForTest;
    });
    progress.Finish(tryout);
    return tryout;
  };
  return SearchForSetup(project,
                        {.find_jdk = [&](const auto& jdk) { return MajorIfAvailable(worker, jdk); },
                         .run_tryout = run_tryout});
}

[[noreturn]] void ThrowTryoutFailure(const TriedSetup& best, const std::string& hint) {
  constexpr size_t kLinesShown = 25;
  const Tryout& tryout = best.tryout;
  if (tryout.log.find("phase build\n$ ") == std::string::npos) {
    throw InputError("{}{}", tryout.cause, hint);
  }
  const std::vector<std::string_view> lines = Lines(tryout.log);
  for (size_t i = lines.size() - std::min(lines.size(), kLinesShown); i < lines.size(); ++i) {
    spdlog::info("  {}", Printable(fmt::format("{:.300}", ValidUtf8(lines[i]))));
  }
  throw Error("no JDK that was tried can run the tests. On {}, whose log ends as above: {}{}",
              DescribeSetup(best.settings), tryout.cause, hint);
}

void WarnOfBadTests(const Tryout& tryout, const std::string& hint) {
  const std::set<std::string> bad = BadTestsOf(*tryout.tests);
  if (bad.empty()) return;
  spdlog::warn("{} in every set-up that was tried: {}{}",
               bad.size() == 1 ? "a test went wrong" : "tests went wrong",
               Printable(AbbreviatedList(bad)), hint);
  // The runner logs each failure.
  for (const std::string_view line : Lines(tryout.log)) {
    const size_t end = line.find(" failed: ");
    if (end == std::string_view::npos) continue;
    const auto first = bad.lower_bound(std::string(line.substr(0, end)));
    if (first == bad.end() || !first->starts_with(line.substr(0, end))) continue;
    spdlog::info("  {}", Printable(fmt::format("{:.300}", ValidUtf8(line))));
    break;
  }
  spdlog::info(
      "those that only fail are profiled all the same; `tests: {exclude: [...]}` leaves them "
      "out");
}

// Returns the time that the matrix will take, or nothing if the profiled run failed.
std::optional<Duration> SetForksOfStarter(const Matrix& matrix, const Tryout& tryout,
                                          InitSettings& settings) {
  if (!tryout.run) {
    spdlog::warn("the profiled run failed: {}", Printable(tryout.cause));
    return std::nullopt;
  }
  const uint64_t samples =
      Rank(DecodeProfile(tryout.run->profile()), AttributionOf(matrix, matrix.cells.front()))
          .attributed.samples;
  if (samples == 0) {
    spdlog::warn(
        "no sample fell in the project's own code; if its classes come from elsewhere, name its "
        "`packages`");
  }
  settings.forks = ForksForFirstList(samples, tryout.time_of_run);
  // The counting run builds again, and then takes about as long as the unprofiled run.
  return 2 * tryout.time_of_setup + kStarterRepeats * *settings.forks * tryout.time_of_run;
}

}  // namespace

int InitCommand(const InitOptions& options) {
  const bool is_url = IsGitUrl(options.source) && !fs::exists(options.source);
  if (!is_url && !fs::is_directory(options.source)) {
    throw InputError("{} is neither a folder nor a git URL", options.source);
  }
  InitSettings starter{
      ProjectNameOf(is_url ? options.source : fs::canonical(options.source).native()),
      options.source, options.ref, options.subdir, WordsOf(options.build_args)};
  starter.build_tool = options.build_tool;
  const fs::path file = options.output.empty() ? starter.name + ".yaml" : options.output;
  if (fs::exists(file)) {
    throw InputError("{} exists already; remove it, or name another with --output", file.native());
  }
  if (!is_url && fs::path(options.source).is_relative()) {
    const fs::path path = fs::proximate(options.source, fs::absolute(file).parent_path());
    starter.source = path.native().starts_with('.') ? path : "." / path;
  }

  const Matrix matrix = ParseMatrix(StarterMatrix(starter), file);
  const StopSignals signals;
  const TemporaryFolder scratch;
  const ResolvedSource source =
      ResolveSource(matrix, matrix.projects.front(),
                    {.archive = scratch.path() / "source.tar", .stop = signals.token()});
  if (!source.failure.empty()) throw InputError("{}", source.failure);
  LogSources(nullptr, matrix, {source});
  TriedSetup best;
  EmbeddedWorker(scratch.path() / "worker", RandomId(), signals.token())
      .WithClient([&](WorkerClient& worker) { best = Search(worker, starter, file, source); });
  auto& [settings, tryout] = best;
  const std::string hint =
      HintAtIgnoredPath(matrix.projects.front(), source, tryout.cause, tryout.log);
  if (!tryout.tests) ThrowTryoutFailure(best, hint);

  for (const std::string& warning : tryout.warnings) spdlog::warn("{}", Printable(warning));
  WarnOfBadTests(tryout, hint);
  settings.build_tool = tryout.tests->build_tool();
  const std::optional<Duration> time = SetForksOfStarter(matrix, tryout, settings);
  WriteFile(file, StarterMatrix(settings));
  std::cout << file.native() << '\n' << std::flush;
  spdlog::info("on {}: {}", DescribeSetup(settings), DescribeOutcomes(*tryout.tests));
  if (time) {
    spdlog::info("{} of {} will take about {}", Count(kStarterRepeats, "repeat"),
                 Count(*settings.forks, "fork"), FormatDuration(*time));
  }
  spdlog::info("next: {}", ShellWords({"hotgrid", "run", file}));
  return kExitDone;
}

}  // namespace hotgrid
