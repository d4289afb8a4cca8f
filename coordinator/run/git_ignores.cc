#include "coordinator/run/git_ignores.h"

#include <algorithm>
#include <cstring>

#include "common/error.h"
#include "common/text.h"

namespace hotgrid {
namespace {

bool Holds(const fs::path& folder, const char* name) {
  std::error_code forbidden;
  return fs::exists(folder / name, forbidden);
}

// A Java package may be called "target" or "build" too, so these count only beside a build file.
bool IsToolOutput(const fs::path& path) {
  const auto is_beside = [&](std::initializer_list<const char*> files) {
    return std::ranges::any_of(files, [&](auto file) { return Holds(path.parent_path(), file); });
  };
  const fs::path name = path.filename();
  if (name == ".idea") return true;
  if (name == "target") return is_beside({"pom.xml"});
  return (name == "build" || name == ".gradle") && fs::is_directory(path) &&
         is_beside({"build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"});
}

std::string OutputOfGit(const Captured& result, const fs::path& folder) {
  if (result.exit.ok()) return result.output;
  throw Error(
      "git cannot tell what it ignores in {}, and {}: {}; see that `git status` works there",
      folder.native(), result.exit.Describe(), Trim(result.errors));
}

std::vector<fs::path> NamesIn(std::string_view listing) {
  std::vector<fs::path> names;
  for (std::string_view name : Split(listing, '\0')) {
    if (name.ends_with('/')) name.remove_suffix(1);
    if (!name.empty() && name != ".") names.emplace_back(name);
  }
  return names;
}

// With --directory, git 2.27 misses the ignored files in untracked folders, and 2.39 finds them.
// `version` is as in "git version 2.39.5".
bool SearchesUntrackedFolders(const std::string& version) {
  return strverscmp(version.c_str(), "git version 2.39") >= 0;
}

// On a machine without git, only such a folder is refused.
bool MayHaveRules(const fs::path& folder) {
  for (fs::path top = folder; top.has_relative_path(); top = top.parent_path()) {
    if (Holds(top, ".git")) return true;
  }
  return Holds(folder, ".gitignore");
}

}  // namespace

bool GitIgnores::Ignores(const fs::path& path) {
  const fs::path folder = path.parent_path();
  if (!has_rules_.contains(folder)) has_rules_.emplace(folder, Enter(folder));
  return ignored_.contains(path) || (!has_rules_.at(folder) && IsToolOutput(path));
}

bool GitIgnores::Enter(const fs::path& folder) {
  static const bool has_git = FindOnPath("git").has_value();
  if (!has_git && !MayHaveRules(folder)) return false;
  const auto parent = has_rules_.find(folder.parent_path());
  if (has_git && parent != has_rules_.end() && !Holds(folder, ".git")) {
    return parent->second || Holds(folder, ".gitignore");
  }
  if (const std::optional<fs::path> top = FindRepository(folder)) {
    ListIgnored(*top / ".git", *top, folder);
    return true;
  }
  const TemporaryFolder empty;
  OutputOfGit(Ask(empty.path(), {"init", "--quiet", "--template="}), folder);
  ListIgnored(empty.path() / ".git", folder, folder);
  return Holds(folder, ".gitignore");
}

std::optional<fs::path> GitIgnores::FindRepository(const fs::path& folder) const {
  // The .git of a copied submodule or worktree leads nowhere.
  const auto is_top = [&](const fs::path& top) {
    return Holds(top, ".git") &&
           Ask("/", {"rev-parse", "--resolve-git-dir", top / ".git"}).exit.ok();
  };
  fs::path top = folder;
  for (; !is_top(top); top = top.parent_path()) {
    if (!top.has_relative_path()) return std::nullopt;
  }
  const bool is_ignored = top != folder && Ask(folder, {"--git-dir", top / ".git", "--work-tree",
                                                        top, "check-ignore", "--quiet", "."})
                                               .exit.ok();
  return is_ignored ? std::nullopt : std::optional(top);
}

void GitIgnores::ListIgnored(const fs::path& git_folder, const fs::path& top,
                             const fs::path& folder) {
  const auto list = [&](const char* folders) {
    return NamesIn(
        OutputOfGit(Ask(folder, {"--git-dir", git_folder, "--work-tree", top, "ls-files", "-z",
                                 "--others", "--ignored", "--exclude-standard", folders}),
                    folder));
  };
  for (const fs::path& name : list("--directory")) {
    ignored_.insert(folder / name);
    // Git also lists a folder that only holds ignored files, and then those. A build may need it.
    if (name.has_parent_path()) ignored_.erase(folder / name.parent_path());
  }
  if (SearchesUntrackedFolders(Ask(folder, {"version"}).output)) return;
  // This is slower, since it also goes through ignored folders.
  for (const fs::path& name : list("--no-directory")) ignored_.insert(folder / name);
}

// The folder may be another user's, as in a container. So the settings by which a repository could
// make these commands start a program are off.
Captured GitIgnores::Ask(const fs::path& folder, const std::vector<std::string>& args) const {
  Command command{.args = {"git", "-c", "core.fsmonitor="},
                  .folder = folder,
                  .env = {{"LC_ALL", "C"}, {"GIT_ALLOW_PROTOCOL", ""}}};
  command.args.insert(command.args.end(), args.begin(), args.end());
  for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}) command.env[name];
  return runner_(command);
}

}  // namespace hotgrid
