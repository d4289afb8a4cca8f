#include "coordinator/results/pooled_stacks.h"

#include <algorithm>
#include <functional>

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

void PooledStacks::Add(const Profile& profile) {
  cache_.clear();
  std::vector<uint32_t> ids;
  for (const Method& method : profile.methods) ids.push_back(AddMethod(method));
  for (const Stack& stack : profile.stacks) {
    Path path;
    for (const uint32_t frame : stack.frames) {
      path.push_back(ids[profile.frames[frame].method]);
    }
    if (stack.truncated) path.push_back(names_->Add(analysis::Neighbours::kCutOff));
    std::ranges::reverse(path);
    weights_[std::move(path)] += stack.tally.weight;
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
    for (const analysis::Entry& entry : repeat.entries) {
      weights_[{ids[entry.method]}] += entry.tally.weight;
    }
  }
}

CodeKind PooledStacks::CodeOf(uint32_t frame) const {
  const auto found = codes_.find(frame);
  return found == codes_.end() ? CodeKind::kNone : found->second;
}

template <typename Change>
Paths PooledStacks::Rearranged(const Change& change) const {
  std::vector<std::pair<Path, uint64_t>> weighted;
  for (const auto& [path, weight] : weights_) weighted.emplace_back(change(path), weight);
  return Paths(std::move(weighted));
}

Paths PooledStacks::Arrange(StackView view) const {
  switch (view) {
    case StackView::kFromProject:
      return FromProject();
    case StackView::kFromRoot:
      return Rearranged(std::identity());
    case StackView::kFromLeaf:
      return Rearranged([](const Path& path) { return Path(path.rbegin(), path.rend()); });
    case StackView::kByPackage:
      break;
  }
  return ByPackage();
}

const Paths& PooledStacks::ArrangeOnce(StackView view) const {
  const auto found = cache_.find(view);
  return found != cache_.end() ? found->second : cache_.emplace(view, Arrange(view)).first->second;
}

Paths PooledStacks::FromProject() const {
  const Path outside = {names_->Add("(outside the project's code)")};
  return Rearranged([&](const Path& path) {
    const auto first =
        std::ranges::find(path, CodeKind::kProject, std::bind_front(&PooledStacks::CodeOf, this));
    return first == path.end() ? outside : Path(first, path.end());
  });
}

Paths PooledStacks::ByPackage() const {
  return Rearranged([&](const Path& path) {
    const auto [package, type] = parents_.at(path.back());
    return type == package ? Path{package, path.back()} : Path{package, type, path.back()};
  });
}

}  // namespace hotgrid
