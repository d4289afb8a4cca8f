#include "common/profile/codec.h"

#include "common/compression.h"
#include "common/error.h"
#include "common/profile/profiler_types.h"
#include "proto/job.pb.h"
#include "proto/profile.pb.h"

namespace hotgrid {
namespace {

void Require(bool condition) {
  if (!condition) throw Error("a stored profile is damaged");
}

template <typename Message>
void SetTally(Message& message, Tally tally) {
  message.set_samples(tally.samples);
  message.set_weight(tally.weight);
}

}  // namespace

std::string EncodeProfile(const Profile& profile) {
  proto::Profile message;
  message.set_unit(profile.unit);
  for (const Method& method : profile.methods) {
    proto::Profile::Method& out = *message.add_methods();
    out.set_class_name(method.class_name);
    out.set_name(method.name);
    out.set_descriptor_text(method.descriptor);
    out.set_label(method.label);
    out.set_in_project(method.in_project);
    out.set_source_file(method.source_file);
    out.set_lacks_declaration(method.lacks_declaration);
  }
  for (const Frame& frame : profile.frames) {
    proto::Profile::Frame& out = *message.add_frames();
    out.set_method(frame.method);
    out.set_line(frame.line);
  }
  for (const std::string& test : profile.tests) message.add_tests(test);
  for (const std::string& thread : profile.threads) message.add_threads(thread);
  for (const Stack& stack : profile.stacks) {
    proto::Profile::Stack& out = *message.add_stacks();
    out.mutable_frames()->Add(stack.frames.begin(), stack.frames.end());
    if (stack.test) out.set_test(*stack.test);
    if (stack.thread) out.set_thread(*stack.thread);
    out.set_truncated(stack.truncated);
    SetTally(out, stack.tally);
  }
  for (const auto& [reason, tally] : profile.dropped) {
    proto::Profile::Dropped& out = *message.add_dropped();
    out.set_reason(reason);
    SetTally(out, tally);
  }
  std::string bytes;
  if (!message.SerializeToString(&bytes)) {
    throw InputError("the repeat's stacks take more than 2 GiB; lower the profiler's depth");
  }
  return Compress(bytes);
}

Profile DecodeProfile(std::string_view bytes) {
  proto::Profile message;
  Require(message.ParseFromString(Decompress(bytes)));
  Profile profile{.unit = message.unit(),
                  .tests = {message.tests().begin(), message.tests().end()},
                  .threads = {message.threads().begin(), message.threads().end()}};
  for (const proto::Profile::Method& in : message.methods()) {
    profile.methods.push_back({in.class_name(), in.name(), in.descriptor_text(), in.label(),
                               in.in_project(), in.source_file(), in.lacks_declaration()});
  }
  for (const proto::Profile::Frame& in : message.frames()) {
    Require(in.method() < profile.methods.size());
    profile.frames.push_back({in.method(), in.line()});
  }
  for (const proto::Profile::Stack& in : message.stacks()) {
    Require(!in.frames().empty() && (!in.has_test() || in.test() < profile.tests.size()));
    Require(!in.has_thread() || in.thread() < profile.threads.size());
    for (const uint32_t frame : in.frames()) Require(frame < profile.frames.size());
    profile.stacks.push_back(
        {.frames = {in.frames().begin(), in.frames().end()},
         .test = in.has_test() ? std::optional(in.test()) : std::nullopt,
         .truncated = in.truncated(),
         .tally = {in.samples(), in.weight()},
         .thread = in.has_thread() ? std::optional(in.thread()) : std::nullopt});
  }
  for (const proto::Profile::Dropped& in : message.dropped()) {
    profile.dropped[in.reason()] += {in.samples(), in.weight()};
  }
  return profile;
}

std::string RenameThreads(const std::string& bytes,
                          const std::function<std::string(const std::string&)>& rename) {
  proto::ThreadsOfProfile message;
  Require(message.ParseFromString(Decompress(bytes)));
  bool is_changed = false;
  for (std::string& thread : *message.mutable_threads()) {
    std::string name = rename(thread);
    is_changed |= name != thread;
    thread = std::move(name);
  }
  return is_changed ? Compress(message.SerializeAsString()) : bytes;
}

proto::Attribution ToMessage(const Attribution& attribution) {
  proto::Attribution message;
  message.set_credit(std::string(NameOf(attribution.credit)));
  for (const std::string& package : attribution.packages) message.add_packages(package);
  message.set_gin_filters(attribution.gin_filters);
  message.set_sees_mocks(attribution.sees_mocks);
  return message;
}

Attribution FromMessage(const proto::Attribution& message) {
  const std::optional<Credit> credit = ParseCredit(message.credit());
  if (!credit) throw InputError("unknown attribution \"{}\"", message.credit());
  return {*credit,
          {message.packages().begin(), message.packages().end()},
          message.gin_filters(),
          message.sees_mocks()};
}

proto::Collections ToMessage(const std::vector<Collection>& collections) {
  proto::Collections message;
  for (const Collection& collection : collections) {
    proto::Collections::Collection& out = *message.add_all();
    out.set_collector(collection.collector);
    out.set_cause(collection.cause);
    out.set_duration_ns(collection.duration_ns);
    out.set_pause_ns(collection.pause_ns);
    out.set_longest_pause_ns(collection.longest_pause_ns);
  }
  return message;
}

std::vector<Collection> FromMessage(const proto::Collections& message) {
  std::vector<Collection> collections;
  for (const proto::Collections::Collection& in : message.all()) {
    collections.push_back(
        {in.collector(), in.cause(), in.duration_ns(), in.pause_ns(), in.longest_pause_ns()});
  }
  return collections;
}

proto::ThreadTime ToMessage(const ThreadTime& time) {
  proto::ThreadTime message;
  message.set_program_ns(time.program_ns);
  message.set_beyond_five_ns(time.beyond_five_ns);
  message.set_sampled_ns(time.sampled_ns);
  message.set_has_virtual_threads(time.has_virtual_threads);
  message.set_remnants_ns(time.remnants_ns);
  return message;
}

ThreadTime FromMessage(const proto::ThreadTime& message) {
  return {message.program_ns(), message.beyond_five_ns(), message.sampled_ns(),
          message.has_virtual_threads(), message.remnants_ns()};
}

std::chrono::microseconds IntervalOf(const proto::Profiler& settings) {
  return std::chrono::milliseconds(settings.interval_ms()) +
         std::chrono::microseconds(settings.interval_us());
}

void SetInterval(proto::Profiler& settings, std::chrono::microseconds interval) {
  const bool whole = interval.count() % 1000 == 0;
  settings.set_interval_ms(whole ? interval.count() / 1000 : 0);
  settings.set_interval_us(whole ? 0 : interval.count());
}

std::string DescribeInterval(const proto::Profiler& settings) {
  if (settings.interval_us() == 0) return fmt::format("{} ms", settings.interval_ms());
  return fmt::format("{} µs{}", settings.interval_us(), settings.adapts() ? " or more" : "");
}

bool MayBeEmpty(const proto::Profiler& settings) {
  return !TakesSamples(settings.type()) || settings.metric() == NameOf(Metric::kLock);
}

std::string NameOf(const proto::Test& test) {
  const std::string name = test.class_name() + (test.method().empty() ? "" : "." + test.method());
  return test.module().empty() ? name : fmt::format("{} [{}]", name, test.module());
}

}  // namespace hotgrid
