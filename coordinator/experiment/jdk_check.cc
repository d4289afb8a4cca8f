#include "coordinator/experiment/jdk_check.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <map>
#include <set>

#include "coordinator/matrix/axes.h"
#include "coordinator/store/pins.h"

namespace hotgrid {
namespace {

class JdkFinder {
 public:
  JdkFinder(WorkerClient& worker, bool may_install) : worker_(worker), may_install_(may_install) {}

  const std::optional<proto::Jdk>& Find(const proto::JdkRequest& request, const Place& place) {
    const auto [entry, is_new] = found_.try_emplace(request.SerializeAsString());
    std::optional<proto::Jdk>& jdk = entry->second;
    if (!is_new) return jdk;
    try {
      jdk = worker_.FindJdk(request, /*may_install=*/false);
      if (!jdk) {
        spdlog::info("{} openjdk {} from conda-forge",
                     may_install_ ? "installing" : "`run` will install", request.install());
        if (may_install_) jdk = worker_.FindJdk(request, /*may_install=*/true);
      }
    } catch (const InputError& error) {
      place.Fail("{}", error.what());
    }
    return jdk;
  }

 private:
  WorkerClient& worker_;
  bool may_install_;
  std::map<std::string, std::optional<proto::Jdk>> found_;
};

std::string WhySkipped(const std::string& profiler, const proto::JdkRequest& request,
                       const std::optional<proto::Jdk>& jdk) {
  std::string reason = WhyUnsuited(profiler, jdk ? jdk->major() : request.major());
  if (!reason.empty() || !jdk || std::ranges::count(jdk->profilers(), profiler) > 0) return reason;
  return fmt::format("{} does not start on {} in {}", profiler, jdk->build(), jdk->home());
}

// Cells that have the same JDK in their names would be taken to have run on the same one.
void WarnIfReplaced(const Store& store, const NamedJdk& named, const proto::Jdk& jdk) {
  for (const StoredCell& cell : CurrentCells(store)) {
    if (cell.repeats.empty() || !cell.recipe) continue;
    if (Fingerprint(cell.recipe->jdk()) != Fingerprint(named.request)) continue;
    const std::string pinned = PinsOf(store, cell.key).setup().jdk().build();
    if (pinned == jdk.build()) continue;
    spdlog::warn(
        "{} was measured on {}, and the JDK \"{}\" is now {}. New cells will differ from it, and "
        "it takes no more repeats until that build is back or you --restart it",
        cell.name, pinned, named.name, jdk.build());
  }
}

}  // namespace

std::vector<std::string> FindSkips(const Matrix& matrix, const Store* store, WorkerClient& worker,
                                   bool may_install) {
  JdkFinder finder(worker, may_install);
  std::set<size_t> compared;
  std::vector<std::string> skips;
  for (const Cell& cell : matrix.cells) {
    const NamedJdk& jdk = matrix.jdks[cell.jdk];
    const std::optional<proto::Jdk>& found = finder.Find(jdk.request, jdk.place);
    if (store != nullptr && found && compared.insert(cell.jdk).second) {
      WarnIfReplaced(*store, jdk, *found);
    }
    skips.push_back(WhySkipped(matrix.profilers[cell.profiler].type, jdk.request, found));
    const Project& project = matrix.projects[cell.project];
    if (project.build_jdk_place)
      finder.Find(project.recipe.build().jdk(), *project.build_jdk_place);
  }
  return skips;
}

void RequireWork(const Matrix& matrix, const std::vector<std::string>& skips) {
  if (std::ranges::count(skips, "") > 0) return;
  throw InputError("nothing is left to run, since every cell is skipped. {}: {}",
                   matrix.cells.front().name, skips.front());
}

}  // namespace hotgrid
