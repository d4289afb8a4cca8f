#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "common/process.h"

namespace hotgrid {

// Runs git without prompts, and ignores any repository in a parent folder. A failure is thrown with
// git's own message. It is an InputError if a retry cannot help.
class Git {
 public:
  using Runner = std::function<Captured(const Command&)>;

  explicit Git(Runner runner) : runner_(std::move(runner)) {}

  // Returns the commit hash of a branch, tag or other revision in a remote repository.
  std::string Resolve(const std::string& url, const std::string& ref) const;

  // The repository that contains a folder, and the folder's path inside it.
  struct Location {
    fs::path repository;
    std::string prefix;
  };
  Location Locate(const fs::path& folder) const;

  // Checks out `commit` with its submodules into `folder`, which must not exist.
  void Clone(const std::string& url, const std::string& commit, const fs::path& folder) const;

  // Makes `folder`/.git a copy of the repository whose working tree is `work_tree`, without its
  // configuration, hooks and files. Returns false if it has no commit yet.
  bool CopyHistory(const fs::path& work_tree, const fs::path& folder) const;

  // The paths of a working tree's submodules that have not been checked out.
  std::set<std::string> EmptySubmodules(const fs::path& work_tree) const;

  void Apply(const fs::path& patch, const fs::path& folder) const;

 private:
  Captured Try(const fs::path& folder, const std::vector<std::string>& args) const;
  // `url` is the repository that the command talks to, if any. No error shows its credentials.
  std::string Run(const fs::path& folder, const std::vector<std::string>& args,
                  const std::string& url = "") const;
  std::optional<std::string> FindCommit(const fs::path& clone, const std::string& revision) const;
  // The entries of a configuration file whose keys a regular expression matches.
  std::map<std::string, std::string> Settings(const fs::path& folder, const fs::path& file,
                                              const std::string& keys) const;
  // `folder` is a clone of `url`.
  void CloneSubmodules(const std::string& url, const fs::path& folder) const;
  // For a clone of a repository on this machine, whose git folder is `original`.
  void CloneLocalSubmodules(const fs::path& original, const fs::path& clone) const;

  Runner runner_;
};

// Returns the "user" or "user:password" of a URL, or "" if it has none. A password may have any
// character, even "/" or "@", so it reaches to the last "@".
std::string_view UrlCredentials(std::string_view url);

// Whether its credentials are only the name of an ssh user, which is no secret.
bool HasOnlySshUser(std::string_view url);

// The URL without its user, password and query, for messages, the store and packages.
std::string WithoutCredentials(std::string url);
// In a path, "?" and "#" are ordinary characters, and stay.
std::string WithoutQuery(const std::string& url);

}  // namespace hotgrid
