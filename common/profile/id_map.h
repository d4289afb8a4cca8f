#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace hotgrid {

// A hash map from ids to offsets or indexes. It is used for every frame of a recording, so it is
// one flat array; std::unordered_map would follow a pointer for each lookup.
class IdMap {
 public:
  std::optional<uint32_t> Find(uint64_t id) const {
    const uint32_t value = slots_[SlotOf(id)].value;
    return value == kFree ? std::nullopt : std::optional(value);
  }

  // Starts to load the id's slot, so that the lookups of several ids wait for memory together.
  void Prefetch(uint64_t id) const { __builtin_prefetch(&slots_[FirstSlotOf(id)]); }

  // Does nothing if the id is already present.
  void Add(uint64_t id, uint32_t value) {
    Slot& slot = slots_[SlotOf(id)];
    if (slot.value != kFree) return;
    slot = {id, value};
    if (++size_ > slots_.size() / 2) Grow();
  }

  // Returns the id's value. If it has none, first adds the result of `make`.
  template <typename Make>
  uint32_t Get(uint64_t id, const Make& make) {
    if (const uint32_t known = slots_[SlotOf(id)].value; known != kFree) return known;
    const uint32_t value = make();
    Add(id, value);
    return value;
  }

 private:
  static constexpr uint32_t kFree = UINT32_MAX;

  struct Slot {
    uint64_t id = 0;
    uint32_t value = kFree;
  };

  size_t FirstSlotOf(uint64_t id) const {
    constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    return id * kGoldenRatio >> (64 - bits_);
  }

  // The slot that has the id, or the free slot where it belongs.
  size_t SlotOf(uint64_t id) const {
    size_t index = FirstSlotOf(id);
    while (slots_[index].value != kFree && slots_[index].id != id) {
      index = (index + 1) & (slots_.size() - 1);
    }
    return index;
  }

  void Grow() {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(size_t{1} << ++bits_))) {
      if (slot.value != kFree) slots_[SlotOf(slot.id)] = slot;
    }
  }

  int bits_ = 1;
  size_t size_ = 0;
  std::vector<Slot> slots_ = std::vector<Slot>(2);
};

}  // namespace hotgrid
