#include "coordinator/package/secrets.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "common/git.h"
#include "common/text.h"
#include "coordinator/store/publishing.h"

namespace hotgrid::package {
namespace {

constexpr size_t kNotFound = std::string_view::npos;

constexpr auto kPublicVariables = std::to_array<std::string_view>(
    {"CI", "LANG", "LANGUAGE", "LC_ALL", "LC_COLLATE", "LC_CTYPE", "LC_MESSAGES", "LC_NUMERIC",
     "LC_TIME", "MALLOC_ARENA_MAX", "OMP_NUM_THREADS", "SOURCE_DATE_EPOCH", "TZ"});
constexpr auto kOptionVariables =
    std::to_array<std::string_view>({"GRADLE_OPTS", "JAVA_OPTS", "JAVA_TOOL_OPTIONS",
                                     "JDK_JAVA_OPTIONS", "MAVEN_OPTS", "_JAVA_OPTIONS"});
constexpr auto kPlainOptions = std::to_array<std::string_view>(
    {"-ea", "-da", "-esa", "-server", "-Xint", "-Xcomp", "-Xbatch", "-Xshare:off", "-Xshare:auto",
     "--enable-preview", "-cp", "-jar", "--module-path"});

// Shorter values, such as "1" or "true", would match by chance.
constexpr size_t kMinSecretLength = 6;

bool IsOneOf(const auto& words, std::string_view word) {
  return std::ranges::count(words, word) > 0;
}

bool IsAlphanumeric(std::string_view text) {
  return !text.empty() &&
         std::ranges::all_of(text, [](unsigned char c) { return std::isalnum(c); });
}

bool IsPublicOption(std::string_view word) {
  for (const std::string_view size : {"-Xmx", "-Xms", "-Xmn", "-Xss"}) {
    if (word.starts_with(size)) return IsNumberOrSize(word.substr(size.size()));
  }
  if (word.starts_with("-XX:+") || word.starts_with("-XX:-")) return IsAlphanumeric(word.substr(5));
  if (!word.starts_with("-XX:")) return IsOneOf(kPlainOptions, word);
  // As in -XX:MaxRAM=2g and -XX:FlightRecorderOptions=stackdepth=64.
  const std::vector<std::string_view> parts = Split(word.substr(4), '=');
  return parts.size() > 1 && std::all_of(parts.begin(), parts.end() - 1, IsAlphanumeric) &&
         IsNumberOrSize(parts.back());
}

// Consecutive words that are not public become one kWithheld.
void AddPublicWord(std::string_view word, std::vector<std::string>& words) {
  const std::string kept(IsPublicOption(word) ? word : kWithheld);
  if (kept != kWithheld || words.empty() || words.back() != kWithheld) words.push_back(kept);
}

std::string PublicOptions(std::string_view options) {
  std::vector<std::string> words;
  for (const std::string_view word : Split(options, ' ')) {
    if (!word.empty()) AddPublicWord(word, words);
  }
  return Join(words, " ");
}

// Splits each line into its words. It is the inverse of ShellWords.
std::vector<std::vector<std::string>> WordsOfLines(std::string_view text) {
  std::vector<std::vector<std::string>> lines = {{""}};
  bool is_quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\'') {
      is_quoted = !is_quoted;
    } else if (!is_quoted && c == '\n') {
      lines.push_back({""});
    } else if (!is_quoted && c == ' ') {
      lines.back().emplace_back();
    } else {
      lines.back().back() += !is_quoted && c == '\\' && i + 1 < text.size() ? text[++i] : c;
    }
  }
  return lines;
}

// Parts of one text, which may overlap.
using SecretMatches = std::vector<std::string_view>;

void FindValues(const std::set<std::string, std::less<>>& values, std::string_view text,
                SecretMatches& found) {
  for (const std::string& value : values) {
    for (size_t at = 0; (at = text.find(value, at)) != kNotFound; ++at) {
      found.push_back(text.substr(at, value.size()));
    }
  }
}

SecretMatches MatchesOf(const std::vector<Finding>& findings) {
  SecretMatches matches;
  for (const Finding& finding : findings) matches.push_back(finding.text);
  return matches;
}

// Whether `word`, which points into `text`, is not just a part of a longer word.
bool IsWholeWord(std::string_view word, std::string_view text) {
  const size_t start = word.data() - text.data();
  return (start == 0 || !IsAlphanumeric(text.substr(start - 1, 1))) &&
         !IsAlphanumeric(text.substr(start + word.size(), 1));
}

// Where hotgrid's own words may end: at a colon, a bracket or a quote, or at a word that may be a
// path, an address or an option.
size_t EndOfOwnWords(std::string_view remark) {
  static const RE2 foreign(R"(: | \(|\n|(?:^| )(?:"|-\w|\S*(?:[/@]|=\S\S)))", RE2::Latin1);
  re2::StringPiece match;
  const bool is_found =
      foreign.Match({remark.data(), remark.size()}, 0, remark.size(), RE2::UNANCHORED, &match, 1);
  return is_found ? match.data() - remark.data() : remark.size();
}

std::string WithholdMatches(SecretMatches matches, std::string_view text) {
  std::ranges::sort(matches, {}, &std::string_view::data);
  std::string rest;
  size_t done = 0;
  for (const std::string_view piece : matches) {
    const size_t start = piece.data() - text.data();
    if (start >= done) rest.append(text.substr(done, start - done)).append(kWithheld);
    done = std::max(done, start + piece.size());
  }
  return rest.append(text.substr(done));
}

}  // namespace

std::string WithholdUserNames(std::string_view text) {
  return WithholdMatches(FindUserNames(text), text);
}

std::string PublicUrl(const std::string& url) {
  const std::string plain = HasOnlySshUser(url) ? WithoutQuery(url) : WithoutCredentials(url);
  return WithholdUserNames(WithholdMatches(MatchesOf(FindKeysAndTokens(plain)), plain));
}

std::string PublicName(const std::string& name) {
  std::vector<Finding> found = FindSecrets(name, Syntax::kSettings);
  // A benchmark may well have the parameter "key=short".
  std::erase_if(found, [](const Finding& one) { return one.evidence == Finding::Evidence::kWeak; });
  return WithholdMatches(MatchesOf(found), name);
}

std::string PublicCommands(std::string_view commands) {
  if (commands.empty()) return "";
  std::vector<std::string> lines;
  for (const std::vector<std::string>& line : WordsOfLines(commands)) {
    std::vector<std::string> words;
    for (const std::string& word : line) {
      const std::string name = word.substr(0, word.find('='));
      if (name != word && IsOneOf(kOptionVariables, name)) {
        words.push_back(name + "='" + PublicOptions(word.substr(name.size() + 1)) + "'");
      } else if (word == "java" || word.ends_with("/bin/java")) {
        words.emplace_back("java");
      } else {
        AddPublicWord(word, words);
      }
    }
    lines.push_back(Join(words, " "));
  }
  return Join(lines, "\n");
}

std::string Secrets::PublicValue(const std::string& name, const std::string& value) const {
  if (value.empty() || kept_.contains(name) || IsOneOf(kPublicVariables, name)) return value;
  return IsOneOf(kOptionVariables, name) ? PublicOptions(value) : kWithheld;
}

void Secrets::Add(std::string_view value, const std::string& origin) {
  if (value.size() < kMinSecretLength || value == kWithheld) return;
  values_.emplace(value);
  if (!origin.empty()) origins_.emplace(value, origin);
}

void Secrets::AddVariable(const std::string& name, const std::string& value) {
  const std::string origin = fmt::format("the value of {} in `env`", name);
  // A common word in a variable such as MODE is no reason to refuse a file.
  const bool is_harmless = IsPlainWord(value) && !IsNameOfSecret(name);
  if (PublicValue(name, value) == kWithheld) Add(value, is_harmless ? "" : origin);
  AddFound(FindSecrets(value, Syntax::kShell), "env");
  if (kept_.contains(name) || !IsOneOf(kOptionVariables, name)) return;
  for (const std::string_view option : Split(value, ' ')) {
    if (const size_t sign = option.find('='); sign != kNotFound && !IsPublicOption(option))
      Add(option.substr(sign + 1), "");
  }
}

void Secrets::AddAddress(const std::string& address) {
  const size_t port = address.rfind(':');
  const bool has_port = port != kNotFound && !address.ends_with(']');
  std::string host = has_port ? address.substr(0, port) : address;
  std::erase_if(host, [](char c) { return c == '[' || c == ']'; });
  if (has_port) Add(address, "");
  // A loopback address is no secret, and workloads often use it.
  if (host == "localhost" || host.starts_with("127.")) return;
  Add(host, IsPlainWord(host) ? "" : "the address of a worker");
}

void Secrets::AddPrivateName(const std::string& name) {
  if (!name.empty()) private_names_.insert(name);
}

void Secrets::AddFound(const std::vector<Finding>& findings, std::string_view key) {
  for (const auto& [text, evidence] : findings) {
    if (evidence != Finding::Evidence::kWeak) Add(text, fmt::format("a secret from `{}`", key));
  }
}

std::string Secrets::Withhold(const std::vector<Finding>& findings, std::string_view text) const {
  SecretMatches matches = MatchesOf(findings);
  FindValues(values_, text, matches);
  return WithholdMatches(matches, text);
}

std::string Secrets::Redact(std::string_view command) const {
  return Withhold(FindSecrets(command, Syntax::kShell), command);
}

std::vector<std::string> Secrets::RedactArguments(const std::vector<std::string>& arguments) const {
  std::vector<std::string> redacted;
  for (size_t i = 0; i < arguments.size(); ++i) {
    redacted.push_back(Withhold(FindSecretsInArgument(arguments, i), arguments[i]));
  }
  return redacted;
}

std::string Secrets::RedactPatch(std::string_view patch) const {
  SecretMatches matches = MatchesOf(FindSecretsInPatch(patch));
  // In a patch, each line of a value has a mark before it, which must stay.
  std::set<std::string, std::less<>> lines;
  for (const std::string& value : values_) {
    for (const std::string_view line : Lines(value)) {
      if (line.size() >= kMinSecretLength) lines.emplace(line);
    }
  }
  FindValues(lines, patch, matches);
  return WithholdMatches(matches, patch);
}

std::string Secrets::PublicRemark(std::string_view remark) const {
  // A remark about one worker starts with its name.
  const size_t colon = remark.find(": ");
  if (colon != kNotFound && private_names_.contains(remark.substr(0, colon))) {
    remark.remove_prefix(colon + 2);
  }
  const size_t end = EndOfOwnWords(remark);
  const std::string own = Withhold(FindKeysAndTokens(remark.substr(0, end)), remark.substr(0, end));
  SecretMatches names;
  FindValues(private_names_, own, names);
  std::erase_if(names, [&](std::string_view name) { return !IsWholeWord(name, own); });
  std::string kept = WithholdMatches(names, own);
  if (end == remark.size()) return kept;
  return kept + (end == 0 ? "" : remark[end] == ' ' ? " " : ": ") + kWithheld;
}

std::string Secrets::PublicThreadName(std::string_view name) const {
  constexpr size_t kLongestWord = 24;
  const auto is_plain = [](std::string_view word) {
    const std::string_view letters = word.substr(0, word.find_last_not_of("0123456789") + 1);
    return word.size() <= kLongestWord &&
           (std::ranges::all_of(letters, [](unsigned char c) { return std::isalpha(c) != 0; }));
  };
  size_t end = 0;
  while (end < name.size()) {
    const size_t next = std::min(name.find_first_of(" -_#()", end), name.size());
    if (!is_plain(name.substr(end, next - end))) break;
    end = next + 1;
  }
  return PublicRemark(name.substr(0, end)) + (end < name.size() ? kWithheld : "");
}

}  // namespace hotgrid::package
