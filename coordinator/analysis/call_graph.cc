#include "coordinator/analysis/call_graph.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "common/profile/origins.h"

namespace hotgrid::analysis {

void InclusiveShares::Add(const Profile& profile) {
  const Origins origins(profile);
  struct Row {
    Tally tally = {};
    const Stack* last_stack = nullptr;
  };
  // Methods with one label share a row, and a stack counts once for it.
  std::unordered_map<std::string_view, Row> rows;
  std::vector<Row*> row_of_method;
  for (const Method& method : profile.methods) row_of_method.push_back(&rows[method.label]);
  std::vector<Row*> row_of_frame;
  for (const Frame& frame : profile.frames) row_of_frame.push_back(row_of_method[frame.method]);
  for (const Stack& stack : profile.stacks) {
    if (origins.IsJvmThread(stack)) continue;
    for (const uint32_t frame : stack.frames) {
      Row& row = *row_of_frame[frame];
      if (std::exchange(row.last_stack, &stack) != &stack) row.tally += stack.tally;
    }
    all_ += stack.tally;
    if (stack.truncated) truncated_ += stack.tally;
    has_callers_ = has_callers_ || stack.frames.size() > 1;
  }
  for (const auto& [label, row] : rows) by_label_[std::string(label)] += row.tally;
}

Figure InclusiveShares::ShareOf(const std::string& label) const {
  if (all_.weight == 0) return Undefined{"there are no stacks"};
  if (!has_callers_) return Undefined{"the stacks are one frame deep"};
  const auto found = by_label_.find(label);
  if (found == by_label_.end()) return 0.0;
  if (found->second.samples == 0) return Undefined{"only the JVM's own threads run it"};
  return static_cast<double>(found->second.weight) / static_cast<double>(all_.weight);
}

double InclusiveShares::TruncatedShare() const {
  if (all_.weight == 0) return 0;
  return static_cast<double>(truncated_.weight) / static_cast<double>(all_.weight);
}

void Neighbours::Add(const Profile& profile) {
  std::vector<bool> is_it;
  for (const Method& method : profile.methods) is_it.push_back(method.label == label);
  const auto in_method = [&](uint32_t frame) { return is_it[profile.frames[frame].method]; };

  for (const Stack& stack : profile.stacks) {
    const std::vector<uint32_t>& frames = stack.frames;
    const auto innermost = std::ranges::find_if(frames, in_method);
    if (innermost == frames.end()) continue;
    const auto caller = std::find_if(frames.rbegin(), frames.rend(), in_method).base();

    inclusive += stack.tally;
    lines[profile.PlaceOf(*innermost)] += stack.tally;
    if (stack.test) tests[profile.tests[*stack.test]] += stack.tally;
    callees[innermost == frames.begin() ? kSelf : profile.MethodAt(*(innermost - 1)).label] +=
        stack.tally;
    const char* no_caller = stack.truncated ? kCutOff : kRoot;
    callers[caller == frames.end() ? no_caller : profile.MethodAt(*caller).label] += stack.tally;
  }
}

}  // namespace hotgrid::analysis
