#include "coordinator/experiment/jdk_check.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <map>

#include "coordinator/matrix/axes.h"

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

}  // namespace

std::vector<std::string> FindSkips(const Matrix& matrix, WorkerClient& worker, bool may_install) {
  JdkFinder finder(worker, may_install);
  std::vector<std::string> skips;
  for (const Cell& cell : matrix.cells) {
    const NamedJdk& jdk = matrix.jdks[cell.jdk];
    skips.push_back(WhySkipped(matrix.profilers[cell.profiler].type, jdk.request,
                               finder.Find(jdk.request, jdk.place)));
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
