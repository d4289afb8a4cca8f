#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "common/profile/builder.h"
#include "common/profile/reader.h"

namespace hotgrid::jfr {

// What one chunk adds to a profile. Times are in the ticks of its JVM.
struct ChunkSamples {
  struct Sample {
    int64_t time = 0;
    // An index into `stacks`.
    uint32_t stack = 0;
    uint64_t weight = 0;
    // An index into `threads`, unless that is empty.
    uint32_t thread = 0;
    bool is_in_window = true;
  };

  std::vector<Stack> stacks = {};
  std::vector<Sample> samples = {};
  std::vector<TestMark> marks = {};
  // Each is a value for Stack::thread.
  std::vector<std::optional<uint32_t>> threads = {};
};

// Assigns each sample to the test that was running, and adds it to a profile. An event can be
// written one chunk late, so a chunk's samples are held until the next chunk's test marks are
// known.
class Timeline {
 public:
  // `marks` apply to every chunk.
  Timeline(ProfileBuilder& builder, const std::vector<TestMark>& marks);

  void Add(ChunkSamples chunk);
  // Adds the held samples, and clears the marks that came from chunks.
  void EndJvm();

  // The stacks of the samples that are not in the window. They were not added to the profile.
  std::vector<Stack> TakeOutsideWindow() { return std::move(outside_window_); }

 private:
  void AddWaiting();
  std::optional<uint32_t> TestAt(int64_t time);

  struct Span {
    std::string test;
    // The test's index in the profile. It is set when the test gets its first sample.
    std::optional<uint32_t> index = {};
  };

  ProfileBuilder& builder_;
  // By the time they start.
  std::map<int64_t, Span> given_spans_;
  std::map<int64_t, Span> spans_;
  ChunkSamples waiting_;
  std::vector<Stack> outside_window_;
};

}  // namespace hotgrid::jfr
