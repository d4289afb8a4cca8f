#include "coordinator/matrix/axes.h"

#include <algorithm>
#include <array>
#include <set>

#include "common/text.h"
#include "coordinator/matrix/values.h"

namespace hotgrid {
namespace {

using Kind = Yaml::Kind;

struct ProfilerType {
  std::string_view name;
  // The last major version that has it, or 0.
  uint32_t last_jdk;
  uint32_t gin_depth;
};
constexpr std::array<ProfilerType, 2> kProfilerTypes = {{{"jfr", 0, 64}, {"hprof", 8, 1}}};

constexpr Duration kInterval(1);
constexpr Duration kGinInterval(10);
constexpr uint32_t kDepth = 1024;
constexpr uint32_t kDeepest = 2048;
constexpr uint32_t kOldestJdk = 8;

void RefusePlanned(const Yaml& word, const std::set<std::string>& planned) {
  if (planned.contains(Lowercase(word.text))) FailAsPlanned(word);
}

// An axis is a list of names, one name, or a map from names to settings. `read` gets each name,
// with its settings or null.
template <typename Read>
auto ReadAxis(const Yaml& value, const Read& read) {
  std::vector<decltype(read(value, nullptr))> axis;
  std::set<std::string> names;
  const auto add = [&](const Yaml& name, const Yaml* settings) {
    axis.push_back(read(name, settings));
    if (!names.insert(axis.back().name).second) {
      name.place.Fail("\"{}\" is listed twice", axis.back().name);
    }
  };
  if (value.kind == Kind::kMap) {
    for (const auto& [name, settings] : value.entries) {
      add(name, settings.kind == Kind::kNull ? nullptr : &settings);
    }
  } else {
    for (const Yaml& name : ItemsOf(value)) add(name, nullptr);
  }
  if (axis.empty()) value.place.Fail("this is empty, which leaves nothing to run");
  return axis;
}

NamedProfiler DefaultsOf(const Yaml& type_name, bool as_gin) {
  RefusePlanned(type_name, {"jfr-cputime", "async", "perf"});
  std::vector<std::string> names;
  for (const ProfilerType& type : kProfilerTypes) names.emplace_back(type.name);
  const size_t index = ChoiceOf(type_name, "profiler", names);
  return {.name = names[index],
          .type = names[index],
          .interval = as_gin ? kGinInterval : kInterval,
          .depth = as_gin ? kProfilerTypes[index].gin_depth : kDepth};
}

NamedProfiler ReadProfiler(const Yaml& name, const Yaml* settings, bool has_cpu, bool as_gin) {
  if (settings == nullptr) return DefaultsOf(name, as_gin);
  const Keys keys(*settings, {"type", "interval", "depth", "attribute"});
  NamedProfiler profiler = DefaultsOf(keys["type"] != nullptr ? *keys["type"] : name, as_gin);
  if (keys["type"] != nullptr) profiler.name = PlainNameOf(name);
  if (const Yaml* interval = keys["interval"]) {
    profiler.interval = DurationOf(*interval);
    if (profiler.interval > std::chrono::minutes(1)) interval->place.Fail("the limit is 1m");
    if (!has_cpu) interval->place.Fail("an interval is for the metric cpu, which is not measured");
  }
  if (const Yaml* depth = keys["depth"]) profiler.depth = NumberOf(*depth, 1, kDeepest);
  if (const Yaml* credit = keys["attribute"]) {
    profiler.credit = static_cast<Credit>(ChoiceOf(*credit, "attribution", CreditNames()));
  }
  return profiler;
}

void ReadJdkSettings(const Yaml& settings, const fs::path& base, proto::JdkRequest& request) {
  const Keys keys(settings, {"home", "install"});
  if (const Yaml* home = keys["home"]) request.set_home(PathOf(*home, base));
  const Yaml* install = keys["install"];
  if (install == nullptr) return;
  if (keys["home"] != nullptr) install->place.Fail("give `home` or `install`, not both");
  const std::string version = TextOf(*install);
  const auto major = ParseNumber<uint32_t>(Split(version, '.').front());
  if (!major || *major < kOldestJdk || version.find_first_not_of("0123456789.") != version.npos) {
    install->place.Fail("expected a version of conda-forge's openjdk, such as 21 or 8.0.472");
  }
  if (request.major() != 0 && request.major() != *major) {
    install->place.Fail("{} is not a version of JDK {}", version, request.major());
  }
  request.set_install(version);
  request.set_major(*major);
}

NamedJdk ReadJdk(const Yaml& name, const Yaml* settings, const fs::path& base) {
  NamedJdk jdk{JdkNameOf(name), {}, name.place};
  if (const auto major = ParseNumber<uint32_t>(jdk.name)) {
    if (*major < kOldestJdk) name.place.Fail("hotgrid needs JDK {} or later", kOldestJdk);
    jdk.request.set_major(*major);
  }
  if (settings != nullptr) ReadJdkSettings(*settings, base, jdk.request);
  if (jdk.name != "default" && jdk.request.major() == 0 && jdk.request.home().empty()) {
    name.place.Fail(
        "\"{0}\" is not a major version or `default`; say where it is, as in "
        "`jdks: {{{0}: {{home: FOLDER}}}}`",
        jdk.name);
  }
  return jdk;
}

}  // namespace

std::vector<Metric> ReadMetrics(const Yaml* value) {
  if (value == nullptr) return {Metric::kCpu};
  std::vector<Metric> metrics;
  for (const Yaml& item : ItemsOf(*value)) {
    RefusePlanned(item, {"lock", "wall"});
    const auto metric = static_cast<Metric>(ChoiceOf(item, "metric", MetricNames()));
    if (std::ranges::count(metrics, metric) > 0)
      item.place.Fail("\"{}\" is listed twice", item.text);
    metrics.push_back(metric);
  }
  if (metrics.empty()) value->place.Fail("this is empty, which leaves nothing to run");
  return metrics;
}

std::vector<NamedProfiler> ReadProfilers(const Yaml* value, const std::vector<Metric>& metrics,
                                         bool as_gin) {
  if (value == nullptr) return {DefaultsOf({.kind = Kind::kScalar, .text = "jfr"}, as_gin)};
  const bool has_cpu = std::ranges::count(metrics, Metric::kCpu) > 0;
  return ReadAxis(*value, [&](const Yaml& name, const Yaml* settings) {
    return ReadProfiler(name, settings, has_cpu, as_gin);
  });
}

std::vector<NamedJdk> ReadJdks(const Yaml* value, const fs::path& base, const Place& file) {
  if (value == nullptr) return {{"default", {}, file}};
  return ReadAxis(*value, [&](const Yaml& name, const Yaml* settings) {
    return ReadJdk(name, settings, base);
  });
}

proto::JdkRequest ReadBuildJdk(const Yaml& value, const std::vector<NamedJdk>& jdks,
                               const fs::path& base) {
  if (value.kind == Kind::kMap) {
    proto::JdkRequest request;
    ReadJdkSettings(value, base, request);
    return request;
  }
  const auto named = std::ranges::find(jdks, JdkNameOf(value), &NamedJdk::name);
  return named != jdks.end() ? named->request : ReadJdk(value, nullptr, base).request;
}

std::string JdkNameOf(const Yaml& value) {
  std::string name = PlainNameOf(value);
  const auto major = ParseNumber<uint32_t>(name.starts_with("1.") ? name.substr(2) : name);
  return major ? std::to_string(*major) : name;
}

std::string WhyUnsuited(const std::string& profiler_type, uint32_t jdk_major) {
  const uint32_t last =
      std::ranges::find(kProfilerTypes, profiler_type, &ProfilerType::name)->last_jdk;
  if (last == 0 || jdk_major <= last) return "";
  return fmt::format("{} ends with JDK {}, and this is JDK {}", profiler_type, last, jdk_major);
}

}  // namespace hotgrid
