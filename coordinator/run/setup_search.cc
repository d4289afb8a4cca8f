#include "coordinator/run/setup_search.h"

#include <algorithm>
#include <array>

#include "common/profile/codec.h"

namespace hotgrid {
namespace {

// The long-term releases.
constexpr std::array<uint32_t, 5> kMajors = {8, 11, 17, 21, 25};

// How far a tryout got, from best to worst.
enum class Reach { kRanTests, kSlowTest, kBuilt, kNotBuilt };

Reach ReachOf(const Tryout& tryout) {
  if (tryout.tests) return Reach::kRanTests;
  if (!tryout.slow_test.empty()) return Reach::kSlowTest;
  return tryout.phase == "test" ? Reach::kBuilt : Reach::kNotBuilt;
}

std::set<std::string> ProblemsOf(const Tryout& tryout) {
  if (tryout.tests) return BadTestsOf(*tryout.tests);
  return {tryout.slow_test.empty() ? tryout.cause : tryout.slow_test};
}

// Whether the worker's message ends with this advice.
bool Advises(const Tryout& tryout, std::string_view advice) {
  return tryout.cause.find(advice) != std::string::npos;
}

// Of two failed builds, the one that its JDK suits has got further, and shows the real cause.
bool IsBetter(const Tryout& a, const Tryout& b) {
  const auto rank = [](const Tryout& tryout) {
    return std::tuple(ReachOf(tryout), ProblemsOf(tryout).size(), Advises(tryout, "set build_jdk"));
  };
  return rank(a) < rank(b);
}

// Whether all that is wrong with `best` was also wrong on another JDK.
bool HasSameCause(const Tryout& best, const Tryout& other) {
  return !Advises(best, "set build_jdk") &&
         std::ranges::includes(ProblemsOf(other), ProblemsOf(best));
}

bool NeedsBuildTool(const Tryout& tryout) {
  return tryout.tests ? tryout.tests->pass_under_build_tool() > 0
                      : Advises(tryout, "use launcher: build-tool");
}

bool MayDependOnJdk(const Tryout& tryout) {
  if (tryout.tests) return ProblemsOf(tryout).size() > tryout.tests->pass_under_build_tool();
  // Another JDK cannot help where the project was never compiled.
  return tryout.log.find("phase build\n$ ") != std::string::npos;
}

class SetupSearch {
 public:
  SetupSearch(const InitSettings& project, const SetupLab& lab) : project_(project), lab_(lab) {}

  TriedSetup Run() && {
    first_ = FirstJdk();
    best_ = Try(first_, first_);
    // Most projects that fail on a recent JDK are old ones.
    const bool is_settled = TryJdks(/*are_older=*/true);
    // Code that needs a newer JDK may fail in the same way on all older ones.
    if (!is_settled || ReachOf(best_.tryout) == Reach::kNotBuilt) {
      TryJdks(/*are_older=*/false);
    }
    if (ReachOf(best_.tryout) == Reach::kSlowTest)
      best_.tryout = lab_.run_tryout(best_.settings, true);
    if (NeedsBuildTool(best_.tryout)) {
      InitSettings settings = best_.settings;
      settings.launcher = proto::Workload::LAUNCHER_BUILD_TOOL;
      TriedSetup other{settings, lab_.run_tryout(settings, true)};
      if (IsBetter(other.tryout, best_.tryout)) best_ = std::move(other);
    }
    return std::move(best_);
  }

 private:
  // One that is there already, or else one that can be installed.
  std::optional<proto::JdkRequest> Find(uint32_t major, bool installs) const {
    proto::JdkRequest request;
    request.set_major(major);
    if (installs) request.set_install(std::to_string(major));
    return lab_.find_jdk(request) ? std::optional(request) : std::nullopt;
  }

  proto::JdkRequest FirstJdk() {
    constexpr uint32_t kMajorToInstall = 17;
    proto::JdkRequest request;
    default_major_ = lab_.find_jdk(request).value_or(0);
    request.set_major(default_major_);
    if (default_major_ != 0) return request;
    if (const auto installed = Find(kMajorToInstall, /*installs=*/true)) return *installed;
    throw InputError("there is no JDK here; install one, or put micromamba on PATH");
  }

  TriedSetup Try(const proto::JdkRequest& build_jdk, const proto::JdkRequest& jdk) const {
    InitSettings settings = project_;
    settings.build_jdk = build_jdk;
    settings.jdk = jdk;
    settings.is_default_jdk = jdk.major() == default_major_;
    return {settings, lab_.run_tryout(settings, false)};
  }

  // Tries the JDKs on one side of the first, and installs none while one that is there is untried.
  // Returns true as soon as the cause is known not to depend on them.
  bool TryJdks(bool are_older) {
    const uint32_t first = first_.major();
    std::set<uint32_t> tried;
    for (const bool installs : {false, true}) {
      for (const uint32_t major : kMajors) {
        if (major == first || (major < first) != are_older || tried.contains(major)) continue;
        if (!MayDependOnJdk(best_.tryout)) return true;
        const std::optional<proto::JdkRequest> jdk = Find(major, installs);
        if (!jdk) continue;
        tried.insert(major);
        if (TryJdk(*jdk)) return true;
      }
    }
    return false;
  }

  // Returns whether the cause is now known not to depend on the JDK.
  bool TryJdk(const proto::JdkRequest& jdk) {
    if (ReachOf(best_.tryout) != Reach::kNotBuilt) {
      TriedSetup other = Try(jdk, jdk);
      // The build tool or its plugins may need a JDK on which the tests do not pass.
      if (ReachOf(other.tryout) == Reach::kNotBuilt) other = Try(best_.settings.build_jdk, jdk);
      return KeepBetter(std::move(other));
    }
    // Profiles are truer on a recent JDK, so an old one at first only builds.
    if (jdk.major() < first_.major()) {
      const bool is_same = KeepBetter(Try(jdk, first_));
      if (ReachOf(best_.tryout) == Reach::kNotBuilt) return is_same;
      if (!MayDependOnJdk(best_.tryout)) return true;
    }
    return KeepBetter(Try(jdk, jdk));
  }

  // Returns whether the two have gone wrong in the same way.
  bool KeepBetter(TriedSetup other) {
    if (IsBetter(other.tryout, best_.tryout)) std::swap(best_, other);
    return HasSameCause(best_.tryout, other.tryout);
  }

  const InitSettings& project_;
  const SetupLab& lab_;
  // 0 if the machine has no JDK.
  uint32_t default_major_ = 0;
  proto::JdkRequest first_;
  TriedSetup best_;
};

}  // namespace

TriedSetup SearchForSetup(const InitSettings& project, const SetupLab& lab) {
  return SetupSearch(project, lab).Run();
}

std::set<std::string> BadTestsOf(const proto::TestList& tests) {
  std::set<std::string> names;
  for (const proto::Test& test : tests.failed()) names.insert(NameOf(test));
  for (const proto::TestList::LeftOut& left_out : tests.left_out()) {
    if (left_out.is_fault()) names.insert(NameOf(left_out.test()));
  }
  return names;
}

uint32_t ForksForFirstList(uint64_t project_samples, Duration time_of_run) {
  // docs/forks.md: a repeat of gson is stable at about so many.
  constexpr uint64_t kSamplesWanted = 13'000;
  constexpr int64_t kMostForks = 20;
  constexpr Duration kLongestRepeat = std::chrono::minutes(1);
  const auto wanted =
      static_cast<int64_t>((kSamplesWanted + project_samples) / (project_samples + 1));
  const int64_t affordable = kLongestRepeat / std::max(time_of_run, Duration(1));
  return std::max<int64_t>(std::min({wanted, affordable, kMostForks}), 1);
}

}  // namespace hotgrid
