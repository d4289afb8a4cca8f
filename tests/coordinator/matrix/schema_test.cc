// Checks that matrix.schema.json and the parser accept the same matrices. JSON is YAML, so both can
// read the same text.

#include <nlohmann/json.hpp>
#include <set>

#include "common/process.h"
#include "common/text.h"
#include "coordinator/matrix/matrix.h"
#include "tests/support/environment.h"

namespace hotgrid {
namespace {

using Json = nlohmann::json;
using Pointer = Json::json_pointer;
using Words = std::set<std::string>;

// It must have every key, as the first test checks. Those that do not go together are null.
constexpr char kEveryKey[] = R"({
  "name": "all", "repeats": 2, "forks": 2, "batch": 1, "retries": 1, "preset": "gin",
  "isolation": "class", "launcher": "direct", "keep_recordings": true, "reboot": false,
  "placement": "cell", "order": "shuffled", "seed": 1, "certs": "certs",
  "timeouts": {"build": "1h30m", "repeat": "1d", "test": "90s", "reboot": "5m", "away": "1h"},
  "workers": {"a": {"address": "a.example.org"}},
  "slurm": {"partition": "p", "nodes": 2, "time": "12h", "args": ["--qos=long"]},
  "metrics": ["cpu", "memory"],
  "profilers": {"p": {"type": "async", "interval": "5ms", "depth": 9, "attribute": "leaf",
                      "library": "a.so"}},
  "jdks": {"8": {"home": "jdk", "install": null, "build": "A 1.8.0_1"},
           "21": {"home": null, "install": "21", "build": null}},
  "judge": {"by": "cpu", "better": null, "margin": "5%", "rounds": 9, "seed": 1},
  "jvms": {"small": ["-Xmx64m"]},
  "exclude": [{"project": "a", "profiler": "p", "jdk": 8, "metric": "cpu", "jvm": "small"}],
  "projects": {
    "a": {"source": "x:a", "ref": "v1", "subdir": "a", "patches": [], "build_jdk": 8,
          "build_tool": "system", "build_args": ["-q"], "build": null, "command": null, "jmh": null,
          "tests": {"include": ["a"], "exclude": ["b"]}, "packages": ["a"], "env": {"A": "b"},
          "worker": "a", "include_ignored": null, "count_calls": false, "warmup": "2s",
          "versions": {"next": {"patches": [], "ref": "v2", "each": null}}},
    "b": {"source": ".", "ref": null, "subdir": null, "patches": null, "include_ignored": ["."],
          "build_jdk": {"home": "jdk", "install": null, "build": null},
          "build_tool": null, "build_args": null,
          "build": "make", "command": null, "jmh": {"jar": "b.jar", "args": "-f 1"}, "tests": null,
          "packages": null, "env": null, "worker": null, "count_calls": null,
          "warmup": null, "versions": null}}})";

class MatrixSchema : public ::testing::Test {
 protected:
  void SetUp() override {
    REQUIRE_AVAILABLE(fs::exists("/usr/lib/python3/dist-packages/jsonschema"),
                      "python3-jsonschema");
  }

  // The validator is slow to start, so it gets all of a test's matrices at once.
  void TearDown() override {
    if (expected_.empty()) return;
    const TemporaryFolder folder;
    WriteFile(folder.path() / "matrices", matrices_);
    const Captured result =
        Capture({{"/usr/bin/python3", testing::SourcePath("tests/coordinator/matrix/validate.py"),
                  file_, folder.path() / "matrices"}},
                std::chrono::minutes(5));
    const std::vector<std::string_view> verdicts = Lines(result.output);
    ASSERT_EQ(verdicts.size(), expected_.size()) << result.errors;
    for (size_t i = 0; i < verdicts.size(); ++i) {
      EXPECT_EQ(verdicts[i] == "valid", expected_[i].first) << expected_[i].second;
    }
  }

  // The matrix with every key, changed at one place.
  Json With(const Pointer& place, const Json& value) const {
    Json changed = every_key;
    changed[place] = value;
    return changed;
  }

  void ExpectValidity(bool is_valid, const Pointer& place, const Json& value) {
    matrices_ += With(place, value).dump() + '\n';
    expected_.emplace_back(is_valid, place.to_string() + ": " + value.dump());
  }

  static std::string ParserError(const Json& matrix) {
    try {
      ParseMatrix(matrix.dump(), "m.yaml");
      return "";
    } catch (const InputError& error) {
      return error.what();
    }
  }

  // What the parser offers in place of a key or a choice that it does not know.
  static Words OfferedWords(const std::string& message) {
    constexpr std::string_view kLead = "; use one of ";
    const size_t lead = message.find(kLead);
    if (lead == std::string::npos) return {};
    Words words;
    for (const auto word : Split(std::string_view(message).substr(lead + kLead.size()), ',')) {
      words.emplace(Trim(word));
    }
    return words;
  }

  // Those at and below `place`.
  std::vector<Pointer> AllPlaces(const Pointer& place = Pointer()) const {
    std::vector<Pointer> places = {place};
    if (!every_key[place].is_structured()) return places;
    for (const auto& item : every_key[place].items()) {
      std::ranges::copy(AllPlaces(place / item.key()), std::back_inserter(places));
    }
    return places;
  }

  // Every key and every choice that the schema names anywhere.
  Words SchemaWords() const {
    Words words;
    const Json leaves = Json::parse(ReadFile(file_)).flatten();
    for (const auto& [path, value] : leaves.items()) {
      for (Pointer place(path); !place.empty(); place.pop_back()) {
        const Pointer parent = place.parent_pointer();
        if (parent.empty()) continue;
        if (parent.back() == "properties") words.insert(place.back());
        if (parent.back() == "enum" && value.is_string()) words.insert(value.get<std::string>());
      }
    }
    return words;
  }

  const Json every_key = Json::parse(kEveryKey);

 private:
  fs::path file_ = testing::SourcePath("coordinator/matrix/matrix.schema.json");
  std::string matrices_;
  std::vector<std::pair<bool, std::string>> expected_;
};

constexpr char kUnknown[] = "zzzzzzzzzzzz";

TEST_F(MatrixSchema, HasTheKeysOfTheParserAndNoOthers) {
  ASSERT_EQ(ParserError(every_key), "");
  ExpectValidity(true, Pointer(), every_key);
  Words candidates = SchemaWords();
  candidates.insert(kUnknown);
  for (const Pointer& place : AllPlaces()) {
    if (!every_key[place].is_object()) continue;
    const std::string message = ParserError(With(place / kUnknown, nullptr));
    // The other maps have names of the user's choice.
    if (message.find("unknown key") == std::string::npos) continue;
    Words written;
    for (const auto& item : every_key[place].items()) written.insert(item.key());
    EXPECT_EQ(written, OfferedWords(message)) << "kEveryKey at " << place.to_string();
    for (const std::string& key : candidates) {
      if (written.contains(key)) continue;
      ExpectValidity(false, place / key, nullptr);
    }
  }
}

TEST_F(MatrixSchema, HasTheChoicesOfTheParserAndNoOthers) {
  for (const Pointer& place : AllPlaces()) {
    const Words choices = OfferedWords(ParserError(With(place, kUnknown)));
    // These choose among the matrix's own names.
    if (choices.empty() || place.to_string().starts_with("/exclude") || place.back() == "worker") {
      continue;
    }
    Words candidates = SchemaWords();
    candidates.insert(choices.begin(), choices.end());
    for (const std::string& word : candidates) {
      ExpectValidity(choices.contains(word), place, word);
    }
  }
}

TEST_F(MatrixSchema, AgreesWithTheParserOnShapesAndRanges) {
  const Json probes = Json::parse(R"([null, true, "auto", "90s", [], ["cpu"], [[]], {}, {"a": {}},
      -1, 0, 1, 2.5, 100, 101, 2048, 2049, 10000, 10001, 1000001, 4294967295, 4294967296])");
  const auto is_of_shape = ::testing::ContainsRegex(
      "expected (text|keys|true|one of|named|a map|a whole number|a time of)|needs (named|a "
      "`source)");
  for (const Pointer& place : AllPlaces()) {
    // Whether it is a count or a name, the schema cannot tell.
    if (place.to_string() == "/slurm/nodes" || place.to_string() == "/slurm/time") continue;
    for (const Json& probe : probes) {
      const std::string message = ParserError(With(place, probe));
      if (!message.empty() && !::testing::Value(message, is_of_shape)) continue;
      ExpectValidity(message.empty(), place, probe);
    }
  }
}

}  // namespace
}  // namespace hotgrid
