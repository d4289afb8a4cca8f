#pragma once

#include <string>
#include <string_view>
#include <vector>

// Finds text that looks like a secret. docs/replication.md lists the spellings for users.

namespace hotgrid::package {

// Decides where a value ends, and whether one without quotes is a value at all.
enum class Syntax {
  kShell,
  // One argument of a program, which no shell reads.
  kArgument,
  // Properties, YAML, XML, prose and the like.
  kSettings,
  // Java or a language like it.
  kCode,
};

Syntax SyntaxOfFile(std::string_view path);

struct Finding {
  enum class Evidence {
    // A common word after a name that has other meanings, as in "sort.key=length".
    kWeak,
    // What stands before it says that it is a secret.
    kContext,
    // It has the form of a private key, or of a well-known service's token.
    kForm,
  };

  // Points into the text that was searched.
  std::string_view text;
  Evidence evidence;
};

// The findings may overlap, and are in no order.
std::vector<Finding> FindSecrets(std::string_view text, Syntax syntax);
// Finds only private keys and tokens, so it suits any file.
std::vector<Finding> FindKeysAndTokens(std::string_view text);
// Reads each file of the patch in its own syntax. No finding has a line's end or first character.
std::vector<Finding> FindSecretsInPatch(std::string_view patch);
// Also finds an argument that is a secret because of the one before it, such as "--password".
std::vector<Finding> FindSecretsInArgument(const std::vector<std::string>& arguments, size_t index);

// Finds the NAME of each path that starts with /home/NAME.
std::vector<std::string_view> FindUserNames(std::string_view text);

// Whether a variable or an option of this name is likely to hold a secret.
bool IsNameOfSecret(std::string_view name);

// Whether it is one short word or number, such as "thorough" or "100000".
bool IsPlainWord(std::string_view value);

}  // namespace hotgrid::package
