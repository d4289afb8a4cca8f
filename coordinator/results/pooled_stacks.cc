#include "coordinator/results/pooled_stacks.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "common/profile/id_map.h"

namespace hotgrid {

using analysis::Path;
using analysis::Paths;

uint32_t PooledStacks::AddMethod(const Method& method) {
  const uint32_t id = names_->Add(method.label);
  if (parents_.contains(id)) return id;

  const size_t dot = method.class_name.rfind('.');
  const bool is_native = IsNativeCode(method);
  const std::string package = is_native                  ? "(native code)"
                              : dot == std::string::npos ? "(default package)"
                                                         : method.class_name.substr(0, dot);
  const PackageAndClass parent{
      names_->Add(package), names_->Add(method.class_name.empty() ? package : method.class_name)};
  parents_[id] = parent;

  const CodeKind code = is_native ? CodeKind::kNative
                        : is_from_lists_ || attribution_.IsProjectCode(method)
                            ? CodeKind::kProject
                            : CodeKind::kOtherJava;
  has_project_code_ |= code == CodeKind::kProject;
  // A package or class is the project's if any of its methods is.
  for (const uint32_t name : {id, parent.type, parent.package})
    codes_[name] = std::min(code, CodeOf(name));
  return id;
}

void PooledStacks::AddToLatestRepeat(Path path, uint64_t weight) {
  GroupWeights& weights = weights_[std::move(path)];
  weights.resize(groups());
  weights[(repeats_ - 1) % kMostGroups] += weight;
}

void PooledStacks::Add(const Profile& profile) {
  cache_.clear();
  ++repeats_;
  std::vector<uint32_t> ids;
  for (const Method& method : profile.methods) ids.push_back(AddMethod(method));
  for (const Stack& stack : profile.stacks) {
    Path path;
    for (const uint32_t frame : stack.frames) {
      path.push_back(ids[profile.frames[frame].method]);
    }
    if (stack.truncated) path.push_back(names_->Add(analysis::Neighbours::kCutOff));
    std::ranges::reverse(path);
    AddToLatestRepeat(std::move(path), stack.tally.weight);
    has_callers_ |= stack.frames.size() > 1;
  }
  for (const auto& [reason, tally] : profile.dropped) stackless_samples_ += tally.samples;
}

void PooledStacks::AddLists(const analysis::Cell& cell) {
  cache_.clear();
  is_from_lists_ = true;
  std::vector<uint32_t> ids;
  for (uint32_t id = 0; id < cell.methods.size(); ++id) {
    const std::string& label = cell.methods[id];
    const size_t dot = label.rfind('.', label.find('('));
    ids.push_back(AddMethod(
        {.class_name = dot == std::string::npos ? "" : label.substr(0, dot), .label = label}));
  }
  for (const analysis::Repeat& repeat : cell.repeats) {
    ++repeats_;
    for (const analysis::Entry& entry : repeat.entries) {
      AddToLatestRepeat({ids[entry.method]}, entry.tally.weight);
    }
  }
}

CodeKind PooledStacks::CodeOf(uint32_t frame) const {
  const auto found = codes_.find(frame);
  return found == codes_.end() ? CodeKind::kNone : found->second;
}

Path PooledStacks::InView(StackView view, const Path& path) const {
  switch (view) {
    case StackView::kFromProject: {
      const auto first =
          std::ranges::find(path, CodeKind::kProject, std::bind_front(&PooledStacks::CodeOf, this));
      return {first, path.end()};
    }
    case StackView::kFromRoot:
      return path;
    case StackView::kFromLeaf:
      return {path.rbegin(), path.rend()};
    case StackView::kByPackage:
      break;
  }
  const auto [package, type] = parents_.at(path.back());
  return type == package ? Path{package, path.back()} : Path{package, type, path.back()};
}

Paths PooledStacks::Arrange(StackView view) const {
  std::vector<std::pair<Path, uint64_t>> weighted;
  for (const auto& [path, weights] : weights_) {
    Path shown = InView(view, path);
    if (!shown.empty())
      weighted.emplace_back(std::move(shown), std::reduce(weights.begin(), weights.end()));
  }
  return Paths(std::move(weighted));
}

const Paths& PooledStacks::ArrangeOnce(StackView view) const {
  const auto found = cache_.find(view);
  return found != cache_.end() ? found->second : cache_.emplace(view, Arrange(view)).first->second;
}

std::vector<PooledStacks::GroupWeights> PooledStacks::WeightsOfFrames(
    StackView view, const std::vector<analysis::FlameFrame>& frames) const {
  const auto key_of = [](uint64_t parent, uint32_t name) { return parent << 32 | name; };
  IdMap children;
  std::vector<uint32_t> ancestors;
  for (uint32_t i = 0; i < frames.size(); ++i) {
    ancestors.resize(frames[i].depth);
    if (!ancestors.empty()) children.Add(key_of(ancestors.back(), frames[i].name), i);
    ancestors.push_back(i);
  }

  std::vector<GroupWeights> sums(frames.size(), GroupWeights(groups()));
  for (const auto& [stack, weights] : weights_) {
    const Path path = InView(view, stack);
    if (path.empty()) continue;
    std::optional<uint32_t> frame = 0;
    for (size_t depth = 0; frame; ++depth) {
      GroupWeights& sum = sums[*frame];
      std::transform(weights.begin(), weights.end(), sum.begin(), sum.begin(), std::plus());
      frame = depth < path.size() ? children.Find(key_of(*frame, path[depth])) : std::nullopt;
    }
  }
  return sums;
}

}  // namespace hotgrid
