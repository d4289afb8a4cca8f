#pragma once

#include <string_view>

#include "worker/project/suite/test_id.h"

// The patterns with which Surefire and Gradle choose tests by name. The two tools have
// syntaxes of their own, which no C or C++ library reads, so those are turned into globs here.

namespace hotgrid {

// Whether Surefire's `test` parameter, such as "*Test#add*+remove*, !SlowTest#big", selects the
// test. Surefire has already applied the patterns for whole classes, so this only chooses among
// methods. Throws InputError for a %regex[] that cannot be parsed.
bool SurefireSelects(std::string_view patterns, const TestId& test);

// Whether one of Surefire's `includes` or `excludes`, such as "**/Test*.java", matches a class
// file's path below the folder of the test classes.
bool SurefireMatchesFile(std::string_view pattern, const std::string& path);

// Whether one of Gradle's test filters, such as "pkg.SomeTest.some*" or "SomeTest", matches the
// test.
bool GradleMatches(std::string_view pattern, const TestId& test);

}  // namespace hotgrid
