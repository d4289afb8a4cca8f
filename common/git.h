#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/process.h"

namespace hotgrid {

// Runs git without prompts, and unaffected by a repository that encloses the folder at hand.
// Failures are thrown with git's own words: as InputError where trying again cannot help.
class Git {
 public:
  using Runner = std::function<Captured(const Command&)>;

  explicit Git(Runner runner) : runner_(std::move(runner)) {}

  // The commit that a branch, tag, commit or other revision means in a remote repository.
  std::string Resolve(const std::string& url, const std::string& ref) const;

  // The repository that a folder is in, and the folder's path within it.
  struct Location {
    fs::path repository;
    std::string prefix;
  };
  Location Locate(const fs::path& folder) const;

  // With its submodules. `folder` must not exist.
  void Clone(const std::string& url, const std::string& commit, const fs::path& folder) const;

  void Apply(const fs::path& patch, const fs::path& folder) const;

 private:
  Captured Try(const fs::path& folder, const std::vector<std::string>& args) const;
  std::string Run(const fs::path& folder, const std::vector<std::string>& args) const;
  std::optional<std::string> FindCommit(const fs::path& clone, const std::string& revision) const;

  Runner runner_;
};

// The URL without a user name and password, for messages and for the store.
std::string WithoutCredentials(std::string url);

}  // namespace hotgrid
