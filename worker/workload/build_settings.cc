#include "worker/workload/build_settings.h"

#include <fmt/core.h>

#include <algorithm>

namespace hotgrid {
namespace {

std::string WithoutRepository(std::string text, const std::string& repository) {
  if (repository.empty()) return text;
  for (size_t at = text.find(repository); at != std::string::npos;
       at = text.find(repository, at + 1)) {
    text.replace(at, repository.size(), "REPOSITORY");
  }
  return text;
}

std::string ValueGivenToBuild(const std::string& name, const proto::Project& project) {
  const auto variable = std::ranges::find(project.env(), name, &proto::Variable::name);
  return variable == project.env().end() ? EnvironmentValue(name.c_str()) : variable->value();
}

}  // namespace

std::set<JvmFacts> WithBuildSettings(const std::set<JvmFacts>& jvms, const Suite& suite,
                                     const proto::Project& project) {
  std::map<std::string, std::string> properties;
  for (const Record& setting : suite.settings) {
    if (setting[0] == "property") properties[setting[1]] = setting[2];
  }
  const std::string repository = properties["localRepository"];
  properties.erase("localRepository");
  properties.erase("maven.repo.local");

  std::map<std::string, std::string> variables;
  for (const auto& [name, value] : suite.env) {
    if (value == ValueGivenToBuild(name, project)) continue;
    variables[name] = WithoutRepository(value, repository);
  }

  std::set<JvmFacts> all;
  for (JvmFacts jvm : jvms) {
    for (const auto& [name, value] : properties)
      jvm.options.push_back(fmt::format("-D{}={}", name, value));
    for (std::string& option : jvm.options) option = WithoutRepository(option, repository);
    jvm.build_variables = variables;
    all.insert(std::move(jvm));
  }
  return all;
}

}  // namespace hotgrid
