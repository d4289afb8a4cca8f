#pragma once

#include <functional>
#include <string>
#include <vector>

#include "coordinator/store/store.h"

// Makes a copy of a store without its private data.

namespace hotgrid {

// Replaces text that the copy leaves out.
inline constexpr char kWithheld[] = "[withheld]";

// The matrix of each run, oldest first.
std::vector<std::string> MatricesOf(const Store& store);

// The names of the workers, hosts and nodes that the store's jobs went to.
std::vector<std::string> MachineNamesOf(const Store& store);

// Each filter maps one kind of value to what the copy has in its place.
struct Filters {
  using Filter = std::function<std::string(const std::string&)>;

  Filter matrix;
  // The bytes of a proto::Recipe.
  Filter recipe;
  // A git URL or a folder.
  Filter source;
  // The commands of a repeat's JVMs.
  Filter commands;
  // A warning, a reason or a cause, which may quote another program.
  Filter remark;
  // A name that is public, unless a user has put a secret into it.
  Filter name;
  // The name of a thread, which a program may make of anything that it knows.
  Filter thread;
};

// Copies the store's rows into a new file one by one, so that no deleted data can get there. Only
// tables and fields that are listed as public are copied, so it has no logs, host names or open
// jobs. The same rows always give the same bytes.
void CopyToPublish(const Store& store, const Filters& filters, const fs::path& file);

// Opens such a copy, and leaves no file behind. Its errors name `store`.
Store OpenPublicCopy(const Store& store, const Filters& filters);

}  // namespace hotgrid
