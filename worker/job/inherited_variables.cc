#include "worker/job/inherited_variables.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <set>
#include <span>

#include "common/text.h"

namespace hotgrid {
namespace {

using Environment = std::map<std::string, std::string>;
using Names = std::set<std::string>;
using Treatment = InheritedVariable::Treatment;

// clang-format off
// These differ between logins or allocations, and many projects name them.
constexpr std::array kAlwaysIgnored = {
    "_", "COLUMNS", "DISPLAY", "HOME", "HOSTNAME", "HOTGRID_*", "JAVA_HOME", "LANG", "LC_*", "LINES",
    "LOGNAME", "NO_COLOR", "OLDPWD", "PATH", "PWD", "SHELL", "SHLVL", "SLURM*ID", "SLURM_SUBMIT_*",
    "SSH_*", "TERM", "TMPDIR", "USER", "XDG_*", "*_PROXY", "*_proxy"};
// Terminals, desktops, systemd and Slurm set these, and no library's speed depends on them.
constexpr std::array kIgnoredUnlessNamed = {
    "COLORTERM", "CONDA_*", "DBUS_*", "ENVIRONMENT", "GNOME_*", "GPG_*", "INVOCATION_ID", "ITERM_*",
    "JOURNAL_STREAM", "KITTY_*", "KONSOLE_*", "KRB5CCNAME", "LESS*", "LS_COLORS", "MAIL",
    "MOTD_SHOWN", "NOTIFY_SOCKET", "PS1", "SBATCH_*", "SESSION_MANAGER", "SLURM*", "SRUN_*", "STY",
    "SUDO_*", "SYSTEMD_*", "TERM*", "TMUX*", "VSCODE_*", "VTE_*", "WAYLAND_DISPLAY", "WINDOW*",
    "WSL*", "WT_*", "XAUTHORITY"};
// No workload runs these. What a build tool's variables change shows in the JVM's options.
constexpr std::array kFilesNotSearched = {
    ".circleci", ".git", ".github", ".gitlab-ci.yml", ".travis.yml", "Jenkinsfile", "*.adoc", "*.md",
    "*.rst", "*.txt", "gradlew*", "mvnw*"};
// clang-format on
constexpr std::array kRuntimeSettings = {"GLIBC_TUNABLES", "MALLOC_*", "TZ"};
constexpr std::array kLibraryPaths = {"CLASSPATH", "LD_LIBRARY_PATH", "LD_PRELOAD"};
constexpr std::array kLauncherVariables = {"GIT_CEILING_DIRECTORIES", "GRADLE_*", "M2_HOME",
                                           "MAVEN_*", "MVNW_*"};

// A larger file is data.
constexpr uintmax_t kMaxBytesSearched = 4 << 20;

bool MatchesAny(const std::string& name, std::span<const char* const> globs) {
  return std::ranges::any_of(globs, [&](const char* glob) { return MatchesGlob(glob, name); });
}

bool IsPartOfName(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

enum class TextKind {
  // Any word may be a variable, as in $((SIZE * 2)).
  kScript,
  // A variable is written as in $SIZE, ${SIZE}, ${env.SIZE}, ${env:SIZE} or "SIZE".
  kOther,
};

void EraseNamesUsedIn(std::string_view text, TextKind kind, Names& names) {
  constexpr std::string_view kBeforeVariable = "${.:\"'";
  for (auto start = std::ranges::find_if(text, IsPartOfName); start != text.end();) {
    const auto end = std::find_if_not(start, text.end(), IsPartOfName);
    const bool is_marked =
        start != text.begin() && kBeforeVariable.find(start[-1]) != std::string_view::npos;
    if (kind == TextKind::kScript || is_marked) names.erase(std::string(start, end));
    start = std::find_if(end, text.end(), IsPartOfName);
  }
}

void EraseNamesUsedBelow(const fs::path& folder, Names& names) {
  for (const fs::path& path : ListFolder(folder)) {
    if (fs::is_symlink(path) || MatchesAny(path.filename(), kFilesNotSearched)) continue;
    if (fs::is_directory(path)) {
      EraseNamesUsedBelow(path, names);
    } else if (fs::file_size(path) <= kMaxBytesSearched) {
      const std::string text = ReadFile(path);
      const bool is_script = text.starts_with("#!") || path.extension() == ".sh";
      EraseNamesUsedIn(text, is_script ? TextKind::kScript : TextKind::kOther, names);
    }
  }
}

Names UnnamedAmong(Names names, const proto::Project& project, const fs::path& checkout) {
  EraseNamesUsedIn(project.build().command(), TextKind::kScript, names);
  EraseNamesUsedIn(project.workload().command(), TextKind::kScript, names);
  for (const std::string& argument : project.build().args()) {
    EraseNamesUsedIn(argument, TextKind::kOther, names);
  }
  EraseNamesUsedBelow(checkout, names);
  return names;
}

// The locale that applies to a category, in one of its spellings: "C.UTF-8" is "C.utf8".
std::string LocaleOf(const char* category, const Environment& environment) {
  for (const char* name : {"LC_ALL", category, "LANG"}) {
    const auto found = environment.find(name);
    if (found == environment.end() || found->second.empty()) continue;
    const std::string& locale = found->second;
    const size_t dot = std::min(locale.find('.'), locale.size());
    std::string encoding = Lowercase(locale.substr(dot));
    std::erase(encoding, '-');
    return locale == "POSIX" ? "C" : locale.substr(0, dot) + encoding;
  }
  return "C";
}

}  // namespace

Environment OwnEnvironment() {
  Environment environment;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view text = *variable;
    const size_t equals = text.find('=');
    environment.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return environment;
}

std::vector<InheritedVariable> FindInheritedVariables(const Environment& environment,
                                                      const proto::Recipe& recipe,
                                                      const fs::path& checkout) {
  Names inherited;
  for (const auto& [name, value] : environment) {
    if (!MatchesAny(name, kAlwaysIgnored)) inherited.insert(name);
  }
  Environment of_job = environment;
  for (const proto::Variable& variable : recipe.project().env()) {
    inherited.erase(variable.name());
    of_job[variable.name()] = variable.value();
  }

  std::vector<InheritedVariable> variables;
  // A JVM takes its encoding and its formats from the first, and its language from the second.
  for (const char* category : {"LC_CTYPE", "LC_MESSAGES"}) {
    variables.push_back({category, LocaleOf(category, of_job), Treatment::kPinnedAndShown});
  }
  const Names unnamed = UnnamedAmong(inherited, recipe.project(), checkout);
  for (const std::string& name : inherited) {
    const std::string& value = environment.at(name);
    if (MatchesAny(name, kRuntimeSettings)) {
      variables.push_back({name, value, Treatment::kPinnedAndShown});
    } else if (!unnamed.contains(name) || MatchesAny(name, kLibraryPaths)) {
      variables.push_back({name, value, Treatment::kPinned});
    } else if (!MatchesAny(name, kIgnoredUnlessNamed)) {
      variables.push_back({name, value, Treatment::kWatched});
    }
  }
  return variables;
}

bool IsSetByLaunchers(const std::string& name) {
  return MatchesAny(name, kAlwaysIgnored) || MatchesAny(name, kLauncherVariables);
}

}  // namespace hotgrid
