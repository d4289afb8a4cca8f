#include "coordinator/package/pack.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "common/text.h"
#include "coordinator/output/tables/table.h"
#include "coordinator/package/checksums.h"
#include "coordinator/package/derived_files.h"
#include "coordinator/package/file_checks.h"
#include "coordinator/package/layout.h"
#include "coordinator/package/list_checks.h"
#include "coordinator/package/packed_recordings.h"
#include "coordinator/package/packed_sources.h"
#include "coordinator/package/pinning.h"
#include "coordinator/package/scrubbing.h"
#include "coordinator/package/tarball.h"
#include "coordinator/results/cell_status.h"
#include "coordinator/store/trials.h"
#include "coordinator/store/untrusted_store.h"

namespace hotgrid::package {
namespace {

// Refuses a store whose package would fail `verify`.
void RequireConsistentLists(const Store& store) {
  for (const StoredCell& cell : CurrentCells(store)) {
    for (const std::string& fault : FindInconsistentLists(store, cell)) {
      throw InputError("the store has been altered, so it is not packed: {}", Printable(fault));
    }
  }
}

void WarnAboutCells(const Store& store) {
  for (const StoredCell& cell : CurrentCells(store)) {
    for (const std::string& copies : CopiedRepeats(store, cell))
      spdlog::warn("{}: {}", cell.name, copies);
    if (const uint32_t done = RepeatsDone(cell, cell.planned); done < cell.planned) {
      spdlog::warn("{} has only {} of its {}", cell.name, done, Count(cell.planned, "repeat"));
    }
  }
}

// Only the author can tell a secret from any other word.
void ShowCommands(const Store& store) {
  const std::set<std::string> commands = PublishedCommands(store);
  if (commands.empty()) return;
  spdlog::info(
      "the package has these commands. If a word is a secret, move it to `env`, run the matrix, "
      "and pack again:");
  for (const std::string& command : commands) spdlog::info("  {}", Printable(command));
}

}  // namespace

void Pack(const Store& store, const Extras& extras, const fs::path& file) {
  if (std::ranges::all_of(CurrentCells(store), [](auto& cell) { return cell.repeats.empty(); }) &&
      CurrentCandidates(store).empty()) {
    throw Error("there is no repeat to pack yet; `hotgrid status` says why");
  }
  const TemporaryFolder staging;
  const fs::path& folder = staging.path();
  const Secrets secrets = SecretsOf(store, extras.kept_variables);
  CopyToPublish(store, FiltersFor(secrets), folder / kStoreFile);
  // The other files are made from the scrubbed copy, so they cannot reveal what it withholds.
  const Store copy = OpenUntrustedStore(folder / kStoreFile);
  RequireConsistentLists(copy);

  Manifest manifest;
  if (extras.sources) manifest.sources = CopySources(store, extras.matrix, folder);
  if (extras.recordings) CopyRecordings(store, folder);
  RequireNoSecretsInFiles(folder, secrets, extras.kept_files);

  DeriveFiles(copy, manifest,
              [&](const DerivedFile& made) { WriteFile(folder / made.path, made.content); });
  WriteManifest(manifest, folder);
  WriteChecksums(folder);
  try {
    WriteTarball(folder, file);
  } catch (const InputError& error) {
    throw InputError("cannot make the package: {}", error.what());
  }

  WarnAboutCells(copy);
  for (const std::string& omission : PinMatrix(copy, manifest).value_or(PinnedMatrix()).omissions) {
    spdlog::warn("{}", omission);
  }
  ShowCommands(copy);
}

}  // namespace hotgrid::package
