#include "tests/e2e/lab.h"

#include <fmt/core.h>

#include "common/orphans.h"
#include "common/text.h"
#include "tests/support/query.h"

namespace hotgrid {
namespace {

// Holds the lab's folder. Every process inherits it.
constexpr char kLabVariable[] = "LAB";

}  // namespace

Lab::Lab() {
  fs::create_directories(folder_);
  CopyIn("tests/fixtures/planted");
  SetVariable(kLabVariable, folder_);
  SetVariable("PATH",
              Join({Path("bin"), testing::BuildPath("bin"), EnvironmentValue("PATH")}, ":"));
}

Lab::~Lab() {
  EXPECT_THAT(Processes(), IsEmpty());
  KillProcessesWith(kLabVariable, folder_.native());
}

void Lab::CopyIn(std::string_view source_path) const {
  const fs::path source = testing::SourcePath(source_path);
  fs::copy(source, folder_ / source.filename(), fs::copy_options::recursive);
}

void Lab::WriteScript(std::string_view relative, std::string_view body) const {
  WriteFile(Path(relative), fmt::format("#!/bin/sh\n{}\n", body));
  fs::permissions(Path(relative), fs::perms::owner_all);
}

Command Lab::ShellCommand(const std::string& script) const {
  return {{"sh", "-c", script}, folder_, env_};
}

Captured Lab::Shell(const std::string& script, int status) const {
  Captured result = Capture(ShellCommand(script), std::chrono::minutes(12));
  EXPECT_EQ(result.exit.Describe(), fmt::format("exited with status {}", status))
      << script << "\n"
      << result.output << result.errors;
  return result;
}

Captured Lab::Run(std::string_view matrix, int status) const {
  WriteMatrix(matrix);
  return Shell("hotgrid run grid.yaml --format csv", status);
}

std::string Lab::Commit(const std::string& folder) const {
  return std::string(Trim(Shell("cd " + folder +
                                " && git init -q -b main && git add -A &&"
                                " git -c user.name=test -c user.email=test@example.org"
                                " -c commit.gpgsign=false commit -qm change && git rev-parse HEAD")
                              .output));
}

void Lab::WritePatch(const std::string& patch, const std::string& folder,
                     const std::string& edit) const {
  const std::string script = fmt::format(
      "set -e; mkdir patching; cd patching; cp -r ../{0} a; cp -r ../{0} b; (cd b; {1}); "
      "! git diff --no-index --no-prefix a b",
      folder, edit);
  fs::create_directories(Path(patch).parent_path());
  WriteFile(Path(patch), Shell(script).output);
  fs::remove_all(Path("patching"));
}

std::vector<std::string> Lab::Query(const std::string& sql) const {
  return testing::Query(StorePath(), sql);
}

std::vector<pid_t> Lab::Processes() const { return ProcessesWith(kLabVariable, folder_.native()); }

}  // namespace hotgrid
