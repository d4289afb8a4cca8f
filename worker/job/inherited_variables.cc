#include "worker/job/inherited_variables.h"

#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <set>
#include <span>

namespace hotgrid {
namespace {

using Reader = InheritedVariable::Reader;
using Names = std::set<std::string, std::less<>>;

// clang-format off
constexpr std::array kOfTheSession = {
    // The login and the shell.
    "_", "HOME", "HOSTNAME", "JAVA_HOME", "LOGNAME", "MAIL", "MOTD_SHOWN", "OLDPWD", "PATH", "PS1",
    "PWD", "SHELL", "SHLVL", "SSH_*", "SUDO_*", "TMPDIR", "USER", "*_proxy", "*_PROXY",
    // The terminal and the desktop.
    "COLORTERM", "COLUMNS", "DBUS_*", "DISPLAY", "GNOME_*", "LC_TERMINAL*", "LESS*", "LINES",
    "LS_COLORS", "NO_COLOR", "STY", "TERM", "TERM_*", "TERMCAP", "TMUX*", "VSCODE_*", "VTE_*",
    "WAYLAND_DISPLAY", "WINDOW", "WINDOWID", "XAUTHORITY", "XDG_*",
    // hotgrid, systemd and Slurm.
    "HOTGRID_*", "INVOCATION_ID", "JOURNAL_STREAM", "NOTIFY_SOCKET", "SYSTEMD_*", "SBATCH_*",
    "SLURM*", "SRUN_*"};
constexpr std::array kReadByTheRuntime = {
    "GLIBC_TUNABLES", "LANG", "LC_ALL", "LC_COLLATE", "LC_CTYPE", "LC_MESSAGES", "LC_NUMERIC",
    "LC_TIME", "MALLOC_*", "TZ"};
// clang-format on
constexpr std::array kChoosingCode = {"CLASSPATH", "LD_LIBRARY_PATH", "LD_PRELOAD"};

// No workload runs these. What a build tool's variables change shows in the JVM's options.
constexpr std::array kFilesNotSearched = {".git", ".github", "*.md", "mvnw*", "gradlew*"};
// A larger file is data.
constexpr uintmax_t kMaxBytesSearched = 4 << 20;

bool MatchesAny(const std::string& name, std::span<const char* const> globs) {
  return std::ranges::any_of(globs,
                             [&](const char* glob) { return fnmatch(glob, name.c_str(), 0) == 0; });
}

bool IsPartOfName(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

// Erases each name that the text uses as in $NAME, ${NAME}, ${env.NAME}, ${env:NAME} or "NAME".
void EraseNamesUsedIn(std::string_view text, Names& names) {
  constexpr char kBeforeName[] = "${.:\"'";
  for (size_t at = text.find_first_of(kBeforeName); at != std::string_view::npos;
       at = text.find_first_of(kBeforeName, at + 1)) {
    const std::string_view rest = text.substr(at + 1);
    const std::string_view word(rest.begin(), std::ranges::find_if_not(rest, IsPartOfName));
    if (const auto name = names.find(word); name != names.end()) names.erase(name);
  }
}

void EraseNamesUsedBelow(const fs::path& folder, Names& names) {
  for (const fs::path& path : ListFolder(folder)) {
    if (fs::is_symlink(path) || MatchesAny(path.filename(), kFilesNotSearched)) continue;
    if (fs::is_directory(path)) {
      EraseNamesUsedBelow(path, names);
    } else if (fs::file_size(path) <= kMaxBytesSearched) {
      EraseNamesUsedIn(ReadFile(path), names);
    }
  }
}

}  // namespace

std::map<std::string, std::string> OwnEnvironment() {
  std::map<std::string, std::string> environment;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view text = *variable;
    const size_t equals = text.find('=');
    environment.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return environment;
}

std::vector<InheritedVariable> FindInheritedVariables(
    const std::map<std::string, std::string>& environment, const proto::Recipe& recipe,
    const fs::path& checkout) {
  Names inherited;
  for (const auto& [name, value] : environment) {
    if (!MatchesAny(name, kOfTheSession)) inherited.insert(name);
  }
  for (const proto::Variable& variable : recipe.project().env()) inherited.erase(variable.name());

  Names unused = inherited;
  EraseNamesUsedIn(recipe.project().build().command(), unused);
  EraseNamesUsedIn(recipe.project().workload().command(), unused);
  for (const std::string& argument : recipe.project().build().args()) {
    EraseNamesUsedIn(argument, unused);
  }
  EraseNamesUsedBelow(checkout, unused);

  std::vector<InheritedVariable> variables;
  for (const std::string& name : inherited) {
    const bool is_used = !unused.contains(name) || MatchesAny(name, kChoosingCode);
    variables.push_back({name, environment.at(name),
                         MatchesAny(name, kReadByTheRuntime) ? Reader::kRuntime
                         : is_used                           ? Reader::kWorkload
                                                             : Reader::kUnknown});
  }
  return variables;
}

}  // namespace hotgrid
