#include <spdlog/spdlog.h>

#include <deque>
#include <iostream>

#include "common/abrupt_exit.h"
#include "common/process.h"
#include "coordinator/cli/replication_commands.h"
#include "coordinator/package/layout.h"
#include "coordinator/package/pinning.h"
#include "coordinator/package/preview.h"
#include "coordinator/package/verify.h"
#include "coordinator/store/untrusted_store.h"

namespace hotgrid {
namespace {

void UnpackAndShow(const UnpackOptions& options) {
  const fs::path folder = options.folder;
  const package::Unpacked unpacked = package::Unpack(options.file, folder);
  for (const auto& [file, what] : unpacked.differences) {
    throw Error("{}: {}: {}; `hotgrid verify` lists all that differs", options.file,
                Printable(file), what);
  }
  const Store store = OpenUntrustedStore(folder / package::kStoreFile);
  if (!fs::exists(folder / package::kMatrixFile)) {
    spdlog::info("the package has no matrix, and so nothing to run; its results are in {}",
                 (folder / package::kStoreFile).native());
    return;
  }
  const Table commands = package::CommandsOfMatrix(folder / package::kMatrixFile);
  const auto matrix = package::PinMatrix(store, unpacked.manifest);
  Print(commands, options.format, std::cout);
  for (const std::string& omission : matrix.value_or(package::PinnedMatrix()).omissions)
    spdlog::warn("{}", omission);
  spdlog::info("to repeat it: {} && hotgrid run {} && hotgrid compare --against {}",
               ShellWords({"cd", folder}), package::kMatrixFile, package::kStoreFile);
}

}  // namespace

int UnpackCommand(const UnpackOptions& options) {
  const fs::path folder = options.folder;
  const bool is_new = !fs::exists(fs::symlink_status(folder));
  if (folder.empty() || (!is_new && !(fs::is_directory(folder) && fs::is_empty(folder)))) {
    throw InputError("\"{}\" is not a new or an empty folder; name one", options.folder);
  }
  std::deque<Unfinished> unfinished;
  if (is_new) unfinished.emplace_back(folder);
  for (const std::string_view name : package::kFiles) unfinished.emplace_back(folder / name);
  for (const std::string_view name : package::kFolders) unfinished.emplace_back(folder / name);
  fs::create_directories(folder);
  try {
    UnpackAndShow(options);
  } catch (...) {
    for (const fs::path& entry : ListFolder(folder)) RemoveTree(entry);
    if (is_new) fs::remove(folder);
    throw;
  }
  return kExitDone;
}

}  // namespace hotgrid
