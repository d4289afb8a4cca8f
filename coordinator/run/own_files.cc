#include "coordinator/run/own_files.h"

#include <fcntl.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <map>

#include "common/tar.h"
#include "common/text.h"
#include "coordinator/model/package_names.h"
#include "coordinator/store/store.h"

namespace hotgrid {
namespace {

// Beside the stores. Each line is a path, relative to that folder.
constexpr char kOutputsFile[] = ".hotgrid-outputs";
constexpr size_t kSignatureBytes = 256;

std::set<fs::path> ReadOutputs(const fs::path& folder) {
  const std::string text = TryReadFile(folder / kOutputsFile).value_or("");
  std::set<fs::path> outputs;
  for (const std::string_view line : Lines(text))
    outputs.insert((folder / line).lexically_normal());
  return outputs;
}

// Empty if the descriptor is closed or is not ours to see.
fs::path TargetOf(const fs::path& descriptor) {
  std::error_code gone;
  return fs::read_symlink(descriptor, gone);
}

bool IsPipe(const fs::path& target) { return target.native().starts_with("pipe:"); }

// Empty for a process that has ended.
std::vector<fs::path> ListProcFolder(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code gone;
  for (fs::directory_iterator at(folder, gone); at != fs::directory_iterator();
       at.increment(gone)) {
    entries.push_back(at->path());
  }
  return entries;
}

// The descriptors to which a process passes its output.
std::vector<fs::path> SinksOf(const fs::path& process) {
  if (TryReadFile(process / "comm") != "tee\n") return {process / "fd/1", process / "fd/2"};
  std::vector<fs::path> descriptors = ListProcFolder(process / "fd");
  std::erase_if(descriptors, [](const fs::path& descriptor) {
    std::error_code gone;
    const fs::perms mode = fs::symlink_status(descriptor, gone).permissions();
    return (mode & fs::perms::owner_write) == fs::perms::none;
  });
  return descriptors;
}

std::string StartOfFile(const fs::path& file, size_t size = kSignatureBytes) {
  std::string start(size, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start;
}

// A report or a flame graph, by how coordinator/output/report/page/page.html starts.
bool StartsAsReport(std::string_view start) {
  return start.find(R"(<meta name="generator" content="hotgrid")") != std::string_view::npos;
}

// By how coordinator/package/readme.md starts.
bool StartsAsPackageReadme(std::string_view start) {
  return start.starts_with("# Replication package") &&
         start.find("packed by hotgrid") != std::string_view::npos;
}

bool IsReportOrPackage(const fs::path& file) {
  constexpr std::string_view kZstdMagic = "\x28\xb5\x2f\xfd";
  const std::string start = StartOfFile(file);
  if (!start.starts_with(kZstdMagic)) return StartsAsReport(start);
  return StartsAsPackageReadme(StartOfFirstFileInTar(file, kSignatureBytes));
}

// For a log that is in no list of outputs, as after its store was removed. It must name a cell.
bool IsLogOfRun(const fs::path& file) {
  constexpr size_t kBytesSearched = 4096;
  if (file.extension() != ".log" && file.filename() != "nohup.out") return false;
  std::string start = StartOfFile(file, kBytesSearched);
  std::ranges::replace_if(start, [](char c) { return c == '\n' || c == ':' || c == ','; }, ' ');
  return std::ranges::any_of(Split(start, ' '), [](std::string_view word) {
    const std::vector<std::string_view> parts = Split(word, '/');
    return parts.size() >= 4 && !parts[0].empty() &&
           std::ranges::count(MetricNames(), parts[3]) > 0;
  });
}

// What a store kept beside itself may outlast it.
bool IsPartOfStore(const fs::path& path) {
  constexpr std::array kEndings = {".db.run", ".db.recordings", ".db.calibration"};
  return Store::IsStoreFile(path) || path.filename() == kOutputsFile ||
         std::ranges::any_of(kEndings, [&](auto end) { return path.native().ends_with(end); });
}

// The file itself, or what Vim, Emacs, nano or Kate keeps beside it during and after an edit.
bool IsVersionOf(const fs::path& file, const fs::path& path) {
  if (path.parent_path() != file.parent_path()) return false;
  const std::string name = file.filename();
  return std::ranges::count(
             std::array{name, name + "~", "#" + name + "#", ".#" + name, "." + name + ".swp",
                        "." + name + ".swo", "." + name + ".kate-swp"},
             path.filename().native()) > 0;
}

}  // namespace

void RecordOutputs(const fs::path& store, const std::vector<fs::path>& files) {
  try {
    const fs::path real_store = fs::weakly_canonical(fs::absolute(store));
    if (fs::exists(real_store) && !fs::exists(real_store.native() + ".run")) return;
    const fs::path folder = real_store.parent_path();
    std::set<fs::path> known = ReadOutputs(folder);
    std::string lines;
    for (const fs::path& file : files) {
      const fs::path path = fs::weakly_canonical(fs::absolute(file));
      if (path.native().find('\n') != std::string::npos || !known.insert(path).second) continue;
      lines += path.lexically_relative(folder).native() + "\n";
    }
    if (lines.empty()) return;
    fs::create_directories(folder);
    // One appending write, since several commands may do this at once.
    const fs::path list = folder / kOutputsFile;
    WriteAll(Open(list, O_WRONLY | O_CREAT | O_APPEND), lines, list);
  } catch (const std::runtime_error& error) {
    spdlog::debug("the output is not recorded: {}", error.what());
  }
}

std::vector<fs::path> RedirectedOutputs() {
  std::vector<fs::path> sinks = SinksOf("/proc/self");
  // Processes, by the pipe that is their standard input.
  std::multimap<fs::path, fs::path> readers;
  if (std::ranges::any_of(sinks, IsPipe, TargetOf)) {
    for (const fs::path& process : ListProcFolder("/proc")) {
      if (!ParseNumber<pid_t>(process.filename().native())) continue;
      if (const fs::path in = TargetOf(process / "fd/0"); IsPipe(in)) readers.emplace(in, process);
    }
  }
  std::vector<fs::path> files;
  while (!sinks.empty()) {
    const fs::path target = TargetOf(sinks.back());
    sinks.pop_back();
    std::error_code gone;
    if (target.is_absolute() && fs::is_regular_file(target, gone)) files.push_back(target);
    while (const auto reader = readers.extract(target)) {
      std::ranges::copy(SinksOf(reader.mapped()), std::back_inserter(sinks));
    }
  }
  return files;
}

std::vector<fs::path> PatchFilesOf(const Matrix& matrix) {
  std::vector<fs::path> files;
  for (const Project& project : matrix.projects) {
    files.insert(files.end(), project.patch_files.begin(), project.patch_files.end());
  }
  return files;
}

bool IsUnpackedPackage(const fs::path& folder) {
  std::error_code ignored;
  return fs::exists(folder / package::kChecksumsFile, ignored) &&
         StartsAsPackageReadme(StartOfFile(folder / "README.md"));
}

OwnFiles::OwnFiles(const Matrix& matrix, const fs::path& store) : matrix_(matrix) {
  if (!store.empty()) outputs_ = ReadOutputs(store.parent_path());
  for (const fs::path& file : RedirectedOutputs()) outputs_.insert(file);
  for (const fs::path& file : PatchFilesOf(matrix)) outputs_.insert(fs::weakly_canonical(file));
}

bool OwnFiles::IsPrivate(const fs::path& path) const {
  std::error_code ignored;
  return IsVersionOf(matrix_.file, path) || IsPartOfStore(path) ||
         fs::equivalent(path, matrix_.fleet.certs, ignored) ||
         (fs::exists(path / "authority/key.pem", ignored) &&
          fs::exists(path / "coordinator/key.pem", ignored));
}

bool OwnFiles::IsOutput(const fs::path& path) const {
  std::error_code error;
  const fs::path real = fs::is_symlink(path, error) ? fs::canonical(path, error) : path;
  if (fs::is_regular_file(real, error)) {
    return outputs_.contains(real) || IsReportOrPackage(real) ||
           (path.parent_path() == matrix_.file.parent_path() && IsLogOfRun(real));
  }
  if (IsUnpackedPackage(real)) return true;
  const fs::directory_iterator entries(real, error);
  // Links are not followed here, since they may form a circle.
  const auto is_own = [&](const fs::directory_entry& entry) {
    return !entry.is_symlink() && entry.path() != matrix_.file &&
           (IsPrivate(entry) || IsOutput(entry));
  };
  return entries != fs::directory_iterator() && std::all_of(entries, {}, is_own);
}

}  // namespace hotgrid
