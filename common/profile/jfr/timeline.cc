#include "common/profile/jfr/timeline.h"

#include <utility>

#include "common/profile/id_map.h"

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
    std::optional<uint32_t> test;
    uint32_t thread = 0;
    bool is_in_window = true;
    Tally tally = {};
    // The index of another sum with the same stack, or kNone.
    uint32_t next = 0;
  };
  constexpr uint32_t kNone = UINT32_MAX;
  ChunkSamples chunk = std::exchange(waiting_, {});
  std::vector<Sum> sums;
  std::vector<uint32_t> first_sums(chunk.stacks.size(), kNone);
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
      const uint32_t next = std::exchange(first_sums[sample.stack], sums.size());
      sums.push_back({test, sample.thread, sample.is_in_window, {}, next});
      return sums.size() - 1;
    });
    sums[index].tally += {1, sample.weight};
  }
  for (size_t i = 0; i < chunk.stacks.size(); ++i) {
    for (uint32_t index = first_sums[i]; index != kNone; index = sums[index].next) {
      const Sum& sum = sums[index];
      Stack stack = sum.next == kNone ? std::move(chunk.stacks[i]) : chunk.stacks[i];
      stack.test = sum.test;
      stack.tally = sum.tally;
      if (!chunk.threads.empty()) stack.thread = chunk.threads[sum.thread];
      if (sum.is_in_window) {
        builder_.AddStack(std::move(stack));
      } else {
        outside_window_.push_back(std::move(stack));
      }
    }
  }
}

}  // namespace hotgrid::jfr
