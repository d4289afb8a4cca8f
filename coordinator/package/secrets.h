#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "coordinator/package/secret_patterns.h"

// Removes secrets from text. docs/replication.md describes these rules for users.

namespace hotgrid::package {

// Returns a git URL without its credentials and its query. Anyone with their own access to the
// repository can still use it.
std::string PublicUrl(const std::string& url);

// Puts kWithheld in place of the NAME in /home/NAME.
std::string WithholdUserNames(std::string_view text);

// Returns a ref, a glob, a benchmark or another name without what looks like a secret.
std::string PublicName(const std::string& name);

// Returns JVM command lines with only the options that hold a switch or a number. A build could put
// any value of its environment into the other words, so they are withheld.
std::string PublicCommands(std::string_view commands);

// The set of secret values that were found in a store's matrices.
class Secrets {
 public:
  // `kept` names the environment variables that the user has declared public.
  explicit Secrets(std::set<std::string> kept) : kept_(std::move(kept)) {}

  // Returns the value of an environment variable, with kWithheld for all that is not known to be
  // public.
  std::string PublicValue(const std::string& name, const std::string& value) const;

  // Adds the parts of the variable's value that are withheld.
  void AddVariable(const std::string& name, const std::string& value);
  // `address` is HOST or HOST:PORT.
  void AddAddress(const std::string& address);
  // Adds a worker's name or the like. It may be a common word, so only remarks lose it.
  void AddPrivateName(const std::string& name);
  // Adds what was found in the value of a matrix's key.
  void AddFound(const std::vector<Finding>& findings, std::string_view key);

  // These put kWithheld in place of the secret values, and of all that looks like a secret.
  std::string Redact(std::string_view command) const;
  std::vector<std::string> RedactArguments(const std::vector<std::string>& arguments) const;
  // The patch keeps its lines, and its code still compiles.
  std::string RedactPatch(std::string_view patch) const;

  // Keeps only the start of a warning, a reason or a cause, which hotgrid wrote itself. The rest
  // may quote another program, which may print its environment.
  std::string PublicRemark(std::string_view remark) const;

  // Keeps the plain words and numbers at the start of a thread's name, as in "pool-1-thread-2". The
  // rest may be a URL, a host, a path or a token.
  std::string PublicThreadName(std::string_view name) const;

  // The values that no packed file may hold, each with what a message calls it.
  const std::map<std::string, std::string>& origins() const { return origins_; }

 private:
  // A value without an origin may be harmless, so files are not searched for it.
  void Add(std::string_view value, const std::string& origin);
  std::string Withhold(const std::vector<Finding>& findings, std::string_view text) const;

  std::set<std::string> kept_;
  std::set<std::string, std::less<>> values_;
  std::map<std::string, std::string> origins_;
  std::set<std::string, std::less<>> private_names_;
};

}  // namespace hotgrid::package
