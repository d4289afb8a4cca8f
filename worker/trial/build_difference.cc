#include "worker/trial/build_difference.h"

#include <ranges>
#include <set>
#include <tuple>

#include "common/digest.h"
#include "worker/project/build/diagnosis.h"
#include "worker/project/java/records.h"
#include "worker/workload/counter/counting_run.h"

namespace hotgrid {
namespace {

// All empty for a file that is not there.
struct FileDigests {
  std::string code;
  std::string interface;
  // By class, name and descriptor.
  std::map<std::tuple<std::string, std::string, std::string>, std::string> methods;
};

std::vector<Record> RunClassDigests(const Workspace& workspace,
                                    const std::vector<Record>& request) {
  const fs::path folder = workspace.scratch / "digests";
  RemoveTree(folder);
  WriteToolsJar(folder / "tools.jar");
  WriteRecords(folder / "request", request);
  Command command{{fs::path(workspace.build_jdk.home()) / "bin/java", "-XX:TieredStopAtLevel=1",
                   "-XX:+UseSerialGC", "-Xbootclasspath/a:" + (folder / "tools.jar").native(),
                   "java.hotgrid.ClassDigests", folder / "request", folder / "report"}};
  // The project's options are for its own JVMs. Under another locale, Java cannot open every file.
  command.env = {{"JAVA_TOOL_OPTIONS", std::nullopt}, {"LC_ALL", "C.UTF-8"}};
  const Shell::Outcome outcome =
      workspace.shell.Run(command, {Duration(workspace.job.timeouts().build_ms())});
  if (!outcome.exit.ok()) throw Error("cannot compare classes: {}", ErrorLineIn(outcome.output));
  return ReadRecords(folder / "report");
}

std::map<fs::path, FileDigests> DigestsOf(const Workspace& workspace,
                                          const std::set<fs::path>& files) {
  std::map<fs::path, FileDigests> digests;
  std::vector<Record> request;
  for (const fs::path& file : files) {
    if (fs::is_symlink(file)) {
      digests[file].code = DigestOf(fs::read_symlink(file).native());
    } else if (!fs::is_regular_file(file)) {
      digests[file] = {};
    } else if (file.extension() == ".class" || file.extension() == ".jar") {
      request.push_back({"file", file});
    } else {
      digests[file].code = DigestOfFile(file);
    }
  }
  if (request.empty()) return digests;

  size_t answered = 0;
  for (const Record& record : RunClassDigests(workspace, request)) {
    if (record[0] == "file") {
      digests[request.at(answered++)[1]] = {record.at(1), record.at(2), {}};
    } else {
      digests[request.at(answered - 1)[1]].methods[{record.at(1), record.at(2), record.at(3)}] =
          record.at(4);
    }
  }
  if (answered != request.size()) throw Error("cannot compare classes: their digests are cut off");
  return digests;
}

bool AreEqualFiles(const fs::path& first, const fs::path& second) {
  return fs::is_regular_file(first) && fs::is_regular_file(second) &&
         DigestOfFile(first) == DigestOfFile(second);
}

BuildDifference DifferenceOf(const std::vector<FilePair>& files,
                             const std::map<fs::path, FileDigests>& digests) {
  BuildDifference difference;
  for (const FilePair& file : files) {
    // Then both have the same bytes.
    if (!digests.contains(file.second)) continue;
    const FileDigests& before = digests.at(file.first);
    const FileDigests& after = digests.at(file.second);
    if (before.code == after.code) continue;
    difference.files[file.name] = after.code;
    difference.changes_interface |= before.interface != after.interface;
    for (const auto& [method, code] : before.methods) {
      const auto& [class_name, name, descriptor] = method;
      if (const auto same = after.methods.find(method);
          same == after.methods.end() || same->second != code) {
        difference.methods.push_back({class_name, name, descriptor});
      }
    }
  }
  return difference;
}

}  // namespace

std::string BuildDifference::Digest() const {
  if (files.empty()) return "";
  hotgrid::Digest all;
  for (const auto& [name, digest] : files) {
    all.AddField(name);
    all.AddField(digest);
  }
  return all.Finish();
}

BuildDifference CompareBuilds(const Workspace& workspace, const std::vector<FilePair>& files) {
  return CompareEach(workspace, {files}).front();
}

std::vector<BuildDifference> CompareEach(const Workspace& workspace,
                                         const std::vector<std::vector<FilePair>>& builds) {
  std::set<fs::path> paths;
  for (const auto& [name, first, second] : std::views::join(builds)) {
    if (!AreEqualFiles(first, second)) paths.insert({first, second});
  }
  const std::map<fs::path, FileDigests> digests = DigestsOf(workspace, paths);
  std::vector<BuildDifference> differences;
  for (const std::vector<FilePair>& files : builds)
    differences.push_back(DifferenceOf(files, digests));
  return differences;
}

}  // namespace hotgrid
