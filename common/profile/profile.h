#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The profile model. The readers of all formats produce it.

namespace hotgrid {

enum class Metric { kCpu, kMemory, kLock, kWall };

std::string_view NameOf(Metric metric);
std::optional<Metric> ParseMetric(std::string_view name);
std::vector<std::string> MetricNames();

struct Tally {
  // The number of events: thread samples, or the allocations or waits that the profiler recorded.
  uint64_t samples = 0;
  // In the profile's unit.
  uint64_t weight = 0;

  Tally& operator+=(const Tally& other) {
    samples += other.samples;
    weight += other.weight;
    return *this;
  }
  bool operator==(const Tally&) const = default;
};

// The first three fields identify a method. All strings are valid UTF-8.
struct Method {
  // The binary name, as in "java.util.Map$Entry". The class of a lambda has no run-specific part.
  std::string class_name;
  std::string name;
  // As in "(I[B)V". Empty where neither the profiler nor a class file gives it.
  std::string descriptor = {};
  // The name that users see: "pkg.Class.method(Type,Type)".
  std::string label = {};
  // Whether it is in one of the main classes that the project's build produced.
  bool in_project = false;
  // As in "Shop.kt". Empty if the file is named after the outermost class, or is not known.
  std::string source_file = {};
  // It is the project's, and its class's own source file is known not to declare it. The compiler,
  // the build or an annotation processor made it, or the class has no such file.
  bool lacks_declaration = false;

  bool operator==(const Method&) const = default;
};

// As in "Map.java" for "java.util.Map$Entry".
std::string UsualSourceFile(std::string_view class_name);

// Whether it is a function of a native library or of the kernel.
bool IsNativeCode(const Method& method);

struct Frame {
  // An index into Profile::methods.
  uint32_t method = 0;
  // 0 where unknown.
  uint32_t line = 0;

  auto operator<=>(const Frame&) const = default;
};

struct Stack {
  // Indexes into Profile::frames, from the leaf to the root. Never empty.
  std::vector<uint32_t> frames;
  // The test that was running, as an index into Profile::tests.
  std::optional<uint32_t> test = {};
  // The profiler cut off the root end.
  bool truncated = false;
  Tally tally = {};
  // An index into Profile::threads.
  std::optional<uint32_t> thread = {};

  bool operator==(const Stack&) const = default;
};

// Each method, frame, test, thread and stack occurs once. ProfileBuilder ensures this.
struct Profile {
  // The unit of the weights: "samples", "bytes", "nanoseconds" or "events". It is "counts" if the
  // file does not say.
  std::string unit;
  std::vector<Method> methods = {};
  std::vector<Frame> frames = {};
  // As "pkg.Class.method", followed by " [module]" outside the root module.
  std::vector<std::string> tests = {};
  std::vector<Stack> stacks = {};
  // Samples that are not in `stacks`, by reason.
  std::map<std::string, Tally> dropped = {};
  // By name, so threads with one name are one. Empty if the recording does not name them.
  std::vector<std::string> threads = {};

  const Method& MethodAt(uint32_t frame) const { return methods[frames[frame].method]; }
  // As in "Money.java:42", or "Money.java" if the line is not known. Empty for native code.
  std::string PlaceOf(uint32_t frame) const;
  // The sum of the stacks and the dropped samples.
  Tally Total() const;

  bool operator==(const Profile&) const = default;
};

}  // namespace hotgrid
