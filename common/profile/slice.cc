#include "common/profile/slice.h"

#include <algorithm>

#include "common/text.h"

namespace hotgrid {
namespace {

bool MatchesAnyGlob(const std::vector<std::string>& globs, std::string_view name) {
  return std::ranges::any_of(globs, [&](const auto& glob) { return MatchesGlob(glob, name); });
}

}  // namespace

bool Slice::HasTest(std::string_view name) const {
  return tests.empty() || MatchesAnyGlob(tests, name) ||
         (name.ends_with(']') && MatchesAnyGlob(tests, name.substr(0, name.rfind(" ["))));
}

bool Slice::HasThread(std::string_view name) const {
  return threads.empty() || MatchesAnyGlob(threads, name);
}

Profile Sliced(Profile profile, const Slice& slice) {
  if (slice.is_whole()) return profile;
  std::vector<bool> tests;
  for (const std::string& name : profile.tests) tests.push_back(slice.HasTest(name));
  std::vector<bool> threads;
  for (const std::string& name : profile.threads) threads.push_back(slice.HasThread(name));
  std::erase_if(profile.stacks, [&](const Stack& stack) {
    const bool is_kept = (stack.test ? tests[*stack.test] : slice.tests.empty()) &&
                         (stack.thread ? threads[*stack.thread] : slice.threads.empty());
    if (!is_kept) profile.dropped[kOutsideSlice] += stack.tally;
    return !is_kept;
  });
  return profile;
}

}  // namespace hotgrid
