#include "common/git.h"

#include <algorithm>
#include <array>
#include <map>

#include "common/digest.h"
#include "common/error.h"
#include "common/text.h"

namespace hotgrid {
namespace {

constexpr char kSubmodulePaths[] = R"(^submodule\..*\.path$)";

Command GitCommand(const fs::path& folder, const std::vector<std::string>& args) {
  Command command{.args = {"git", "-c", "core.autocrlf=false"},
                  .folder = folder,
                  .env = {{"GIT_TERMINAL_PROMPT", "0"}, {"LC_ALL", "C"}}};
  command.args.insert(command.args.end(), args.begin(), args.end());
  for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}) command.env[name];
  return command;
}

// The first line in which git says what went wrong.
std::string FailureReason(const Captured& result) {
  if (!result.exit.timed_out) {
    for (const std::string_view line : Lines(result.errors)) {
      for (const std::string_view prefix : {"fatal: ", "error: "}) {
        if (line.starts_with(prefix)) return std::string(line.substr(prefix.size()));
      }
    }
  }
  return "it " + result.exit.Describe();
}

bool IsPermanentFailure(std::string_view message) {
  constexpr std::array kPhrases = {"does not appear to be a git repository",
                                   "does not exist",
                                   "not found",
                                   "not a git repository",
                                   "Authentication failed",
                                   "could not read Username"};
  return std::ranges::any_of(
      kPhrases, [&](const char* phrase) { return message.find(phrase) != std::string_view::npos; });
}

// Git removes credentials from its messages only where it understands them.
std::string ReasonWithoutCredentials(std::string reason, const std::string& url) {
  const std::string credentials(UrlCredentials(url));
  if (credentials.find_first_of("/@?#\\ ") != std::string::npos) {
    return fmt::format(
        "cannot read {}; in a URL's user, password or path, write \"@\" as %40, and in the first "
        "two also \"/\" as %2F, \"?\" as %3F, \"#\" as %23, \"\\\" as %5C and a space as %20",
        WithoutCredentials(url));
  }
  const std::string user = credentials.substr(0, credentials.find(':'));
  const std::string query = url.substr(std::min(url.size(), url.find('?')));
  for (const std::string& part : {credentials + "@", user + "@", query}) {
    for (size_t at = 0; part.size() > 1 && (at = reason.find(part)) != std::string::npos;) {
      reason.erase(at, part.size());
    }
  }
  return reason;
}

}  // namespace

Captured Git::Try(const fs::path& folder, const std::vector<std::string>& args) const {
  Command command = GitCommand(folder, args);
  if (!folder.empty()) command.env["GIT_CEILING_DIRECTORIES"] = folder.parent_path();
  return runner_(command);
}

std::string Git::Run(const fs::path& folder, const std::vector<std::string>& args,
                     const std::string& url) const {
  const Captured result = Try(folder, args);
  if (result.exit.ok()) return result.output;
  const std::string reason = FailureReason(result);
  const std::string message = fmt::format("git {} failed: {}", args[args.front() == "-c" ? 2 : 0],
                                          ReasonWithoutCredentials(reason, url));
  if (IsPermanentFailure(reason)) throw InputError("{}", message);
  throw Error("{}", message);
}

std::optional<std::string> Git::FindCommit(const fs::path& clone,
                                           const std::string& revision) const {
  const Captured result = Try(clone, {"rev-parse", "--verify", "--quiet", revision + "^{commit}"});
  if (!result.exit.ok()) return std::nullopt;
  return std::string(Trim(result.output));
}

std::string Git::Resolve(const std::string& url, const std::string& ref) const {
  constexpr size_t kCommitLength = 40;
  if (ref.size() == kCommitLength && IsHex(ref)) return ref;

  std::map<std::string, std::string, std::less<>> commits;
  const std::string listing = Run({}, {"ls-remote", "--", url, ref, ref + "^{}"}, url);
  for (const std::string_view line : Lines(listing)) {
    const std::vector<std::string_view> fields = Split(line, '\t');
    if (fields.size() == 2) commits.emplace(fields[1], fields[0]);
  }
  // In git's own order. "^{}" is the commit of an annotated tag.
  for (const char* prefix : {"", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/"}) {
    for (const char* suffix : {"^{}", ""}) {
      const auto found = commits.find(prefix + ref + suffix);
      if (found != commits.end()) return found->second;
    }
  }

  // Only the history itself can tell a short hash, or "v1.2~3".
  const TemporaryFolder clone;
  Run({}, {"clone", "--quiet", "--bare", "--filter=blob:none", "--", url, clone.path()}, url);
  if (const auto commit = FindCommit(clone.path(), ref)) return *commit;
  throw InputError("{} has no branch, tag or commit \"{}\"", WithoutCredentials(url), ref);
}

Git::Location Git::Locate(const fs::path& folder) const {
  const Captured result =
      runner_(GitCommand(folder, {"rev-parse", "--absolute-git-dir", "--show-prefix"}));
  const std::vector<std::string_view> lines = Lines(result.output);
  if (!result.exit.ok() || lines.empty()) {
    throw InputError("a ref needs a git repository, and git cannot read {}: {}", folder.native(),
                     FailureReason(result));
  }
  return {lines[0], std::string(lines.size() > 1 ? lines[1] : "")};
}

void Git::Clone(const std::string& url, const std::string& commit, const fs::path& folder) const {
  Run({}, {"clone", "--quiet", "--no-checkout", "--", url, folder}, url);
  // A clone lacks commits that no branch or tag leads to, such as a pull request's.
  if (!FindCommit(folder, commit) &&
      !Try(folder, {"fetch", "--quiet", "origin", commit}).exit.ok()) {
    throw InputError("{} has no commit {}", WithoutCredentials(url), commit);
  }
  Run(folder, {"checkout", "--quiet", "--detach", commit});
  CloneSubmodules(url, folder);
}

void Git::CloneSubmodules(const std::string& url, const fs::path& folder) const {
  if (!fs::exists(folder / ".gitmodules")) return;
  constexpr std::string_view kFileScheme = "file://";
  const fs::path path = url.starts_with(kFileScheme) ? url.substr(kFileScheme.size()) : url;
  if (path.is_absolute()) {
    CloneLocalSubmodules(fs::is_directory(path / ".git") ? path / ".git" : path, folder);
  } else {
    Run(folder, {"submodule", "update", "--quiet", "--init", "--recursive"}, url);
  }
}

std::map<std::string, std::string> Git::Settings(const fs::path& folder, const fs::path& file,
                                                 const std::string& keys) const {
  const Captured result = Try(folder, {"config", "--file", file, "--null", "--get-regexp", keys});
  std::map<std::string, std::string> settings;
  if (!result.exit.ok()) return settings;
  for (const std::string_view entry : Split(result.output, '\0')) {
    const size_t end = entry.find('\n');
    if (end != std::string_view::npos)
      settings.emplace(entry.substr(0, end), entry.substr(end + 1));
  }
  return settings;
}

std::set<std::string> Git::EmptySubmodules(const fs::path& work_tree) const {
  if (!fs::exists(work_tree / ".git") || !fs::exists(work_tree / ".gitmodules")) return {};
  std::set<std::string> paths;
  for (const auto& [key, path] : Settings(work_tree, ".gitmodules", kSubmodulePaths)) {
    std::error_code missing;
    if (fs::is_empty(work_tree / path, missing)) paths.insert(path);
  }
  return paths;
}

void Git::CloneLocalSubmodules(const fs::path& original, const fs::path& clone) const {
  // A relative URL starts where the original came from, or else at its working tree.
  std::string origin =
      Settings(clone, original / "config", "^remote\\.origin\\.url$")["remote.origin.url"];
  if (origin.empty()) origin = original.filename() == ".git" ? original.parent_path() : original;
  if (!HasOnlySshUser(origin)) origin = WithoutCredentials(origin);
  Run(clone, {"config", "remote.origin.url", origin});

  // The original's own copy of a submodule may have commits that were never pushed.
  std::map<fs::path, std::string> url_keys;
  for (const auto& [key, path] : Settings(clone, ".gitmodules", kSubmodulePaths)) {
    const std::string section = key.substr(0, key.rfind('.'));
    const fs::path copy = original / "modules" / section.substr(section.find('.') + 1);
    url_keys[clone / path] = section + ".url";
    if (fs::is_directory(copy)) Run(clone, {"config", section + ".url", copy});
  }
  // Git refuses submodules on this machine, unless told that their parent is too.
  const std::vector<std::string> update = {
      "-c", "protocol.file.allow=always", "submodule", "update", "--quiet", "--init"};
  Run(clone, update, origin);
  for (const auto& [folder, key] : url_keys) {
    const std::string url(Trim(Try(clone, {"config", "--get", key}).output));
    if (fs::exists(folder / ".git")) CloneSubmodules(url, folder);
  }
}

bool Git::CopyHistory(const fs::path& work_tree, const fs::path& folder) const {
  if (!FindCommit(work_tree, "HEAD")) return false;
  Run({}, {"clone", "--quiet", "--no-checkout", "--template=", "--dissociate", "--", work_tree,
           folder});
  Run(folder, {"read-tree", "HEAD"});
  RemoveTree(folder / ".git/logs");
  return true;
}

void Git::Apply(const fs::path& patch, const fs::path& folder) const {
  const Captured result = Try(folder, {"apply", "--whitespace=nowarn", patch});
  if (!result.exit.ok()) {
    const bool lacks_file = result.errors.find("No such file") != std::string::npos;
    throw InputError(
        "{} does not apply: {}{}", patch.stem().native(), FailureReason(result),
        lacks_file
            ? "; its paths must start at `source`, as `git diff --relative` writes them there"
            : "");
  }
}

std::string_view UrlCredentials(std::string_view url) {
  constexpr size_t kNone = std::string_view::npos;
  const size_t scheme = url.find("://");
  const std::string_view rest = scheme == kNone ? url : url.substr(scheme + 3);
  const size_t at = rest.rfind('@');
  if (at == kNone || rest.starts_with('/')) return {};
  // Without a scheme it is ssh's "user@host:path", where only a password needs removing.
  if (scheme == kNone) return rest.find(':') < rest.find('@') ? rest.substr(0, at) : "";
  // In "example.org/a@b" the "@" belongs to the path.
  const std::string_view first = rest.substr(0, rest.find('/'));
  const bool is_host = first.find_first_of(":@") == kNone && first.find('.') != kNone;
  return is_host ? "" : rest.substr(0, at);
}

bool HasOnlySshUser(std::string_view url) {
  return url.substr(0, url.find("://")).ends_with("ssh") &&
         UrlCredentials(url).find(':') == std::string_view::npos;
}

std::string WithoutCredentials(std::string url) {
  const std::string_view credentials = UrlCredentials(url);
  if (!credentials.empty()) url.erase(credentials.data() - url.data(), credentials.size() + 1);
  return WithoutQuery(url);
}

std::string WithoutQuery(const std::string& url) {
  const bool is_path = url.find("://") == std::string::npos || url.starts_with("file://");
  return is_path ? url : url.substr(0, url.find_first_of("?#"));
}

}  // namespace hotgrid
