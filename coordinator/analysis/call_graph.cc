#include "coordinator/analysis/call_graph.h"

#include <algorithm>

namespace hotgrid::analysis {

void Neighbours::Add(const Profile& profile) {
  std::vector<bool> is_it;
  for (const Method& method : profile.methods) is_it.push_back(method.label == label);
  const auto in_method = [&](uint32_t frame) { return is_it[profile.frames[frame].method]; };

  for (const Stack& stack : profile.stacks) {
    all += stack.tally;
    const std::vector<uint32_t>& frames = stack.frames;
    const auto innermost = std::ranges::find_if(frames, in_method);
    if (innermost == frames.end()) continue;
    const auto caller = std::find_if(frames.rbegin(), frames.rend(), in_method).base();

    inclusive += stack.tally;
    lines[profile.frames[*innermost].line] += stack.tally;
    callees[innermost == frames.begin() ? kSelf : profile.MethodAt(*(innermost - 1)).label] +=
        stack.tally;
    const char* no_caller = stack.truncated ? kCutOff : kRoot;
    callers[caller == frames.end() ? no_caller : profile.MethodAt(*caller).label] += stack.tally;
  }
}

}  // namespace hotgrid::analysis
