#include "coordinator/run/source_notes.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>

#include "common/text.h"

namespace hotgrid {
namespace {

// In lower case, as shells, the JDK and build tools word it.
constexpr auto kSignsOfAMissingFile = std::to_array<std::string_view>(
    {"no such", "nosuchfile", "not found", "notfound", "not exist", "n't exist", "missing",
     "cannot", "can't", "could not", "unable to"});

fs::path FileListOf(const Store& store, const std::string& digest) {
  return store.RunFolder() / "snapshots" / digest;
}

std::optional<std::map<std::string, std::string>> ReadFileList(const fs::path& list) {
  const std::optional<std::string> text = TryReadFile(list);
  if (!text) return std::nullopt;
  const std::vector<std::string_view> fields = Split(*text, '\0');
  std::map<std::string, std::string> files;
  for (size_t i = 0; i + 1 < fields.size(); i += 2) files.emplace(fields[i], fields[i + 1]);
  return files;
}

std::string GuessAtChanges(const Project& project, const ResolvedSource& source) {
  const auto& files = source.snapshot.files;
  const auto newest = std::ranges::max_element(files, {}, [&](const auto& file) {
    std::error_code dangling;
    return fs::last_write_time(project.folder / file.first, dangling);
  });
  if (newest == files.end()) return "it has no files now";
  return fmt::format(
      "there is no list of its earlier files, and the newest is {}{}", newest->first,
      source.filtered.ignored.empty()
          ? ""
          : "; if it was measured with files that git ignores, name those in `include_ignored`");
}

void LogLeftOut(const Project& project, const std::set<std::string>& paths, std::string_view why,
                std::string_view advice) {
  if (paths.empty()) return;
  spdlog::info("{}: left out, {}: {}{}", project.name, why, AbbreviatedList(paths), advice);
  for (const std::string& path : paths) spdlog::debug("{}: left out {}", project.name, path);
}

bool IsPartOfName(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '-' || c == '.';
}

// Whether a name that comes before `rest` is whole. It may end a sentence.
bool EndsName(std::string_view rest) {
  return rest.empty() || !IsPartOfName(rest[0]) || rest == "." || rest.starts_with(". ");
}

// What follows each mention of the name, where that is not a part of a longer name.
std::vector<std::string_view> TextAfterMentions(std::string_view line, std::string_view name) {
  std::vector<std::string_view> rests;
  for (size_t at = line.find(name); at != std::string_view::npos; at = line.find(name, at + 1)) {
    const std::string_view rest = line.substr(at + name.size());
    if ((at == 0 || !IsPartOfName(line[at - 1])) && EndsName(rest)) rests.push_back(rest);
  }
  return rests;
}

// The longest start of `text` that is the whole name of something in the folder. It may have
// spaces.
std::optional<std::string> PathAtStartOf(std::string_view text, const fs::path& folder) {
  constexpr size_t kLongestName = 1024;
  for (size_t size = std::min(text.size(), kLongestName); size > 0; --size) {
    const std::string_view rest = text.substr(size);
    if (!EndsName(rest) || rest.starts_with('/')) continue;
    std::error_code too_long;
    std::string name(text.substr(0, size));
    if (fs::exists(folder.native() + "/" + name, too_long)) return name;
  }
  return std::nullopt;
}

// The ignored path, or the path inside it, that the line names. A job names it from any folder, so
// only its last part is sought. A folder is often called by a common word, such as "build", or is
// made anew by the job. So it must stand as a path does, or have what the line names inside it.
std::optional<std::string> PathNamedIn(std::string_view line, const fs::path& source,
                                       std::string_view ignored) {
  const bool is_folder = ignored.ends_with('/');
  fs::path path = ignored.substr(0, ignored.size() - (is_folder ? 1 : 0));
  for (const std::string_view rest : TextAfterMentions(line, path.filename().native())) {
    if (!is_folder || rest.empty() || rest.find_first_of(":'\"") == 0) return path;
    if (!rest.starts_with('/')) continue;
    if (const auto inside = PathAtStartOf(rest.substr(1), source / path)) return path / *inside;
  }
  return std::nullopt;
}

}  // namespace

void SaveFileList(const Store& store, const Snapshot& snapshot) {
  try {
    const fs::path list = FileListOf(store, snapshot.digest);
    if (fs::exists(list)) return;
    std::string text;
    for (const auto& [name, version] : snapshot.files) {
      text.append(name).append(1, '\0').append(version).append(1, '\0');
    }
    fs::create_directories(list.parent_path());
    WriteDurably(list, text);
  } catch (const std::runtime_error& error) {
    spdlog::debug("the list of the source's files is not kept: {}", error.what());
  }
}

std::string DescribeChanges(const Store& store, const std::string& earlier, const Project& project,
                            const ResolvedSource& source) {
  auto before = ReadFileList(FileListOf(store, earlier));
  if (!before) return GuessAtChanges(project, source);
  std::set<std::string> edited;
  std::set<std::string> added;
  std::set<std::string> removed;
  for (const auto& [name, version] : source.snapshot.files) {
    const auto old = before->extract(name);
    if (!old) added.insert(name);
    if (old && old.mapped() != version) edited.insert(name);
  }
  for (const auto& [name, version] : *before) removed.insert(name);

  std::vector<std::string> clauses;
  const auto add = [&](const char* verb, const std::set<std::string>& names) {
    if (!names.empty()) clauses.push_back(verb + AbbreviatedList(names));
  };
  add("edited ", edited);
  add("added ", added);
  add("removed or now left out ", removed);
  return Join(clauses, "; ");
}

void LogSources(const Store* store, const Matrix& matrix,
                const std::vector<ResolvedSource>& sources) {
  std::vector<std::set<std::string>> earlier(sources.size());
  for (const Cell& cell : matrix.cells) {
    if (store == nullptr || !sources[cell.project].source.has_snapshot() ||
        matrix.projects[cell.project].is_version())
      continue;
    const std::optional<StoredCell> current = FindCurrentCell(*store, cell.name);
    if (!current || !IsMeasured(*current) || current->repeats.empty()) continue;
    const proto::Source& measured = current->recipe->project().source();
    if (measured.has_snapshot()) earlier[cell.project].insert(measured.snapshot());
  }
  for (size_t i = 0; i < sources.size(); ++i) {
    const Project& project = matrix.projects[i];
    LogLeftOut(project, sources[i].filtered.own, "as hotgrid's own files", "");
    LogLeftOut(project, sources[i].filtered.ignored, "as ignored by git",
               "; `include_ignored` brings in what a job needs");
    if (!sources[i].empty_submodules.empty()) {
      spdlog::warn(
          "{}: its jobs get nothing in {}; run `git submodule update --init` in its source, or set "
          "`ref`",
          project.name, AbbreviatedList(sources[i].empty_submodules));
    }
    earlier[i].erase(sources[i].source.snapshot());
    for (const std::string& digest : earlier[i]) {
      spdlog::info("{}: its source has changed: {}", project.name,
                   DescribeChanges(*store, digest, project, sources[i]));
    }
  }
}

std::string HintAtIgnoredPath(const Project& project, const ResolvedSource& source,
                              std::string_view cause, std::string_view log) {
  if (source.filtered.ignored.empty()) return "";
  std::vector<std::string_view> lines = {cause};
  for (const std::string_view line : Lines(log)) {
    const std::string lower = Lowercase(line);
    const auto is_in_line = [&](auto sign) { return lower.find(sign) != std::string::npos; };
    if (std::ranges::any_of(kSignsOfAMissingFile, is_in_line)) lines.push_back(line);
  }
  for (const std::string_view line : lines) {
    for (const std::string& ignored : source.filtered.ignored) {
      const std::optional<std::string> path = PathNamedIn(line, project.folder, ignored);
      if (!path) continue;
      return fmt::format(
          "; the job did not get {}, since git ignores it: add it to the project's "
          "`include_ignored`",
          *path);
    }
  }
  return "";
}

}  // namespace hotgrid
