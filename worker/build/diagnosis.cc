#include "worker/build/diagnosis.h"

#include <algorithm>
#include <array>
#include <span>

#include "common/error.h"
#include "common/text.h"

namespace hotgrid {
namespace {

constexpr size_t kLongestCause = 500;

constexpr auto kSignsOfBadLuck = std::to_array<std::string_view>({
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
    "Detected JDK ",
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

bool IsCompilerError(std::string_view line) {
  return (Contains(line, ".java:") && (line.starts_with("[ERROR]") || Contains(line, "error"))) ||
         line.starts_with("e: ");
}

// The paragraph in which Gradle gives a failure and its causes.
std::string WhatWentWrong(const std::vector<std::string_view>& lines) {
  std::vector<std::string> parts;
  const auto heading = std::ranges::find(lines, "* What went wrong:");
  if (heading == lines.end()) return "";
  for (auto line = heading + 1; line != lines.end() && !line->empty(); ++line) {
    parts.emplace_back(line->starts_with("> ") ? line->substr(2) : *line);
  }
  return Join(parts, " ");
}

std::string Explanation(const std::vector<std::string_view>& lines) {
  const auto first = [&](auto matches) {
    const auto found = std::ranges::find_if(lines, matches);
    return std::string(found == lines.end() ? "" : *found);
  };
  const auto first_with = [&](std::span<const std::string_view> signs) {
    return first([&](std::string_view line) {
      return ContainsAny(line, signs) && !line.starts_with("[WARNING]");
    });
  };
  const auto last = std::find_if(lines.rbegin(), lines.rend(),
                                 [](std::string_view line) { return !line.empty(); });
  for (const std::string& candidate : {
           first_with(kSignsOfTheWrongJdk),
           first(IsCompilerError),
           first_with(kSignsOfAJvmThatCannotStart),
           first_with(kSignsOfBadLuck),
           WhatWentWrong(lines),
           first([](std::string_view line) { return line.starts_with("[FATAL] "); }),
           first([](std::string_view line) { return line.starts_with("[ERROR] Failed to "); }),
           first([](std::string_view line) { return line.starts_with("[ERROR] '"); }),
           first([](std::string_view line) { return line.starts_with("[ERROR] "); }),
           first([](std::string_view line) { return line.starts_with("Exception in thread"); }),
           first([](std::string_view line) { return line.starts_with("Error: "); }),
       }) {
    if (!candidate.empty()) return candidate;
  }
  return last == lines.rend() ? "it printed nothing" : std::string(*last);
}

}  // namespace

std::string CauseIn(std::string_view output) {
  const std::string plain = WithoutColours(output);
  std::vector<std::string_view> lines;
  for (const std::string_view line : Lines(plain)) {
    if (!line.starts_with("Picked up JAVA_TOOL_OPTIONS")) lines.push_back(Trim(line));
  }
  std::string cause = Explanation(lines);
  for (const std::string_view prefix : {"[ERROR] ", "[FATAL] "}) {
    if (cause.starts_with(prefix)) cause.erase(0, prefix.size());
  }
  cause = cause.substr(0, cause.find(" -> [Help"));
  return ValidUtf8(cause.size() > kLongestCause ? cause.substr(0, kLongestCause) + "..." : cause);
}

void ThrowFailure(std::string_view what, const Shell::Outcome& outcome) {
  if (outcome.exit.timed_out || outcome.exit.signal != 0) {
    throw Error("{} {}", what, outcome.exit.Describe());
  }
  const std::string cause = CauseIn(outcome.output);
  if (ContainsAny(cause, kSignsOfTheWrongJdk)) {
    throw InputError("{} failed: {}; set build_jdk to a JDK that can build this project", what,
                     cause);
  }
  // A shell or Maven reports a child's death by a signal as a status above 128.
  if (ContainsAny(cause, kSignsOfBadLuck) || outcome.exit.status > 128) {
    throw Error("{} {}: {}", what, outcome.exit.Describe(), cause);
  }
  throw InputError("{} failed: {}", what, cause);
}

}  // namespace hotgrid
