#include "worker/host/log.h"

#include <fmt/core.h>

#include <algorithm>

namespace hotgrid {

void Log::Append(std::string_view text) {
  size_ += text.size();
  const size_t room = std::min(kept_ - start_.size(), text.size());
  start_ += text.substr(0, room);
  end_ += text.substr(room);
  // Trimming only now and then keeps a flood of output cheap.
  if (end_.size() > 2 * kept_) end_.erase(0, end_.size() - kept_);
}

std::string Log::Text() const {
  if (size_ <= 2 * kept_) return start_ + end_;
  return fmt::format("{}\n[hotgrid: {} bytes left out]\n{}", start_, size_ - 2 * kept_,
                     std::string_view(end_).substr(end_.size() - kept_));
}

}  // namespace hotgrid
