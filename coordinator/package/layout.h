#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "coordinator/model/package_names.h"

// What a package holds. docs/replication.md describes each file.

namespace hotgrid::package {

// The version of the package format. Raise it for a change that an earlier hotgrid would misread.
// All earlier formats must stay readable.
inline constexpr uint64_t kFormat = 2;

inline constexpr char kManifestFile[] = "package.json";
inline constexpr char kStoreFile[] = "store.db";
inline constexpr char kMatrixFile[] = "matrix.yaml";
inline constexpr char kReadmeFile[] = "README.md";
inline constexpr char kReportFile[] = "report.html";
inline constexpr char kStatisticsFile[] = "statistics.csv";
inline constexpr char kScoresFile[] = "scores.csv";
// Only where the store has a trial.
inline constexpr char kJudgementsFile[] = "judgements.csv";
inline constexpr std::array<std::string_view, 9> kFiles = {
    kManifestFile, kChecksumsFile,  kStoreFile,  kMatrixFile,    kReadmeFile,
    kReportFile,   kStatisticsFile, kScoresFile, kJudgementsFile};

inline constexpr char kListsFolder[] = "gin/";
inline constexpr char kPatchesFolder[] = "patches/";
inline constexpr char kRecordingsFolder[] = "recordings/";
inline constexpr std::array<std::string_view, 4> kFolders = {kListsFolder, kPatchesFolder,
                                                             kSourcesFolder, kRecordingsFolder};

inline std::string SourcePathOf(const std::string& project) { return kSourcesFolder + project; }

// Numbered from 1.
inline std::string PatchPathOf(const std::string& project, size_t number) {
  return kPatchesFolder + project + "/" + std::to_string(number) + ".patch";
}

}  // namespace hotgrid::package
