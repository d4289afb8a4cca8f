#include "worker/project/build/javac_batch.h"

#include <algorithm>
#include <set>

#include "common/text.h"
#include "worker/project/build/JavacBatch.java.h"
#include "worker/project/java/RecordList.java.h"
#include "worker/project/java/Records.java.h"
#include "worker/project/java/javac.h"
#include "worker/project/java/records.h"

namespace hotgrid {

std::vector<JavacResult> RunJavacBatch(const Workspace& workspace,
                                       const std::vector<std::vector<std::string>>& runs) {
  if (runs.empty()) return {};
  const fs::path folder = workspace.scratch / "javac-batch";
  if (!fs::exists(folder / "classes/hotgrid/JavacBatch.class")) {
    CompileJava(workspace.shell, workspace.build_jdk,
                {{"JavacBatch", embedded::kJavacBatchJava},
                 {"RecordList", embedded::kRecordListJava},
                 {"Records", embedded::kRecordsJava}},
                {}, folder / "classes", "the program that compiles versions", "check `build_jdk`");
  }

  Command command{.args = {fs::path(workspace.build_jdk.home()) / "bin/java",
                           "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"},
                  .folder = workspace.project};
  std::vector<Record> request;
  std::set<std::vector<std::string>> jvm_options;
  for (const std::vector<std::string>& arguments : runs) {
    Record& record = request.emplace_back(Record{"javac"});
    std::vector<std::string> options;
    for (const std::string& argument : arguments) {
      argument.starts_with("-J") ? options.push_back(argument.substr(2))
                                 : record.push_back(argument);
    }
    if (jvm_options.insert(options).second)
      std::ranges::copy(options, std::back_inserter(command.args));
  }
  WriteRecords(folder / "request", request);
  fs::remove(folder / "report");
  command.args.insert(command.args.end(), {"-cp", folder / "classes", "hotgrid.JavacBatch",
                                           folder / "request", folder / "report"});
  workspace.shell.Run(command, {Duration(workspace.job.timeouts().build_ms())});

  std::vector<JavacResult> results;
  for (const Record& record : ReadRecords(folder / "report")) {
    results.push_back({ParseNumber<int>(record.at(1)).value(), record.at(2)});
  }
  // The JVM may have ended before the last of them.
  results.resize(runs.size());
  return results;
}

}  // namespace hotgrid
