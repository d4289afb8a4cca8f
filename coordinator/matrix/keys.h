#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "coordinator/matrix/yaml.h"

// The table of all keys that a matrix can have. The parser, matrix.schema.json, the differences
// between recipes and the matrix in a package all follow it.

namespace hotgrid {

// A kind of map in a matrix that has a fixed set of keys.
enum class Section {
  // The top level.
  kMatrix,
  kProject,
  kTests,
  kJmh,
  kProfiler,
  kJdk,
  kExclusion,
  kTimeouts,
  kWorker,
  kSlurm,
  kVersion,
  kJudge,
};

// The values that a key takes. Wherever it takes a list, it also takes a single item.
struct KeyType {
  enum class Kind {
    kText,
    kTextList,
    kBoolean,
    // A whole number from `min` to `max`.
    kNumber,
    kNumberOrAuto,
    // Whole milliseconds, as in "1h30m".
    kDuration,
    // Whole microseconds, as in "200us".
    kInterval,
    // One of `choices`.
    kChoice,
    kChoiceList,
    // Maps from names that the user chooses.
    kNamedTexts,
    kNamedTextLists,
    // In the remaining kinds, each map has the keys of `section`.
    kMap,
    kMapList,
    kTextOrMap,
    kNamedMaps,
    // If there are `choices`, a name in the list must be one of them.
    kNameListOrNamedMaps,
  };

  Kind kind;
  uint32_t min = 0;
  uint32_t max = 0;
  std::vector<std::string> choices = {};
  // What an error message calls one choice, as in `unknown build tool "x"`.
  std::string_view noun = {};
  std::optional<Section> section = {};
  bool is_required = false;
};

// What may be published of a key's value.
enum class Publication {
  // Not decided yet. A test fails for such a key, and it is treated as kNever.
  kUndecided,
  // Neither the key nor its value.
  kNever,
  // As kNever. The value is a host's address, which is also removed from all other text.
  kNeverAnywhere,
  // The value as it is. For a map, each key inside it has its own rule.
  kPublic,
  // The value, without known secrets and without text that looks like a secret.
  kRedacted,
  // A path: in a matrix with "~" for the home folder, and in a recipe not at all.
  kPath,
  // A git URL without its credentials. A folder is replaced by its path in the package.
  kSource,
  // The patches without secrets. Their paths are replaced by those in the package.
  kPatches,
  // The names of environment variables, and only those values that are known to be public.
  kVariables,
};

struct MatrixKey {
  std::string_view name;
  // One or two sentences, which editors show.
  std::string_view description;
  KeyType type;
  // As a user would write it; for a list, its only item. Empty if there is no default, or if the
  // default depends on other keys.
  std::string_view default_value = {};
  // The field of recipe.proto that holds the value, as in "Build.args". A cell's fingerprint is the
  // digest of its recipe, so this is empty if and only if the key is not in the fingerprint.
  std::string_view recipe_field = {};
  Publication publication = Publication::kUndecided;
  // Whether `hotgrid unpack` shows the value, because it can decide which code runs, or where. Only
  // keys of the top level and of a project are asked.
  bool is_previewed = true;

  bool IsInFingerprint() const { return !recipe_field.empty(); }
  // Whether any form of the value may be published. `publication` says which form.
  bool MayBePublished() const;
};

// Each section's keys are in the order in which error messages list them.
const std::map<Section, std::vector<MatrixKey>>& MatrixKeys();

// Returns null if the section has no such key.
const MatrixKey* FindKey(Section section, std::string_view name);
// Throws std::logic_error if the section has no such key.
const MatrixKey& GetKey(Section section, std::string_view name);

// `owner` is the name of the project, profiler, JDK or worker that the map belongs to, if any.
using SectionVisitor = std::function<void(Section section, Yaml& map, const std::string& owner)>;

// Visits the top level of a matrix, and then each map inside it that is a section. The visitor may
// change or remove the entries of the map that it is given. The matrix need not be valid.
void ForEachSection(Yaml& matrix, const SectionVisitor& visit);

}  // namespace hotgrid
