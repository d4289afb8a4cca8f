#include "common/profile/jfr/timeline.h"

#include <utility>

#include "common/profile/jfr/id_map.h"

namespace hotgrid::jfr {

Timeline::Timeline(ProfileBuilder& builder, const std::vector<TestMark>& marks)
    : builder_(builder) {
  for (const TestMark& mark : marks) given_spans_[mark.time] = {mark.test};
  spans_ = given_spans_;
}

void Timeline::Add(ChunkSamples chunk) {
  for (TestMark& mark : chunk.marks) spans_[mark.time] = {std::move(mark.test)};
  AddWaiting();
  waiting_ = std::move(chunk);
}

void Timeline::EndJvm() {
  AddWaiting();
  spans_ = given_spans_;
}

std::optional<uint32_t> Timeline::TestAt(int64_t time) {
  const auto after = spans_.upper_bound(time);
  if (after == spans_.begin()) return std::nullopt;
  Span& span = std::prev(after)->second;
  if (!span.index && !span.test.empty()) span.index = builder_.AddTest(span.test);
  return span.index;
}

void Timeline::AddWaiting() {
  struct Sum {
    ChunkSamples::Sample first;
    std::optional<uint32_t> test;
    Tally tally = {};
  };
  ChunkSamples chunk = std::exchange(waiting_, {});
  std::vector<Sum> sums;
  std::vector<uint32_t> uses(chunk.stacks.size());
  // Samples are summed if they have one stack and one context: test, thread and side of the window.
  IdMap contexts;
  uint32_t context_count = 0;
  IdMap indexes;
  for (const ChunkSamples::Sample& sample : chunk.samples) {
    const std::optional<uint32_t> test = TestAt(sample.time);
    const uint64_t context = contexts.Get(
        uint64_t{test ? *test + 1 : 0} << 32 | sample.thread << 1 | uint32_t{sample.is_in_window},
        [&] { return context_count++; });
    const uint32_t index = indexes.Get(context << 32 | sample.stack, [&] {
      ++uses[sample.stack];
      sums.push_back({sample, test});
      return sums.size() - 1;
    });
    sums[index].tally += {1, sample.weight};
  }
  for (const auto& [sample, test, tally] : sums) {
    Stack& decoded = chunk.stacks[sample.stack];
    Stack stack = --uses[sample.stack] == 0 ? std::move(decoded) : decoded;
    stack.test = test;
    stack.tally = tally;
    if (!chunk.threads.empty()) stack.thread = chunk.threads[sample.thread];
    if (sample.is_in_window) {
      builder_.AddStack(std::move(stack));
    } else {
      outside_window_.push_back(std::move(stack));
    }
  }
}

}  // namespace hotgrid::jfr
