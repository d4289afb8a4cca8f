#pragma once

#include <string>
#include <unordered_map>

#include "common/profile/id_map.h"
#include "common/profile/profile.h"

namespace hotgrid {

// Builds a profile. Equal methods, frames, tests, threads and stacks are stored once, and the
// tallies of equal stacks are summed. The functions that return a number return the item's index.
class ProfileBuilder {
 public:
  explicit ProfileBuilder(std::string unit) : profile_{.unit = std::move(unit)} {}

  uint32_t AddMethod(const Method& method);
  uint32_t AddFrame(Frame frame);
  uint32_t AddTest(const std::string& name);
  uint32_t AddThread(const std::string& name);
  // A stack without frames is dropped as "no stack".
  void AddStack(Stack stack);
  void Drop(const std::string& reason, Tally tally);
  // Merges another profile into this one. Throws Error if its unit differs.
  void AddProfile(const Profile& other);

  Profile Finish() && { return std::move(profile_); }

 private:
  Profile profile_;
  std::unordered_map<std::string, uint32_t> methods_;
  // A reused buffer, so that looking up a known method does not allocate.
  std::string key_;
  IdMap frames_;
  std::unordered_map<std::string, uint32_t> tests_;
  std::unordered_map<std::string, uint32_t> threads_;
  // From the hash of a stack to its index. This avoids a second copy of the frames. A stack whose
  // hash is taken has the next free one.
  IdMap stacks_;
};

}  // namespace hotgrid
