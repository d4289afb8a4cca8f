#include "coordinator/package/verify.h"

#include <algorithm>
#include <set>

#include "common/explain.h"
#include "common/text.h"
#include "coordinator/package/checksums.h"
#include "coordinator/package/derived_files.h"
#include "coordinator/package/layout.h"
#include "coordinator/package/list_checks.h"
#include "coordinator/package/packed_recordings.h"
#include "coordinator/package/packed_sources.h"
#include "coordinator/package/pinning.h"
#include "coordinator/package/tarball.h"
#include "coordinator/store/imports.h"
#include "coordinator/store/trials.h"
#include "coordinator/store/untrusted_store.h"

namespace hotgrid::package {
namespace {

bool BelongsAtTop(const fs::path& entry) {
  const std::string name = entry.filename();
  return fs::is_directory(entry) ? std::ranges::count(kFolders, name + "/") > 0
                                 : std::ranges::count(kFiles, name) > 0;
}

class Verifier {
 public:
  explicit Verifier(const fs::path& file) {
    Unpacked unpacked = Unpack(file, folder_.path());
    manifest_ = std::move(unpacked.manifest);
    result_.differences = std::move(unpacked.differences);
  }

  Verification Run() && {
    try {
      const Store store = OpenUntrustedStore(folder_.path() / kStoreFile);
      CheckSources(store);
      for (const auto& [file, what] : CheckPackedRecordings(store, folder_.path())) Add(file, what);
      // Figures from inconsistent lists would be meaningless.
      if (CheckLists(store)) CheckDerivedFiles(store);
    } catch (const std::runtime_error& error) {
      std::string message = Explain(error);
      const std::string prefix = fs::canonical(folder_.path()) / "";
      for (size_t at = 0; (at = message.find(prefix)) != std::string::npos;)
        message.erase(at, prefix.size());
      Add(kStoreFile, message + "; so the figures could not all be recomputed");
    }
    if (!IsOurVersion() && !result_.unchecked.empty()) {
      result_.warnings.push_back(fmt::format(
          "only hotgrid {}, which packed it, can check more than the checksums of {}, and that no "
          "statistic is left out",
          manifest_.hotgrid, Join(result_.unchecked, ", ")));
    }
    return std::move(result_);
  }

 private:
  void Add(const std::string& file, const std::string& what) {
    result_.differences.push_back({file, what});
  }

  bool IsOurVersion() const { return manifest_.hotgrid == HOTGRID_VERSION; }

  void CheckSources(const Store& store) {
    std::map<std::string, std::string> digests = manifest_.sources;
    const auto projects = PlannedProjects(store);
    for (const fs::path& source : ListFolder(folder_.path() / kSourcesFolder)) {
      const std::string name = source.filename();
      const auto listed = digests.extract(name);
      if (!listed || !projects.contains(name) || !fs::is_directory(source)) {
        Add(SourcePathOf(name), "it is not the source of a project");
        continue;
      }
      const proto::Source& measured = projects.at(name).front().recipe->project().source();
      const std::string digest = DigestOfSource(source);
      if (digest != listed.mapped() || (measured.has_snapshot() && digest != measured.snapshot())) {
        Add(SourcePathOf(name), "these are not the files that were measured");
      }
    }
    for (const auto& [name, digest] : digests) Add(SourcePathOf(name), "it is missing");
  }

  bool CheckLists(const Store& store) {
    bool are_consistent = true;
    for (const StoredCell& cell : CurrentCells(store)) {
      result_.repeats += cell.repeats.size();
      if (!HasStacks(store, cell.key)) result_.repeats_without_stacks += cell.repeats.size();
      for (const std::string& problem : FindInconsistentLists(store, cell)) {
        Add(kStoreFile, problem);
        are_consistent = false;
      }
      for (const std::string& copies : CopiedRepeats(store, cell)) {
        result_.warnings.push_back(cell.name.Text() + ": " + copies);
      }
    }
    result_.verdicts = std::ranges::count_if(
        JudgedVersionsOf(store),
        [](const JudgedVersion& version) { return version.judgement.rounds > 0; });
    for (const std::string& version : FindInconsistentJudgements(store)) {
      Add(kStoreFile,
          fmt::format("the verdict on {} is not the one that its timings give", version));
    }
    return are_consistent;
  }

  void CheckDerivedFiles(const Store& store) {
    std::set<std::string> derived;
    DeriveFiles(store, manifest_, [&](const DerivedFile& file) {
      derived.insert(file.path);
      Compare(file);
    });
    for (const std::string& name : ListTree(folder_.path())) {
      const bool is_derived = name.starts_with(kListsFolder) || name.starts_with(kPatchesFolder) ||
                              name == kMatrixFile || name == kJudgementsFile;
      if (is_derived && !derived.contains(name)) Add(name, "the store gives no such file");
    }
  }

  void Compare(const DerivedFile& file) {
    if (file.kind == DerivedFile::Kind::kWording && !IsOurVersion()) {
      result_.unchecked.push_back(file.path);
      return;
    }
    const std::optional<std::string> packed =
        ReadToCompare(folder_.path(), file.path, file.content.size(), result_.differences);
    if (!packed) return;
    const bool has_figures = file.kind == DerivedFile::Kind::kFigures;
    if (has_figures) result_.figures += std::max<size_t>(Lines(file.content).size(), 1) - 1;
    if (*packed == file.content) return;

    if (file.path == kReportFile) return ReportDiffers();

    std::vector<std::string> found;
    if (!file.keys.empty()) {
      found = CompareCsv(*packed, file.content, {file.keys, has_figures && !IsOurVersion()});
    }
    if (found.empty() && has_figures) last_digits_differ_ = true;
    if (found.empty() && !has_figures) {
      if (const auto first = CompareTexts(*packed, file.content)) found.push_back(*first);
    }
    for (const std::string& what : found) Add(file.path, what);
  }

  // The report's data is compressed, so one different digit changes most of its bytes. It can be
  // compared only where this machine computes exactly the packed figures, which come before it.
  void ReportDiffers() {
    if (!last_digits_differ_) {
      return Add(kReportFile,
                 "it is not the report that its store gives: it was changed, or was compressed "
                 "with another zlib; `hotgrid report` on the unpacked store makes it again");
    }
    result_.unchecked.emplace_back(kReportFile);
    result_.warnings.push_back(
        fmt::format("the figures are right, but not written exactly as this machine writes them, "
                    "so only the checksum of {} is checked; `hotgrid report` on the unpacked "
                    "store makes it again",
                    kReportFile));
  }

  TemporaryFolder folder_;
  Manifest manifest_;
  Verification result_;
  // A file of figures matched within the tolerance, but not byte for byte.
  bool last_digits_differ_ = false;
};

}  // namespace

Unpacked Unpack(const fs::path& file, const fs::path& folder) {
  ExtractTarball(file, folder);
  Unpacked unpacked;
  try {
    unpacked.manifest = ReadManifest(folder);
  } catch (const InputError& error) {
    throw InputError("{}: {}", file.native(), error.what());
  }
  unpacked.differences = CheckChecksums(folder);
  // SQLite would obey a journal beside the store, and `run` the queue of a worker in results/.
  for (const fs::path& entry : ListFolder(folder)) {
    if (BelongsAtTop(entry)) continue;
    unpacked.differences.push_back({entry.filename(), "it is not part of a package"});
    RemoveTree(entry);
  }
  return unpacked;
}

Verification Verify(const fs::path& file) { return Verifier(file).Run(); }

}  // namespace hotgrid::package
