#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <unordered_map>

#include "common/profile/ranking.h"
#include "coordinator/analysis/call_graph.h"
#include "coordinator/analysis/cell.h"
#include "coordinator/analysis/flame.h"

namespace hotgrid {

// Whose code a frame is. kNone is for frames that are no code, such as the root.
enum class CodeKind { kProject, kOtherJava, kNative, kNone };

// How a flame graph arranges each stack.
enum class StackView {
  // From the outermost frame of the project's code to the leaf. Other stacks are left out.
  kFromProject,
  kFromRoot,
  kFromLeaf,
  // Only the leaf, below its package and its class.
  kByPackage,
};

// The stacks of all repeats of a cell together. Not thread-safe, even when const.
class PooledStacks {
 public:
  // Cells that will be compared must share `names`, which must outlive them.
  PooledStacks(analysis::Names& names, Attribution attribution)
      : names_(&names), attribution_(std::move(attribution)) {}

  // Adds one repeat.
  void Add(const Profile& profile);
  // For a cell without stacks: each method of its lists counts as a stack of one frame.
  void AddLists(const analysis::Cell& cell);

  analysis::Paths Arrange(StackView view) const;
  // Like Arrange, but keeps the result for later calls. It is valid until stacks are added.
  const analysis::Paths& ArrangeOnce(StackView view) const;

  // The repeats are dealt into at most so many groups, which bounds the memory that a stack takes.
  static constexpr size_t kMostGroups = 20;
  using GroupWeights = std::vector<uint64_t>;
  size_t groups() const { return std::min(repeats_, kMostGroups); }
  size_t RepeatsIn(size_t group) const {
    return (repeats_ + kMostGroups - 1 - group) / kMostGroups;
  }
  // The weight of each frame of a graph in each group. The graph may be that of another cell.
  std::vector<GroupWeights> WeightsOfFrames(StackView view,
                                            const std::vector<analysis::FlameFrame>& frames) const;

  const std::string& NameOf(uint32_t frame) const { return (*names_)[frame]; }
  CodeKind CodeOf(uint32_t frame) const;

  // Whether some stack has more than one frame.
  bool has_callers() const { return has_callers_; }
  bool has_project_code() const { return has_project_code_; }
  bool is_from_lists() const { return is_from_lists_; }
  // The number of samples for which the profiler gave no stack.
  uint64_t stackless_samples() const { return stackless_samples_; }

 private:
  struct PackageAndClass {
    uint32_t package = 0;
    uint32_t type = 0;
  };

  uint32_t AddMethod(const Method& method);
  void AddToLatestRepeat(analysis::Path path, uint64_t weight);
  // Empty if the view leaves the stack out.
  analysis::Path InView(StackView view, const analysis::Path& path) const;

  analysis::Names* names_;
  Attribution attribution_;
  // The paths start at the root.
  std::map<analysis::Path, GroupWeights> weights_;
  size_t repeats_ = 0;
  // By method.
  std::unordered_map<uint32_t, PackageAndClass> parents_;
  std::unordered_map<uint32_t, CodeKind> codes_;
  mutable std::map<StackView, analysis::Paths> cache_;
  bool has_callers_ = false;
  bool has_project_code_ = false;
  bool is_from_lists_ = false;
  uint64_t stackless_samples_ = 0;
};

}  // namespace hotgrid
