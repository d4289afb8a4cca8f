#pragma once

#include <functional>
#include <map>
#include <string>

#include "common/profile/reader.h"

// What the tests of the readers share.

namespace hotgrid::testing {

// Reads `content` from a file called "recording".
Recorded ReadContent(std::string_view content, const ReadOptions& options = {});

// The message with which it is refused.
std::string RefusalOf(std::string_view content, const ReadOptions& options = {});

// The weight of each stack, spelt as "leaf<caller", then "<..." if truncated and " in TEST".
using Weights = std::map<std::string, uint64_t>;
Weights WeightsOf(const Profile& profile);

// Calls `use` with `count` copies of `whole`, the same ones in every run, each with a few bytes
// overwritten. Returns how many it refused with InputError.
int RefusedCorruptions(const std::string& whole, int count,
                       const std::function<void(const std::string&)>& use);

}  // namespace hotgrid::testing
