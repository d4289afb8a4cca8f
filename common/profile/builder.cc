#include "common/profile/builder.h"

#include "common/error.h"

namespace hotgrid {
namespace {

template <typename Value>
uint32_t Intern(std::unordered_map<std::string, uint32_t>& index, const std::string& key,
                std::vector<Value>& values, const Value& value) {
  const auto [entry, added] = index.try_emplace(key, values.size());
  if (added) values.push_back(value);
  return entry->second;
}

size_t Hash(const Stack& stack) {
  const std::string_view bytes(reinterpret_cast<const char*>(stack.frames.data()),
                               stack.frames.size() * sizeof(uint32_t));
  return std::hash<std::string_view>()(bytes) + (size_t{stack.test.value_or(0)} << 8) +
         (size_t{stack.thread.value_or(0)} << 32);
}

}  // namespace

uint32_t ProfileBuilder::AddMethod(const Method& method) {
  key_ = method.class_name;
  key_.append(1, '\0').append(method.name).append(1, '\0').append(method.descriptor);
  return Intern(methods_, key_, profile_.methods, method);
}

uint32_t ProfileBuilder::AddFrame(Frame frame) {
  return frames_.Get(uint64_t{frame.method} << 32 | frame.line, [&] {
    profile_.frames.push_back(frame);
    return profile_.frames.size() - 1;
  });
}

uint32_t ProfileBuilder::AddTest(const std::string& name) {
  return Intern(tests_, name, profile_.tests, name);
}

uint32_t ProfileBuilder::AddThread(const std::string& name) {
  return Intern(threads_, name, profile_.threads, name);
}

void ProfileBuilder::AddStack(Stack stack) {
  if (stack.frames.empty()) return Drop("no stack", stack.tally);
  size_t hash = Hash(stack);
  for (; const std::optional<uint32_t> index = stacks_.Find(hash); ++hash) {
    Stack& known = profile_.stacks[*index];
    if (known.frames == stack.frames && known.test == stack.test && known.thread == stack.thread &&
        known.truncated == stack.truncated) {
      known.tally += stack.tally;
      return;
    }
  }
  stacks_.Add(hash, profile_.stacks.size());
  profile_.stacks.push_back(std::move(stack));
}

void ProfileBuilder::Drop(const std::string& reason, Tally tally) {
  profile_.dropped[reason] += tally;
}

void ProfileBuilder::AddProfile(const Profile& other) {
  if (other.unit != profile_.unit) {
    throw Error("cannot pool a profile in {} with one in {}", other.unit, profile_.unit);
  }
  std::vector<uint32_t> methods;
  for (const Method& method : other.methods) methods.push_back(AddMethod(method));
  std::vector<uint32_t> frames;
  for (const Frame& frame : other.frames) {
    frames.push_back(AddFrame({methods[frame.method], frame.line}));
  }
  for (Stack stack : other.stacks) {
    for (uint32_t& frame : stack.frames) frame = frames[frame];
    if (stack.test) stack.test = AddTest(other.tests[*stack.test]);
    if (stack.thread) stack.thread = AddThread(other.threads[*stack.thread]);
    AddStack(std::move(stack));
  }
  for (const auto& [reason, tally] : other.dropped) Drop(reason, tally);
}

}  // namespace hotgrid
