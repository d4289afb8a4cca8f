#include "coordinator/package/file_checks.h"

#include <fnmatch.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <array>
#include <optional>

#include "common/archive.h"
#include "common/profile/jfr/chunk.h"
#include "common/text.h"
#include "common/text_decoder.h"
#include "coordinator/output/tables/table.h"
#include "coordinator/package/layout.h"
#include "coordinator/package/tarball.h"

namespace hotgrid::package {
namespace {

// The events of a flight recording whose text is known to be safe. Others, which a project's own
// options can turn on, hold the JVM's environment, properties and arguments.
constexpr auto kEventsWithPublicText =
    std::to_array<std::string_view>({".ActiveRecording", ".ActiveSetting", "hotgrid.Test"});

// As in "lib/app.jar!/test.pem".
constexpr char kWithinArchive[] = "!/";

// In these, a password is a real one, and not that of a test.
constexpr auto kFilesOfCredentials = std::to_array<const char*>(
    {"*.env", ".env.*", ".envrc", ".git-credentials", "[._]netrc", ".npmrc", ".pypirc", ".pgpass",
     ".my.cnf", "credentials", "credentials.*", "secrets.*", "settings.xml", "gradle.properties"});
constexpr auto kExampleFiles = std::to_array<const char*>({"*.example", "*.sample", "*.template"});

bool FitsGlob(const std::string& glob, const std::string& path) {
  return fnmatch(glob.c_str(), path.c_str(), FNM_LEADING_DIR) == 0;
}

bool IsFileOfCredentials(const fs::path& file) {
  const auto is_it = [&](const char* glob) { return FitsGlob(glob, file.filename()); };
  return std::ranges::any_of(kFilesOfCredentials, is_it) &&
         std::ranges::none_of(kExampleFiles, is_it);
}

// Calls `search` on overlapping pieces of the file until it finds something.
std::optional<std::string> SearchPieces(const fs::path& file, size_t overlap, const auto& search) {
  std::optional<std::string> found;
  std::string window;
  ReadPieces(file, [&](std::string_view piece) {
    if (found) return;
    window.erase(0, window.size() - std::min(window.size(), overlap)).append(piece);
    found = search(window);
  });
  return found;
}

// Says what the file holds, and not its value.
std::optional<std::string> FindKnownSecret(const fs::path& file, const Secrets& secrets) {
  size_t overlap = 4096;
  for (const auto& [value, origin] : secrets.origins()) overlap = std::max(overlap, value.size());
  return SearchPieces(file, overlap, [&](std::string_view text) -> std::optional<std::string> {
    for (const auto& [value, origin] : secrets.origins()) {
      if (text.find(value) != std::string_view::npos) return origin;
    }
    for (const Finding& finding : FindKeysAndTokens(text)) {
      if (finding.evidence == Finding::Evidence::kForm) return "a private key or an access token";
    }
    return std::nullopt;
  });
}

std::optional<std::string> FindPrivateEvent(const fs::path& file) {
  const auto has_private_text = [](const jfr::Type& type) {
    const auto is_text = [](const jfr::Field& field) {
      return field.type->layout.kind == jfr::Layout::kString;
    };
    const auto is_listed = [&](std::string_view end) { return type.name.ends_with(end); };
    return std::ranges::any_of(type.fields, is_text) &&
           std::ranges::none_of(kEventsWithPublicText, is_listed);
  };
  std::optional<std::string> found;
  try {
    UnpackedFile content(file, UINT64_MAX);
    jfr::KnownStrings strings;
    for (jfr::ChunkStream chunks(content); !found && chunks.Next();) {
      jfr::Chunk(chunks.header(), chunks.bytes(), strings).Scan([&](const jfr::Type* type, auto) {
        if (found || type == nullptr || !has_private_text(*type)) return;
        found = fmt::format("the event {}, which may quote the JVM's environment", type->name);
      });
    }
  } catch (const InputError& error) {
    return fmt::format("data that cannot be searched ({})", error.what());
  }
  return found;
}

// Returns the number of the first line that seems to set a password.
std::optional<size_t> FindPassword(const fs::path& file, const fs::path& name) {
  // Its lines end in a password that has no name.
  if (name.filename() == ".pgpass") return 1;
  // Larger files are data, unless their name says otherwise.
  constexpr uintmax_t kMaxBytes = 64 << 10;
  if (fs::file_size(file) > kMaxBytes && !IsFileOfCredentials(name)) return std::nullopt;
  const std::string bytes = ReadFile(file);
  std::string text;
  // The text before any invalid bytes is searched all the same.
  std::ignore = TextDecoder(bytes, WithoutBom::kRawBytes).Decode(bytes, /*is_last=*/true, text);
  if (text.find('\0') != std::string::npos && !IsFileOfCredentials(name)) return std::nullopt;
  for (const auto& [value, evidence] : FindSecrets(text, SyntaxOfFile(name.native()))) {
    if (evidence != Finding::Evidence::kWeak)
      return 1 + std::count(text.begin(), text.begin() + (value.data() - text.data()), '\n');
  }
  return std::nullopt;
}

// Searches files, and the files within them.
class FileSearch {
 public:
  FileSearch(const Secrets& secrets, const std::vector<std::string>& kept)
      : secrets_(secrets), kept_(kept) {}

  void SearchRecording(const fs::path& file, const std::string& name) {
    if (IsKept(name)) return;
    std::optional<std::string> secret = FindKnownSecret(file, secrets_);
    if (!secret && file.extension() == ".jfr") secret = FindPrivateEvent(file);
    if (secret) refused.insert(fmt::format("{} holds {}", Printable(name), *secret));
  }

  void SearchSource(const fs::path& file, const std::string& name) {
    unpacked_bytes_ = 0;
    Search(file, name, 0);
  }

  std::set<std::string> refused;
  std::set<std::string> doubtful;

 private:
  bool IsKept(const std::string& name) const {
    return std::ranges::any_of(kept_,
                               [&](const std::string& glob) { return FitsGlob(glob, name); });
  }

  // `depth` is the number of archives around the file.
  void Search(const fs::path& file, const std::string& name, int depth) {
    constexpr int kDeepest = 5;
    if (IsKept(name)) return;
    if (const std::optional<std::string> secret = FindKnownSecret(file, secrets_)) {
      refused.insert(fmt::format("{} holds {}", Printable(name), *secret));
      return;
    }
    if (const std::optional<size_t> line = FindPassword(file, name)) {
      const std::string place = fmt::format("{}:{}", Printable(name), *line);
      IsFileOfCredentials(name) ? refused.insert(place + " holds a secret")
                                : doubtful.insert(place);
    }
    try {
      const fs::path inner = scratch_.path() / std::to_string(depth);
      ExtractEach(file, inner, unpacked_bytes_, [&](const std::string& entry) {
        if (depth == kDeepest) throw InputError("it is nested too deeply");
        Search(inner,
               name + kWithinArchive + (entry.empty() ? fs::path(name).stem().native() : entry),
               depth + 1);
      });
    } catch (const InputError& error) {
      doubtful.insert(
          fmt::format("{}, which cannot be searched: {}", Printable(name), error.what()));
    }
  }

  const Secrets& secrets_;
  const std::vector<std::string>& kept_;
  TemporaryFolder scratch_;
  uint64_t unpacked_bytes_ = 0;
};

}  // namespace

void RequireNoSecretsInFiles(const fs::path& folder, const Secrets& secrets,
                             const std::vector<std::string>& kept) {
  std::vector<std::string> names = ListTree(folder);
  std::erase(names, kStoreFile);
  for (const std::string& glob : kept) {
    const std::string outer_file = glob.substr(0, glob.find(kWithinArchive));
    if (std::ranges::any_of(names, std::bind_front(FitsGlob, outer_file))) continue;
    throw InputError(
        "--keep-file: no packed source or recording matches \"{}\"; write a path in "
        "the package, such as {}PROJECT/FILE",
        glob, kSourcesFolder);
  }
  FileSearch search(secrets, kept);
  for (const std::string& name : names) {
    const fs::path file = folder / name;
    if (fs::is_symlink(file)) continue;
    name.starts_with(kRecordingsFolder) ? search.SearchRecording(file, name)
                                        : search.SearchSource(file, name);
  }
  if (!search.refused.empty()) {
    throw InputError(
        "the package would hold secrets:\n  {}\nRemove them and run again, or pack without "
        "--sources or --recordings. If they are harmless, name the files with --keep-file GLOB, or "
        "the variables with --keep-env NAME",
        AbbreviatedList(search.refused, "\n  "));
  }
  if (search.doubtful.empty()) return;
  spdlog::warn("these are packed as they are, and may hold a password; read them first: {}",
               AbbreviatedList(search.doubtful));
}

}  // namespace hotgrid::package
