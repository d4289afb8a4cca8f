#pragma once

#include <set>
#include <string>

#include "coordinator/package/secrets.h"
#include "coordinator/store/publishing.h"

// Decides what a report or a package may show of a store. For matrices and recipes, the rules are
// those of the table in coordinator/matrix/keys.cc. What has no rule is left out.

namespace hotgrid::package {

// Collects the secrets of all matrices in the store. `kept` names environment variables that are
// public. Throws InputError if no matrix has one of those.
Secrets SecretsOf(const Store& store, const std::set<std::string>& kept);

Filters FiltersFor(const Secrets& secrets);

// The distinct commands and lists of arguments in all matrices of a scrubbed store, each as
// "key: text".
std::set<std::string> PublishedCommands(const Store& scrubbed);

// Opens a temporary copy with just what a package of the store would hold.
Store ScrubbedCopyOf(const Store& store);

}  // namespace hotgrid::package
