#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <optional>
#include <string>

#include "common/files.h"

// What tests find around them: the checkout, the binaries, JDKs and the shared data.

namespace hotgrid::testing {

// A path in the checkout, such as "tests/fixtures/planted".
fs::path SourcePath(std::string_view relative);

// A path in the build folder, such as "bin/hotgrid".
fs::path BuildPath(std::string_view relative);

// A path in ../shared, which has the study's data and public recordings.
std::optional<fs::path> SharedPath(std::string_view relative);

// A tool that scripts/test-tools installs, such as "gradle". Its name may end with a version.
std::optional<fs::path> ToolPath(std::string_view name);

// The home of a JDK that scripts/test-tools installs, or that is in /usr/lib/jvm.
std::optional<fs::path> JdkHome(int major);

// Whether perf is installed, and the kernel lets us use it.
bool CanRunPerf();

// The message of the Error that `action` throws. It fails the test if none is thrown.
std::string ErrorOf(const std::function<void()>& action);

// Waits until the condition holds. False if it has not after five minutes.
bool Eventually(const std::function<bool()>& condition);

bool InCi();

}  // namespace hotgrid::testing

// Skips the test, saying that `what` is missing and then `advice`. In CI it fails the test instead.
#define REQUIRE_FOUND(found, what, advice)                                   \
  do {                                                                       \
    if (found) break;                                                        \
    if (::hotgrid::testing::InCi()) FAIL() << (what) << " is missing in CI"; \
    GTEST_SKIP() << (what) << " is missing; " << (advice);                   \
  } while (false)

#define REQUIRE_AVAILABLE(found, what) REQUIRE_FOUND(found, what, "scripts/test installs it")

#define REQUIRE_SHARED(found) \
  REQUIRE_FOUND(found, "the published data in ../shared", "it is not ours to distribute")
