#include "worker/project/build/maven_reactor.h"

#include <algorithm>
#include <pugixml.hpp>

#include "common/text.h"
#include "worker/project/build/tool_support.h"

namespace hotgrid {
namespace {

bool ChoosesProjects(const std::string& argument) {
  const std::string option = argument.substr(0, argument.find_first_of("= "));
  return option == "-f" || option == "--file" || option == "--projects" ||
         option.starts_with("-pl");
}

// In any of its profiles. A module is named by its folder or by its pom.
bool ListsModule(const fs::path& pom, const fs::path& module_pom) {
  pugi::xml_document document;
  if (!document.load_file(pom.c_str())) return false;
  for (const pugi::xpath_node& module : document.select_nodes("//modules/module")) {
    const fs::path path = pom.parent_path() / Trim(module.node().child_value());
    std::error_code missing;
    if (fs::equivalent(fs::is_directory(path) ? path / "pom.xml" : path, module_pom, missing)) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::optional<fs::path> FindEnclosingReactor(const Workspace& workspace) {
  if (std::ranges::any_of(workspace.job.recipe().project().build().args(), ChoosesProjects)) {
    return std::nullopt;
  }
  std::optional<fs::path> reactor;
  for (const fs::path& folder : ProjectAndFoldersAbove(workspace)) {
    const fs::path pom = folder / "pom.xml";
    if (ListsModule(pom, reactor.value_or(workspace.project / "pom.xml"))) reactor = pom;
  }
  return reactor;
}

}  // namespace hotgrid
