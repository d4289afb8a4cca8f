#include "worker/project/build/diagnosis.h"

#include <algorithm>
#include <array>
#include <span>

#include "common/error.h"
#include "common/text.h"

namespace hotgrid {
namespace {

constexpr size_t kMaxErrorLineLength = 500;

constexpr auto kSignsOfTransientFailure = std::to_array<std::string_view>({
    "Could not transfer ",
    "Could not GET ",
    "Could not HEAD ",
    "Connection reset",
    "Connection refused",
    "onnect timed out",
    "Read timed out",
    "UnknownHostException",
    "Could not resolve host",
    "Timeout waiting to lock",
    "No space left on device",
    "insufficient memory for the Java Runtime",
    "A fatal error has been detected by the Java Runtime",
    "daemon disappeared unexpectedly",
});

constexpr auto kSignsOfTheWrongJdk = std::to_array<std::string_view>({
    "is no longer supported. Use ",
    "invalid target release",
    "invalid source release",
    "invalid flag: --release",
    "error: release version ",
    "compiling: release version ",
    "Unsupported class file major version",
    "class file has wrong version",
    "compiled by a more recent version of the Java Runtime",
    "Gradle requires JVM",
    "Could not determine java version",
    "RequireJavaVersion failed",
});

constexpr auto kSignsOfTheWrongMaven = std::to_array<std::string_view>({
    "requires Maven version",
    "RequireMavenVersion failed",
});

constexpr auto kSignsOfAJvmThatCannotStart = std::to_array<std::string_view>({
    "Unrecognized option",
    "Unrecognized VM option",
    "Improperly specified VM option",
    "Error opening zip file or JAR manifest",
});

bool Contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool ContainsAny(std::string_view text, std::span<const std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return Contains(text, part); });
}

// Maven prints some even in batch mode.
std::string WithoutColours(std::string_view text) {
  std::string plain;
  for (size_t start = text.find("\x1B["); start != std::string_view::npos;
       start = text.find("\x1B[")) {
    plain += text.substr(0, start);
    const size_t last = text.find_first_not_of("0123456789;", start + 2);
    text.remove_prefix(last == std::string_view::npos ? text.size() : last + 1);
  }
  return plain += text;
}

std::string_view WithoutLevel(std::string_view line) {
  for (const std::string_view level : {"[ERROR] ", "[FATAL] "}) {
    if (line.starts_with(level)) line.remove_prefix(level.size());
  }
  return line;
}

// Maven's enforcer gives a broken rule in two lines, and its older versions as a warning.
std::string WithRulesOnOneLine(std::string_view text) {
  constexpr std::string_view kEndOfRule = " failed with message:";
  std::string joined;
  for (std::string_view line : Lines(text)) {
    if (line.ends_with(kEndOfRule)) {
      line.remove_suffix(kEndOfRule.size());
      joined += fmt::format("[ERROR] {} failed: ", line.substr(line.rfind('.') + 1));
    } else {
      const bool is_message = !joined.empty() && !joined.ends_with('\n');
      joined += fmt::format("{}\n", is_message ? WithoutLevel(line) : line);
    }
  }
  return joined;
}

bool IsCompilerError(std::string_view line) {
  const bool is_stack_frame = Trim(WithoutLevel(line)).starts_with("at ");
  return (!is_stack_frame && Contains(line, ".java:") &&
          (line.starts_with("[ERROR]") || Contains(line, "error"))) ||
         line.starts_with("e: ");
}

// The paragraph in which Gradle gives a failure and its causes.
std::string GradleFailureText(const std::vector<std::string_view>& lines) {
  std::vector<std::string> parts;
  const auto heading = std::ranges::find(lines, "* What went wrong:");
  if (heading == lines.end()) return "";
  for (auto line = heading + 1; line != lines.end() && !line->empty(); ++line) {
    parts.emplace_back(line->starts_with("> ") ? line->substr(2) : *line);
  }
  return Join(parts, " ");
}

std::string BestErrorLine(const std::vector<std::string_view>& lines) {
  const auto first = [&](auto matches) {
    const auto found = std::ranges::find_if(lines, matches);
    return std::string(found == lines.end() ? "" : *found);
  };
  const auto first_with = [&](std::span<const std::string_view> signs) {
    return first([&](std::string_view line) {
      return ContainsAny(line, signs) && !line.starts_with("[WARNING]");
    });
  };
  const auto first_from = [&](std::string_view start) {
    return first([&](std::string_view line) { return line.starts_with(start); });
  };
  const auto last_from = [&](std::string_view start) {
    const auto found = std::find_if(lines.rbegin(), lines.rend(), [&](std::string_view line) {
      return !line.empty() && line.starts_with(start);
    });
    return std::string(found == lines.rend() ? "" : *found);
  };
  const std::string of_gradle = GradleFailureText(lines);
  // The script of Debian's Gradle tries out an option that JDK 8 does not know.
  const bool jvm_has_started = !of_gradle.empty() && !Contains(of_gradle, "daemon process");
  for (const std::string& candidate : {
           first_with(kSignsOfTheWrongJdk),
           first_with(kSignsOfTheWrongMaven),
           first(IsCompilerError),
           jvm_has_started ? "" : first_with(kSignsOfAJvmThatCannotStart),
           first_with(kSignsOfTransientFailure),
           of_gradle,
           first_from("[FATAL] "),
           first_from("[ERROR] Failed to "),
           first_from("[ERROR] '"),
           first_from("[ERROR] "),
           last_from("Caused by: "),
           first_from("Exception in thread"),
           first_from("Error: "),
           last_from(""),
       }) {
    if (!candidate.empty()) return candidate;
  }
  return "it printed nothing";
}

}  // namespace

std::string ErrorLineIn(std::string_view output) {
  const std::string plain = WithRulesOnOneLine(WithoutColours(output));
  std::vector<std::string_view> lines;
  for (const std::string_view line : Lines(plain)) {
    if (!line.starts_with("Picked up JAVA_TOOL_OPTIONS")) lines.push_back(Trim(line));
  }
  std::string cause(WithoutLevel(BestErrorLine(lines)));
  cause = cause.substr(0, cause.find(" -> [Help"));
  return ValidUtf8(cause.size() > kMaxErrorLineLength ? cause.substr(0, kMaxErrorLineLength) + "..."
                                                      : cause);
}

FailureCause ClassifyFailure(const Shell::Outcome& failure) {
  if (failure.exit.timed_out || failure.exit.signal != 0) return FailureCause::kTransient;
  const std::string cause = ErrorLineIn(failure.output);
  if (ContainsAny(cause, kSignsOfTheWrongJdk)) return FailureCause::kWrongJdk;
  if (ContainsAny(cause, kSignsOfTheWrongMaven)) return FailureCause::kWrongMaven;
  // A shell or Maven reports a child's death by a signal as a status above 128.
  if (ContainsAny(cause, kSignsOfTransientFailure) || failure.exit.status > 128)
    return FailureCause::kTransient;
  const std::string plain = WithoutColours(failure.output);
  return std::ranges::any_of(Lines(plain), IsCompilerError) ? FailureCause::kCompiler
                                                            : FailureCause::kProject;
}

void ThrowFailure(std::string_view what, const Shell::Outcome& outcome, std::string_view remedy) {
  if (outcome.exit.timed_out || outcome.exit.signal != 0) {
    throw Error("{} {}", what, outcome.exit.Describe());
  }
  const std::string cause = ErrorLineIn(outcome.output);
  switch (ClassifyFailure(outcome)) {
    case FailureCause::kTransient:
      throw Error("{} {}: {}; check the network, the disk and the memory", what,
                  outcome.exit.Describe(), cause);
    case FailureCause::kWrongJdk:
      throw CompileError("{} failed: {}; set build_jdk to a JDK that can build this project", what,
                         cause);
    case FailureCause::kWrongMaven:
      throw InputError(
          "{} failed: {}; the project refuses this version of Maven, so leave `build_tool` at "
          "auto, or put the version that its pom asks for on the PATH of its `env`",
          what, cause);
    case FailureCause::kCompiler:
      throw CompileError("{} failed: {}; if it compiles for you, name your JDK in build_jdk", what,
                         cause);
    case FailureCause::kProject:
      break;
  }
  throw InputError("{} failed: {}; {}", what, cause, remedy);
}

}  // namespace hotgrid
