#include "coordinator/package/scrubbing.h"

#include <algorithm>

#include "common/text.h"
#include "coordinator/matrix/keys.h"
#include "coordinator/matrix/project.h"
#include "coordinator/matrix/recipe_fields.h"
#include "coordinator/matrix/yaml_writer.h"
#include "coordinator/package/layout.h"
#include "coordinator/package/yaml_editing.h"
#include "coordinator/store/message_texts.h"

namespace hotgrid::package {
namespace {

Yaml ParseStoredMatrix(const std::string& text) {
  return text.empty() ? Yaml() : ParseYaml(text, "a matrix in the store");
}

std::string WithoutUserName(const std::string& path) {
  if (path.starts_with("/root/")) return "~" + path.substr(5);
  const size_t end = path.starts_with("/home/") ? path.find('/', 6) : std::string::npos;
  return end == std::string::npos ? path : "~" + path.substr(end);
}

std::string PublicVariable(const std::string& name, const std::string& value,
                           const Secrets& secrets) {
  return secrets.Redact(secrets.PublicValue(name, value));
}

// Applies a key's rule to its texts. `is_list` tells the arguments of a program from a command.
void ScrubTexts(Publication publication, bool is_list, const Secrets& secrets,
                std::vector<std::string>& texts) {
  switch (publication) {
    case Publication::kUndecided:
    case Publication::kNever:
    case Publication::kNeverAnywhere:
    case Publication::kVariables:
      std::ranges::fill(texts, kWithheld);
      return;
    case Publication::kPublic:
      for (std::string& text : texts) text = PublicName(text);
      return;
    case Publication::kRedacted:
      if (is_list) {
        texts = secrets.RedactArguments(texts);
      } else {
        for (std::string& text : texts) text = secrets.Redact(text);
      }
      for (std::string& text : texts) text = WithholdUserNames(text);
      return;
    case Publication::kPath:
      for (std::string& text : texts) text = PublicName(WithoutUserName(text));
      return;
    case Publication::kSource:
      for (std::string& text : texts) text = PublicUrl(text);
      return;
    case Publication::kPatches:
      for (std::string& text : texts) text = secrets.RedactPatch(text);
      return;
  }
}

bool TakesArguments(const MatrixKey& key) {
  return key.type.kind == KeyType::Kind::kTextList ||
         key.type.kind == KeyType::Kind::kNamedTextLists;
}

// The texts that the key's own rule applies to. Those in a section below it have keys of their own.
std::vector<std::string*> OwnTextsOf(const MatrixKey& key, Yaml* value) {
  if (value == nullptr || !key.type.section || value->kind == Yaml::Kind::kScalar) {
    return TextsIn(value);
  }
  std::vector<std::string*> texts;
  for (Yaml& item : value->items) {
    if (item.kind == Yaml::Kind::kScalar) texts.push_back(&item.text);
  }
  return texts;
}

std::vector<std::string> CopiesOf(const std::vector<std::string*>& texts) {
  std::vector<std::string> copies;
  for (const std::string* text : texts) copies.push_back(*text);
  return copies;
}

// `owner` is as for a SectionVisitor.
void ScrubValue(const MatrixKey& key, const std::string& owner, const Secrets& secrets,
                Yaml& value) {
  if (key.publication == Publication::kVariables && value.kind == Yaml::Kind::kMap) {
    for (auto& [name, variable] : value.entries) {
      variable = ScalarOf(PublicVariable(name.text, variable.text, secrets));
    }
    return;
  }
  const std::vector<std::string*> places = OwnTextsOf(key, &value);
  std::vector<std::string> texts = CopiesOf(places);
  ScrubTexts(key.publication, TakesArguments(key), secrets, texts);
  for (size_t i = 0; i < places.size(); ++i) {
    // A package has its own places for files.
    if (key.publication == Publication::kPatches) texts[i] = PatchPathOf(owner, i + 1);
    if (key.publication == Publication::kSource && !IsGitUrl(*places[i])) {
      texts[i] = SourcePathOf(owner);
    }
    *places[i] = texts[i];
  }
}

// The matrix is written anew, so its comments are lost too.
std::string PublicMatrix(const std::string& text, const Secrets& secrets) {
  Yaml matrix = ParseStoredMatrix(text);
  ForEachSection(matrix, [&](Section section, Yaml& map, const std::string& owner) {
    std::erase_if(map.entries, [&](const Yaml::Entry& entry) {
      const MatrixKey* key = FindKey(section, entry.key.text);
      return key == nullptr || !key->MayBePublished();
    });
    for (auto& [name, value] : map.entries) {
      ScrubValue(GetKey(section, name.text), owner, secrets, value);
    }
  });
  return YamlText(matrix);
}

// Numbers stay. A text follows the rule of the key that sets it, and is dropped if there is none.
std::string PublicRecipe(const std::string& bytes, const Secrets& secrets) {
  proto::Recipe recipe;
  if (!recipe.ParseFromString(bytes)) throw Error("a stored recipe is damaged");
  RewriteTexts(recipe, [&](const auto& owner, const auto& field, std::vector<std::string>& texts) {
    const std::string name = ShortNameOf(field);
    const MatrixKey* key = KeyOfField(field);
    if (name == "Variable.value") {
      texts = {
          PublicVariable(dynamic_cast<const proto::Variable&>(owner).name(), texts[0], secrets)};
    } else if (name == "Variable.name" || name == "Source.root") {
      texts = {PublicName(texts[0])};
    } else if (key == nullptr || !key->MayBePublished()) {
      texts.clear();
    } else if (key->publication == Publication::kPath) {
      // A recipe has the absolute path on the author's machine.
      std::ranges::fill(texts, kWithheld);
    } else {
      ScrubTexts(key->publication, field.is_repeated(), secrets, texts);
    }
  });
  return recipe.SerializeAsString();
}

// Returns the names of the variables that the key sets, if it is `env`.
std::vector<std::string> CollectSecrets(const MatrixKey& key, Yaml* value, Secrets& secrets) {
  const std::vector<std::string> texts = CopiesOf(OwnTextsOf(key, value));
  for (size_t i = 0; i < texts.size(); ++i) {
    secrets.AddFound(TakesArguments(key) ? FindSecretsInArgument(texts, i)
                                         : FindSecrets(texts[i], Syntax::kShell),
                     key.name);
    if (key.publication == Publication::kNeverAnywhere) secrets.AddAddress(texts[i]);
    // `nodes` may be a count.
    if (!key.MayBePublished() && !ParseNumber<uint32_t>(texts[i])) secrets.AddPrivateName(texts[i]);
  }
  std::vector<std::string> variables;
  for (const auto& [name, inner] : EntriesOf(value)) {
    if (key.publication == Publication::kVariables) {
      secrets.AddVariable(variables.emplace_back(name.text), inner.text);
    } else if (key.type.section == Section::kWorker) {
      secrets.AddPrivateName(name.text);
    }
  }
  return variables;
}

}  // namespace

Secrets SecretsOf(const Store& store, const std::set<std::string>& kept) {
  Secrets secrets(kept);
  for (const std::string& name : MachineNamesOf(store)) secrets.AddPrivateName(name);
  std::vector<std::string> variables;
  const std::vector<std::string> matrices = MatricesOf(store);
  for (const std::string& text : std::set(matrices.begin(), matrices.end())) {
    Yaml matrix = ParseStoredMatrix(text);
    ForEachSection(matrix, [&](Section section, Yaml& map, const std::string& /*owner*/) {
      for (const MatrixKey& key : MatrixKeys().at(section)) {
        std::ranges::copy(CollectSecrets(key, Find(&map, key.name), secrets),
                          std::back_inserter(variables));
      }
    });
  }
  for (const std::string& name : kept) {
    if (std::ranges::count(variables, name) > 0) continue;
    throw InputError("--keep-env: no project has \"{}\" in its `env`{}", name,
                     DidYouMean(name, variables));
  }
  return secrets;
}

Filters FiltersFor(const Secrets& secrets) {
  using Text = const std::string&;
  return {.matrix = [secrets](Text text) { return PublicMatrix(text, secrets); },
          .recipe = [secrets](Text bytes) { return PublicRecipe(bytes, secrets); },
          .source = [](Text text) { return IsGitUrl(text) ? PublicUrl(text) : kWithheld; },
          .commands = [secrets](Text text) { return secrets.Redact(PublicCommands(text)); },
          .remark = [secrets](Text text) { return secrets.PublicRemark(text); },
          .name = PublicName,
          .thread = [secrets](Text text) { return secrets.PublicThreadName(text); }};
}

std::set<std::string> PublishedCommands(const Store& scrubbed) {
  std::set<std::string> commands;
  for (const std::string& text : MatricesOf(scrubbed)) {
    Yaml matrix = ParseStoredMatrix(text);
    ForEachSection(matrix, [&](Section section, Yaml& map, const std::string& /*owner*/) {
      for (const MatrixKey& key : MatrixKeys().at(section)) {
        if (key.publication != Publication::kRedacted) continue;
        const std::vector<std::string> words = CopiesOf(OwnTextsOf(key, Find(&map, key.name)));
        if (!words.empty()) commands.insert(fmt::format("{}: {}", key.name, Join(words, " ")));
      }
    });
  }
  return commands;
}

Store ScrubbedCopyOf(const Store& store) {
  return OpenPublicCopy(store, FiltersFor(SecretsOf(store, {})));
}

}  // namespace hotgrid::package
