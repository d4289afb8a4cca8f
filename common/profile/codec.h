#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <string_view>

#include "common/profile/collection.h"
#include "common/profile/profile.h"
#include "common/profile/ranking.h"
#include "common/profile/thread_time.h"

// Converts between the profile model and the protobuf messages in proto/.

namespace hotgrid {

namespace proto {
class Attribution;
class Collections;
class Profiler;
class Test;
class ThreadTime;
}  // namespace proto

// Returns a serialised and compressed proto::Profile.
std::string EncodeProfile(const Profile& profile);

// Throws Error unless the bytes are a whole profile whose indexes are all in range.
Profile DecodeProfile(std::string_view bytes);

// Takes and returns an encoded profile. Several of its threads may then have one name.
std::string RenameThreads(const std::string& bytes,
                          const std::function<std::string(const std::string&)>& rename);

proto::Attribution ToMessage(const Attribution& attribution);
Attribution FromMessage(const proto::Attribution& message);

proto::Collections ToMessage(const std::vector<Collection>& collections);
std::vector<Collection> FromMessage(const proto::Collections& message);

proto::ThreadTime ToMessage(const ThreadTime& time);
ThreadTime FromMessage(const proto::ThreadTime& message);

// The time between samples, or 0 for a metric that is not sampled by time.
std::chrono::microseconds IntervalOf(const proto::Profiler& settings);
void SetInterval(proto::Profiler& settings, std::chrono::microseconds interval);
// As in "10 ms" or "200 µs or more".
std::string DescribeInterval(const proto::Profiler& settings);

// Whether a repeat with no sample in the project is a valid result. For example, a lock profile is
// empty if no thread had to wait.
bool MayBeEmpty(const proto::Profiler& settings);

// The test's name in the form of Profile::tests.
std::string NameOf(const proto::Test& test);

}  // namespace hotgrid
