#include "tests/support/java_program.h"

#include "common/error.h"
#include "tests/support/environment.h"

namespace hotgrid::testing {

JavaProgram::JavaProgram(fs::path jdk_home, std::string_view sources)
    : jdk_home_(std::move(jdk_home)) {
  Command javac{{jdk_home_ / "bin/javac", "-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-d",
                 classes()}};
  for (const fs::path& file : fs::recursive_directory_iterator(SourcePath(sources))) {
    if (file.extension() == ".java") javac.args.push_back(file);
  }
  OutputOf(javac);
}

Command JavaProgram::Java(const std::vector<std::string>& args) const {
  Command java{.args = {jdk_home_ / "bin/java", "-cp", classes()}, .folder = classes()};
  java.args.insert(java.args.end(), args.begin(), args.end());
  return java;
}

std::string OutputOf(const Command& command) {
  const Captured result = Capture(command, std::chrono::minutes(10));
  if (!result.exit.ok()) {
    throw Error("{} {}:\n{}{}", ShellWords(command.args), result.exit.Describe(), result.output,
                result.errors);
  }
  return result.output;
}

}  // namespace hotgrid::testing
