#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/process.h"
#include "tests/support/environment.h"

namespace hotgrid {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

// A project that takes a second to build and to run: 60:30:10 of CPU time in planted.Cpu's heavy,
// medium and light. Further keys of the project or of the matrix can follow.
inline constexpr char kPlanted[] = R"(projects:
  planted:
    source: planted
    build: mkdir out && javac -d out src/planted/Cpu.java
    command: java -cp out planted.Cpu 15
)";
inline constexpr char kPlantedCell[] = "planted/async/default/cpu";

// The settings of a project whose only score is the number in its file `cost`, in a lab that has a
// copy of the fixture `scored`. Its versions are the lab's patches in the folder `tries`.
inline constexpr char kScored[] =
    "{source: scored, build: 'true', command: ./run, versions: {try: {each: tries}}}";

// A user's folder, in which the real `hotgrid` runs the matrix grid.yaml. Its path has a space and
// a comma. It starts with a copy of the fixture `planted`.
class Lab : public ::testing::Test {
 protected:
  Lab();
  // Fails the test if a process is left.
  ~Lab() override;

  fs::path Path(std::string_view relative) const { return folder_ / relative; }
  fs::path StorePath() const { return Path("results/grid.db"); }
  void CopyIn(std::string_view source_path) const;
  void WriteMatrix(std::string_view text) const { WriteFile(Path("grid.yaml"), text); }
  void WriteScript(std::string_view relative, std::string_view body) const;
  void SetVariable(const std::string& name, const std::string& value) { env_[name] = value; }

  // `hotgrid` is on PATH, and so is the folder bin/ of the lab.
  Command ShellCommand(const std::string& script) const;
  // These fail the test unless the exit status is the one given.
  Captured Shell(const std::string& script, int status = 0) const;
  Captured Run(std::string_view matrix, int status = 0) const;
  // Makes a git repository of the folder if need be, commits all, and returns the commit.
  std::string Commit(const std::string& folder) const;

  // Writes the patch that changes a folder as the shell commands `edit` would in it.
  void WritePatch(const std::string& patch, const std::string& folder,
                  const std::string& edit) const;

  std::vector<std::string> Query(const std::string& sql) const;
  // Those that stem from a command of this lab.
  std::vector<pid_t> Processes() const;

 private:
  TemporaryFolder parent_;
  fs::path folder_ = parent_.path() / "my lab, 1";
  std::map<std::string, std::optional<std::string>> env_;
};

}  // namespace hotgrid
