#include "coordinator/package/secret_patterns.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>

#include "common/git.h"
#include "common/text.h"

namespace hotgrid::package {
namespace {

using Evidence = Finding::Evidence;
using Findings = std::vector<Finding>;

constexpr size_t kNowhere = std::string_view::npos;

// A regular expression on bytes, with up to two groups.
class Pattern {
 public:
  // The whole match, and then its groups.
  using Match = std::array<std::string_view, 3>;

  explicit Pattern(const char* expression) : expression_(expression, RE2::Latin1) {}

  bool Matches(std::string_view text) const {
    return RE2::FullMatch({text.data(), text.size()}, expression_);
  }
  bool OccursIn(std::string_view text) const {
    return RE2::PartialMatch({text.data(), text.size()}, expression_);
  }

  std::string Without(std::string text) const {
    RE2::GlobalReplace(&text, expression_, "");
    return text;
  }

  std::vector<Match> FindAll(std::string_view text) const {
    std::vector<Match> matches;
    std::array<re2::StringPiece, 3> parts;
    for (size_t from = 0; expression_.Match({text.data(), text.size()}, from, text.size(),
                                            RE2::UNANCHORED, parts.data(), parts.size());) {
      std::ranges::transform(parts, matches.emplace_back().begin(), [](re2::StringPiece part) {
        return std::string_view(part.data(), part.size());
      });
      from = parts[0].data() + parts[0].size() - text.data();
    }
    return matches;
  }

 private:
  RE2 expression_;
};

// Names.

enum class NameKind { kHarmless, kAmbiguous, kSecret };

// "db_api_key" of "db.apiKey" or "DB-API-KEY".
std::string SnakeCase(std::string_view name) {
  std::string words;
  unsigned char previous = 0;
  for (const unsigned char c : name) {
    if (std::isupper(c) != 0 && std::islower(previous) != 0) words += '_';
    words += std::isalnum(c) != 0 ? static_cast<char>(std::tolower(c)) : '_';
    previous = c;
  }
  return words;
}

NameKind KindOfName(std::string_view name) {
  static const Pattern secret(
      "(pass(_?(words?|wd|phrase|code))?|pwd?|secrets?|token|credentials?|authorization|"
      "(api|app|access|auth|private|secret|licen[cs]e|master|signing|encryption|account|gpg|pgp|"
      "ssh|deploy)_?keys?|(api|access|auth)_?tokens|(^|_)(psw|pswd|creds?))(id|value)?\\d*(_|$)");
  static const Pattern ordinary_word("(by|com|sur|multi|single|low|high|band)pass");
  static const Pattern ambiguous(
      "(^|_)(key|auth|pat|pin|psk|otp|jwt|sig|signature|salt|cookie|bearer|login|session_?id|dsn|"
      "webhook)\\d*(_|$)");
  // Such a name says something about a secret, as in "token_file".
  static const Pattern describes(
      "_(file|path|dir|store|size|length|bits|count|limit|type|format|algorithm|enabled|stdin|"
      "timeout|ttl)$");
  std::string words = SnakeCase(name);
  if (describes.OccursIn(words)) return NameKind::kHarmless;
  // Java's and Gradle's properties.
  if (name.starts_with("-D") || name.starts_with("-P")) words += "_" + SnakeCase(name.substr(2));
  words = ordinary_word.Without(words);
  if (secret.OccursIn(words)) return NameKind::kSecret;
  return ambiguous.OccursIn(words) ? NameKind::kAmbiguous : NameKind::kHarmless;
}

// Values.

// A switch, a small number, a placeholder, or a reference to a variable or a command's output.
bool IsHarmlessValue(std::string_view value) {
  static const Pattern pattern(
      R"((?i:true|false|yes|no|on|off|null|none)|\d{0,3}|[-?*{(\[|>]+|\[withheld\]|%\w|%\w+%|)"
      R"(\{\w*\}|\$?\{\{.*|(\$\(|`).*|(\$([A-Z_][A-Z0-9_]*|[a-z_]+|\d|\{[\w.]+\}))+(/.*)?)");
  return pattern.Matches(value);
}

// As in "--batch", "-v" or "-Da=b", and unlike a password such as "-Q7x!".
bool StartsAsOption(std::string_view text) {
  static const Pattern option(R"(^(-[DPX]|--?([a-z][\w.-]*|[A-Z]+)?(=|['"\s;&|,\]]|$)))");
  return option.OccursIn(text);
}

// Letters and digits that change between capitals, small letters and digits as often as by chance.
bool LooksRandom(std::string_view word) {
  const auto kind = [](unsigned char c) { return c <= '9' ? 0 : c <= 'Z' ? 1 : 2; };
  std::array<bool, 3> has = {};
  size_t changes = 0;
  for (size_t i = 0; i < word.size(); ++i) {
    has.at(kind(word[i])) = true;
    if (i > 0 && kind(word[i]) != kind(word[i - 1])) ++changes;
  }
  return std::ranges::count(has, true) == 3 && 2 * changes >= word.size();
}

// Finds the secrets of one line, or of one argument.
class LineSearch {
 public:
  LineSearch(std::string_view line, Syntax syntax, Findings& found)
      : line_(line), syntax_(syntax), found_(found) {}

  void Run() {
    FindNamedValues();
    FindValuesOfCommands();
    FindInUrls();
    if (syntax_ != Syntax::kShell && syntax_ != Syntax::kArgument) return;
    static const Pattern long_word("[A-Za-z0-9]{20,}");
    for (const Pattern::Match& match : long_word.FindAll(line_)) {
      if (LooksRandom(match[0])) Add(match[0], Evidence::kContext);
    }
  }

 private:
  size_t StartOf(std::string_view part) const { return part.data() - line_.data(); }
  size_t EndOf(std::string_view part) const { return StartOf(part) + part.size(); }

  void Add(std::string_view value, Evidence evidence) {
    if (!IsHarmlessValue(value)) found_.push_back({value, evidence});
  }

  // The position of the quote that is open at `end`.
  std::optional<size_t> OpenQuoteAt(size_t end) const {
    std::optional<size_t> open;
    for (size_t i = 0; i < end; ++i) {
      if (line_[i] == '\\') {
        ++i;
      } else if (open && line_[i] == line_[*open]) {
        open.reset();
      } else if (!open && (line_[i] == '"' || line_[i] == '\'')) {
        open = i;
      }
    }
    return open;
  }

  // From `start` to the next `quote` that is not escaped, or else to the end of the line.
  std::string_view UpToQuote(size_t start, std::string_view quote) const {
    size_t end = start;
    while (end < line_.size() && !line_.substr(end).starts_with(quote)) {
      end += line_[end] == '\\' ? 2 : 1;
    }
    return line_.substr(start, end - start);
  }

  // The value at `start`, if it has quotes of its own.
  std::optional<std::string_view> QuotedValueAt(size_t start) const {
    const std::optional<size_t> open = OpenQuoteAt(start);
    for (const std::string_view quote : {"\"", "'", "\\\""}) {
      if (!line_.substr(start).starts_with(quote) || (open && line_[*open] == quote[0])) continue;
      return UpToQuote(start + quote.size(), quote);
    }
    return std::nullopt;
  }

  // From `start` to the end of the enclosing quotes, or of the line.
  std::string_view RestAt(size_t start) const {
    const std::optional<size_t> open = OpenQuoteAt(start);
    return open ? UpToQuote(start, line_.substr(*open, 1)) : line_.substr(start);
  }

  // A password may have "&" or ";" in it, so these end it only where something else follows.
  std::string_view WordAt(size_t start) const {
    static const Pattern word(R"(^((?:\\.|\S)*?)(?:[&;]\w+=|</|[&;|,)]*(?:\s|$)))");
    const std::string_view rest = RestAt(start);
    return rest.empty() ? rest : word.FindAll(rest).front()[1];
  }

  bool IsInComment(size_t position) const {
    static const Pattern comment(R"(//|/\*|^\s*[*#])");
    return comment.OccursIn(line_.substr(0, position));
  }

  // Whether the name starts an argument, a quoted text or a line of settings. Its value may then
  // have spaces in it.
  bool IsFirstWord(std::string_view name) const {
    if (const std::optional<size_t> open = OpenQuoteAt(StartOf(name))) {
      return *open + 1 == StartOf(name) && syntax_ != Syntax::kCode;
    }
    if (!Trim(line_.substr(0, StartOf(name))).empty()) return false;
    // In a shell, "TOKEN=x make" runs make.
    return syntax_ != Syntax::kShell || line_[EndOf(name)] != '=';
  }

  // `start` is where the value of `name` begins.
  void AddValueOf(std::string_view name, size_t start) {
    const NameKind kind = KindOfName(name);
    if (kind == NameKind::kHarmless) return;
    // As in "--password="x, where the quote closes.
    const bool is_closed =
        syntax_ != Syntax::kCode && start < line_.size() && RestAt(start).empty();
    if (is_closed) ++start;
    const std::optional<std::string_view> quoted = QuotedValueAt(start);
    const std::string_view value = quoted ? *quoted : WordAt(start);
    const bool is_weak = kind == NameKind::kAmbiguous && IsPlainWord(value);
    if (syntax_ == Syntax::kCode) {
      // Changing a variable or a character would break the code.
      const bool is_assigned = OpenQuoteAt(start) && line_[start - 1] == '=';
      const bool is_prose = OpenQuoteAt(start) || IsInComment(start);
      if (is_weak || value.size() < 2) return;
      if (!quoted && !is_assigned && (!is_prose || IsPlainWord(value))) return;
    }
    const Evidence evidence = is_weak ? Evidence::kWeak : Evidence::kContext;
    // A shell expands nothing in single quotes, so "$ecret" there is no variable.
    static const Pattern no_variable(R"(\$[a-z]+)");
    if (syntax_ == Syntax::kShell && quoted && line_[start] == '\'' && no_variable.Matches(value)) {
      found_.push_back({value, evidence});
    }
    if (IsHarmlessValue(value)) return;
    // "Bearer" is only the first word of its value, and is no secret elsewhere.
    const bool is_scheme = Lowercase(value) == "bearer" || Lowercase(value) == "basic";
    Add(value, is_scheme ? Evidence::kWeak : evidence);
    if (quoted || is_closed) return;
    if (IsFirstWord(name)) {
      Add(Trim(RestAt(start)), evidence);
    } else if (OpenQuoteAt(start) && line_[StartOf(name) - 1] == ';') {
      // In a connection string, only a semicolon ends a value.
      Add(RestAt(start).substr(0, RestAt(start).find(';')), evidence);
    }
  }

  void FindNamedValues() {
    // Each has a name as its group, and ends where the name's value begins.
    static const std::array patterns = {
        // a=b, a = b, a: b, "a":b, a => b, a := b, val a: String = b, and ${a:-b}
        Pattern(
            R"(([\w.-]+)(?:\\?["']\]?\s*(?:=>|[:=])\s*|:\s*\w+\??\s+=\s*|\s+(?:=>|:?=)\s*|:\s+|:-|:?=))"),
        // --a b, and "--a", "b"
        Pattern(R"((?:^|[\s'"\[])(--?\w[\w.-]*)(?:(?:\s|\\\n)+|["'],?\s+|["'],))"),
        // <a>b, and <property name="a" value="b"
        Pattern(R"(<([\w.-]+)>\s*)"),
        Pattern(R"(=["']([\w.-]+)["']\s+value=)"),
        // put("a", "b"), setA("b"), and password 'b'
        Pattern(R"(\(\s*["']([\w.-]+)["']\s*,\s*)"),
        Pattern(R"(\b((?:set|with)[A-Z]\w*|password|secret|token)\(\s*)"),
        Pattern(R"((?:^|\s)(password|passwd)\s+)"),
        // aws configure set a b
        Pattern(R"(\b(?:set|setenv|ENV|config(?:\s+set)?)\s+(?:--\w+\s+)*(\S+)\s+)"),
    };
    for (const Pattern& pattern : patterns) {
      for (const Pattern::Match& match : pattern.FindAll(line_)) {
        // "a == b" compares, and in "--a --b" the first has no value.
        const std::string_view next = line_.substr(EndOf(match[0]));
        const bool is_option =
            StartsAsOption(next) && match[1].starts_with('-') && match[0].find('=') == kNowhere;
        if (!next.starts_with('=') && !is_option) AddValueOf(match[1], EndOf(match[0]));
      }
    }
    // Paths and Maven's goals have colons too, so this needs a name with only one meaning.
    static const Pattern tight(R"((?:^|[\s'"])([\w.-]+):\b)");
    for (const Pattern::Match& match : tight.FindAll(line_)) {
      if (KindOfName(match[1]) == NameKind::kSecret) AddValueOf(match[1], EndOf(match[0]));
    }
  }

  void FindValuesOfCommands() {
    // Each ends where a password begins.
    static const std::array before = {
        Pattern(R"((?:^|\s)(?:-u|--user|--proxy-user)[ =]?['"]?[A-Za-z$][^\s:'"()]*:)"),
        Pattern(R"(\bcurl\s(?:[^;|&]*?\s)??(?:-[A-Za-z]*u|--user)[ =]?['"]?[^\s:'"()]*:)"),
        Pattern(R"(\bopenssl\s(?:[^;|&]*?\s)??-[kK]\s+)"),
        Pattern(R"(\bhtpasswd\s+-\w*b\w*\s+\S+\s+\S+\s+)"),
        Pattern(R"(\b(?:mysql|mariadb)\w*\s(?:[^;|&]*?\s)?-p)"),
        Pattern(R"(\b(?:sshpass|\w+ login|mongo\w*|cqlsh|7z)\s(?:[^;|&]*?\s)??-p\s*)"),
        Pattern(R"(\b(?:sqlcmd|zip|unzip|mosquitto_\w+)\s(?:[^;|&]*?\s)??-P\s*)"),
        Pattern(R"(\bredis-(?:cli|benchmark)\s(?:[^;|&]*?\s)??-a\s+)"),
        Pattern(R"(\bldap\w+\s(?:[^;|&]*?\s)??-w\s+)"),
        Pattern(R"((?i)\bidentified\s+by\s+)"),
    };
    for (const Pattern& pattern : before) {
      for (const Pattern::Match& match : pattern.FindAll(line_)) {
        const size_t start = EndOf(match[0]);
        Add(QuotedValueAt(start).value_or(WordAt(start)), Evidence::kContext);
      }
    }
    // Each has a password as its group.
    static const std::array around = {
        Pattern(R"(\b(?:sqlplus|expdp|impdp)\s+(?:-\w+\s+)*\w+/([^\s@]+))"),
        Pattern(R"(\bjdbc:oracle:\w+:[\w$]+/(\S+)@)"),
        Pattern(
            R"(\b(?:echo|printf)\s+(?:-n\s+|'?%s'?\s+)?['"]?([^|'"]+?)['"]?\s*\|[^|;&]*(?:-stdin|--with-token|sudo -S))"),
        Pattern(
            R"x((?:getConnection|PasswordAuthentication|Credentials[\w.]*)\([^()]*,\s*"([^"]+)")x"),
    };
    for (const Pattern& pattern : around) {
      for (const Pattern::Match& match : pattern.FindAll(line_)) Add(match[1], Evidence::kContext);
    }
    // The same, but they also fit "basic settings" and Maven's "exec:java@run".
    static const std::array unless_plain = {
        Pattern(R"((?i)\b(?:bearer|basic|authorization:\s*\w+)\s+(\w[\w.~+/=-]{7,}))"),
        Pattern(R"((?:^|[\s='"])[\w.-]+:([^\s/:'"]+)@[\w-]+[.:/])"),
    };
    for (const Pattern& pattern : unless_plain) {
      for (const Pattern::Match& match : pattern.FindAll(line_)) {
        if (!IsPlainWord(match[1])) Add(match[1], Evidence::kContext);
      }
    }
  }

  void FindInUrls() {
    static const Pattern scheme(R"([A-Za-z][\w+.-]*://)");
    for (const Pattern::Match& match : scheme.FindAll(line_)) {
      const std::string_view rest = RestAt(StartOf(match[0]));
      // Only a URL that fills its quotes or its argument can have a space in it.
      const bool is_whole = IsFirstWord(match[0]) && syntax_ != Syntax::kSettings &&
                            (syntax_ == Syntax::kArgument || OpenQuoteAt(StartOf(match[0])));
      const std::string_view url = is_whole ? rest : rest.substr(0, rest.find_first_of(" \t"));
      const std::string_view credentials = UrlCredentials(url);
      const std::string_view password = credentials.substr(credentials.find(':') + 1);
      if (HasOnlySshUser(url) || IsHarmlessValue(password)) continue;
      // The user's name may also be the project's name.
      Add(credentials, Evidence::kWeak);
      Add(password, Evidence::kContext);
    }
  }

  std::string_view line_;
  Syntax syntax_;
  Findings& found_;
};

void FindPrivateKeys(std::string_view text, Findings& found) {
  static const Pattern key(
      R"((?s)-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?:.*?-----END [A-Z0-9 ]*-----|.*))");
  static const Pattern body(R"((?s)^.{0,300}[A-Za-z0-9+/]{40})");
  for (const Pattern::Match& match : key.FindAll(text)) {
    // Code that reads keys has the markers alone.
    found.push_back({match[0], body.OccursIn(match[0]) ? Evidence::kForm : Evidence::kWeak});
  }
}

}  // namespace

Syntax SyntaxOfFile(std::string_view path) {
  static const Pattern code(
      R"(\.(java|kts?|groovy|gradle|scala|sbt|clj|[jt]s|py|rb|go|rs|c|cc|cpp|h)$)");
  static const Pattern shell(R"((\.(ba)?sh|mvnw|gradlew|Makefile|Dockerfile)$)");
  if (code.OccursIn(path)) return Syntax::kCode;
  return shell.OccursIn(path) ? Syntax::kShell : Syntax::kSettings;
}

Findings FindKeysAndTokens(std::string_view text) {
  static const Pattern token(
      R"(\b(?:gh[opsru]_|github_pat_|glpat-|npm_|hf_|dckr_pat_|sq[apu]_|[sr]k_(?:live|test)_|)"
      R"(sk-(?:proj|ant)-|xox[abprs]-|AIza|AKCp|ya29\.|pypi-AgE|hvs\.)[\w-]{20,}|)"
      R"(\bsk-[A-Za-z0-9]{32,}|\b(?:AKIA|ASIA)[A-Z0-9]{16}\b|\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*|)"
      R"(hooks\.slack\.com/services/[\w/]{20,}|discord\.com/api/webhooks/[\w/-]{20,})");
  Findings found;
  FindPrivateKeys(text, found);
  for (const Pattern::Match& match : token.FindAll(text)) {
    found.push_back({match[0], Evidence::kForm});
  }
  return found;
}

Findings FindSecrets(std::string_view text, Syntax syntax) {
  // A backslash at its end continues a shell's line.
  static const Pattern shell_line(R"((?s)(?:\\.|[^\n])+)");
  Findings found = FindKeysAndTokens(text);
  if (syntax == Syntax::kShell) {
    for (const auto& line : shell_line.FindAll(text)) LineSearch(line[0], syntax, found).Run();
  } else {
    for (const std::string_view line : Lines(text)) LineSearch(line, syntax, found).Run();
  }
  return found;
}

Findings FindSecretsInPatch(std::string_view patch) {
  Findings found;
  for (const Finding& finding : FindKeysAndTokens(patch)) {
    for (std::string_view line : Lines(finding.text)) {
      if (line.data() != finding.text.data() && !line.empty()) line.remove_prefix(1);
      if (!line.empty()) found.push_back({line, finding.evidence});
    }
  }
  static const Pattern header(R"(^(?:---|\+\+\+) "?([^\t"]+))");
  Syntax syntax = Syntax::kSettings;
  bool is_binary = false;
  for (std::string_view line : Lines(patch)) {
    if (line == "GIT binary patch" || line.starts_with("diff ")) is_binary = line[0] == 'G';
    if (is_binary) continue;
    for (const Pattern::Match& match : header.FindAll(line)) {
      if (match[1] != "/dev/null") syntax = SyntaxOfFile(match[1]);
    }
    if (line.find_first_of("+- ") == 0) line.remove_prefix(1);
    LineSearch(line, syntax, found).Run();
  }
  return found;
}

Findings FindSecretsInArgument(const std::vector<std::string>& arguments, size_t index) {
  static const Pattern option(R"(--?\w[\w.-]*)");
  const std::string_view argument = arguments.at(index);
  Findings found = FindSecrets(argument, Syntax::kArgument);
  if (index == 0 || !option.Matches(arguments[index - 1])) return found;
  const NameKind kind = KindOfName(arguments[index - 1]);
  if (kind == NameKind::kHarmless || StartsAsOption(argument) || IsHarmlessValue(argument))
    return found;
  const bool is_weak = kind == NameKind::kAmbiguous && IsPlainWord(argument);
  found.push_back({argument, is_weak ? Evidence::kWeak : Evidence::kContext});
  return found;
}

std::vector<std::string_view> FindUserNames(std::string_view text) {
  static const Pattern home(R"((?:^|[^\w.~})]|(?:^|\s)-\w|ssh://[^/\s]+)/home/([\w.@-]+))");
  std::vector<std::string_view> names;
  for (const Pattern::Match& match : home.FindAll(text)) names.push_back(match[1]);
  return names;
}

bool IsNameOfSecret(std::string_view name) { return KindOfName(name) != NameKind::kHarmless; }

bool IsPlainWord(std::string_view value) {
  static const Pattern word(R"([A-Z]?[a-z]{1,15}|[A-Z]{1,15}|[\d.]{1,10})");
  return word.Matches(value);
}

}  // namespace hotgrid::package
