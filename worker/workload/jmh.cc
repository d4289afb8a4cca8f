#include "worker/workload/jmh.h"

#include <nlohmann/json.hpp>

#include "common/error.h"
#include "common/explain.h"
#include "common/profile/profiler_types.h"
#include "common/text.h"
#include "worker/project/java/Records.java.h"
#include "worker/project/java/javac.h"
#include "worker/project/java/records.h"
#include "worker/workload/JmhMain.java.h"
#include "worker/workload/JmhWarmup.java.h"
#include "worker/workload/jmh-java.sh.h"

namespace hotgrid {
namespace {

using Json = nlohmann::json;

// As in "a.B.sort [kind=random, size=100]".
std::string BenchmarkName(const Json& result) {
  std::vector<std::string> parameters;
  if (result.contains("params")) {
    for (const auto& [name, value] : result["params"].items()) {
      parameters.push_back(name + "=" + value.get<std::string>());
    }
  }
  const auto name = result.at("benchmark").get<std::string>();
  return parameters.empty() ? name : fmt::format("{} [{}]", name, Join(parameters, ", "));
}

// JMH writes what is not finite as a string.
std::optional<proto::Score> ScoreOf(const std::string& name, const Json& result,
                                    const Json& metric) {
  if (!metric.at("score").is_number()) return std::nullopt;
  proto::Score score;
  score.set_benchmark(name);
  score.set_mode(result.at("mode").get<std::string>());
  score.set_threads(result.at("threads").get<uint32_t>());
  score.set_value(metric["score"].get<double>());
  score.set_unit(metric.at("scoreUnit").get<std::string>());
  if (metric.at("scoreError").is_number()) score.set_error(metric["scoreError"].get<double>());
  return score;
}

bool NotesWarmup(const Workspace& workspace) {
  return workspace.job.recipe().profiler().drops_jmh_warmup();
}

fs::path WarmupFile(const fs::path& scores) { return scores.parent_path() / "warmup"; }

// The arguments of `java` that start the jar's main class.
std::vector<std::string> MainArguments(const Workspace& workspace, const std::string& jar,
                                       const fs::path& scores) {
  if (!NotesWarmup(workspace)) return {"-jar", jar};
  const fs::path classes = workspace.scratch / "jmh";
  if (!fs::exists(classes)) {
    CompileJava(workspace.shell, workspace.jdk,
                {{"JmhMain", embedded::kJmhMainJava},
                 {"JmhWarmup", embedded::kJmhWarmupJava},
                 {"Records", embedded::kRecordsJava}},
                {workspace.project / jar}, classes, "the class that notes JMH's warm-up",
                "check that the `jar` has JMH in it, or keep the warm-up with `warmup: 0s`");
  }
  return {"-cp",
          JoinPaths({jar, classes}),
          "hotgrid.JmhMain",
          jar,
          "-prof",
          "hotgrid.JmhWarmup:" + WarmupFile(scores).native()};
}

EndOfWarmup ReadJmhWarmup(const Workspace& workspace, const fs::path& scores) {
  if (!NotesWarmup(workspace)) {
    const proto::Profiler& profiler = workspace.job.recipe().profiler();
    if (TakesSamples(profiler.type()) && !ProfilerTypeOf(profiler.type()).has_times) {
      workspace.shell.Warn(
          fmt::format("{} gives its samples no time, so JMH's warm-up is in the profile. The "
                      "profiler async leaves it out",
                      profiler.type()));
    }
    return {};
  }
  // By pid and time. A warm-up fork's never ends.
  std::map<std::pair<int, int64_t>, int64_t> ends;
  std::map<std::string, int> forks;
  for (const Record& record : ReadRecords(WarmupFile(scores))) {
    const int64_t time = std::stoll(record.at(1));
    const bool is_warmup_fork = forks[record.at(2)]++ < std::stoi(record.at(3));
    ends[{std::stoi(record.at(0)), time}] = is_warmup_fork ? INT64_MAX : time;
  }
  return [ends](const StartedJvm& jvm) {
    const auto end = ends.lower_bound({jvm.pid, jvm.started_unix_ms});
    return end != ends.end() && end->first.first == jvm.pid ? end->second : jvm.started_unix_ms;
  };
}

Command PrepareJmh(const Workspace& workspace, const std::map<std::string, std::string>& variables,
                   const fs::path& scores) {
  const proto::Jmh& jmh = workspace.job.recipe().project().workload().jmh();
  if (!fs::is_regular_file(workspace.project / jmh.jar())) {
    throw InputError("the build left no {}; `jar` is relative to the project", jmh.jar());
  }
  const fs::path java = scores.parent_path() / "java";
  WriteFile(java, embedded::kJmhJavaSh);
  fs::permissions(java, fs::perms::owner_all);

  // JMH's lock is a file in /tmp that may be another user's, and a worker runs one job at a time.
  Command command{.args = {fs::path(workspace.jdk.home()) / "bin/java", "-Djmh.ignoreLock=true"},
                  .folder = workspace.project};
  std::ranges::copy(MainArguments(workspace, jmh.jar(), scores), std::back_inserter(command.args));
  command.args.insert(command.args.end(),
                      {"-jvm", java, "-foe", "true", "-rf", "json", "-rff", scores});
  command.args.insert(command.args.end(), jmh.args().begin(), jmh.args().end());
  workspace.shell.UseJdk(workspace.jdk, command);
  for (const auto& [name, value] : variables) command.env["FORK_" + name] = value;
  return command;
}

std::vector<proto::Score> ParseJmhScoresAndWarn(const Workspace& workspace, std::string_view json) {
  return ParseJmhScores(json, [&](const std::string& warning) { workspace.shell.Warn(warning); });
}

}  // namespace

const CommandType kJmhCommand = {"JMH", PrepareJmh, ParseJmhScoresAndWarn, ReadJmhWarmup,
                                 /*is_harness=*/true};

std::vector<proto::Score> ParseJmhScores(std::string_view json,
                                         const std::function<void(const std::string&)>& warn) {
  std::vector<proto::Score> scores;
  const auto add = [&](const std::string& name, const Json& result, const Json& metric) {
    if (std::optional<proto::Score> score = ScoreOf(name, result, metric)) {
      scores.push_back(std::move(*score));
    } else {
      warn(fmt::format("JMH gave no number for {}, so it has fewer scores than runs", name));
    }
  };
  try {
    for (const Json& result : Trim(json).empty() ? Json::array() : Json::parse(ValidUtf8(json))) {
      const std::string name = BenchmarkName(result);
      if (result.at("forks") == 0) {
        throw InputError(
            "JMH did not fork for {}, which thus had neither the profiler nor the "
            "cell's options; add `-f 1` to its `args`",
            name);
      }
      add(name, result, result.at("primaryMetric"));
      for (const auto& [key, metric] : result.at("secondaryMetrics").items()) {
        add(fmt::format("{}:{}", name, key), result, metric);
      }
    }
  } catch (const Json::exception& error) {
    throw InputError(
        "JMH's results cannot be read: {}; check that its `args` leave -rf and -rff alone, and "
        "that the disk has room",
        JsonProblem(error));
  }
  if (scores.empty()) throw InputError("JMH reported no score; check the `jar` and its `args`");
  return scores;
}

}  // namespace hotgrid
