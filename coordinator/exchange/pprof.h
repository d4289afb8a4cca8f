#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "common/files.h"
#include "common/profile/profile.h"
#include "coordinator/analysis/cell.h"
#include "proto/pprof.pb.h"

namespace hotgrid {

// Merges profiles into one in the format of pprof. A sample has its test and thread as labels.
class PprofStacks {
 public:
  // `unit` is that of the profiles, and pprof shows `comment` with its command `comments`.
  PprofStacks(Metric metric, std::string_view unit, const std::string& comment);

  void Add(const Profile& profile);

  // Passes the gzipped message to `consume`.
  void Write(const std::function<void(std::string_view)>& consume) const;

  size_t size() const { return samples_.size(); }
  uint64_t weight() const { return weight_; }
  // The samples that have no stack, by reason.
  const std::map<std::string, Tally>& left_out() const { return left_out_; }

 private:
  struct SampleKey {
    std::vector<uint64_t> locations;
    int64_t test = 0;
    int64_t thread = 0;

    auto operator<=>(const SampleKey&) const = default;
  };

  int64_t IndexOf(const std::string& text);
  uint64_t LocationOf(const std::string& function, const std::string& file, uint32_t line);

  pprof::Profile message_;
  analysis::Names strings_;
  // Their ids: by name and file, and by function and line.
  std::map<std::pair<int64_t, int64_t>, uint64_t> functions_;
  std::map<std::pair<uint64_t, uint32_t>, uint64_t> locations_;
  // Their indexes in the message.
  std::map<SampleKey, int> samples_;
  uint64_t weight_ = 0;
  std::map<std::string, Tally> left_out_;
};

// Whether the file has what PprofStacks writes.
bool IsPprofOfHotgrid(const fs::path& file);

}  // namespace hotgrid
