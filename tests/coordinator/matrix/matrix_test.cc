#include "coordinator/matrix/matrix.h"

#include "common/digest.h"
#include "coordinator/matrix/starter.h"
#include "tests/support/environment.h"
#include "tests/support/message_text.h"

namespace hotgrid {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

// A matrix with further settings for its project, and further keys.
Matrix Parse(const std::string& project = "", const std::string& keys = "") {
  return ParseMatrix(
      fmt::format("{}\nprojects:\n  shop: {{source: 'https://example.org/shop.git', {}}}\n", keys,
                  project),
      "m.yaml");
}

std::string ParseError(const std::string& project, const std::string& keys = "") {
  return testing::ErrorOf([&] { Parse(project, keys); });
}

std::vector<std::string> CellNames(const Matrix& matrix) {
  std::vector<std::string> names;
  for (const Cell& cell : matrix.cells) names.push_back(cell.name);
  return names;
}

std::string FingerprintOf(const Matrix& matrix) {
  const proto::Recipe recipe =
      RecipeOf(matrix, matrix.cells[0], matrix.projects[0].recipe.source());
  return DigestOf(recipe.SerializeAsString());
}

TEST(Matrix, TheShortestOneGetsTheDefaults) {
  const Matrix matrix = Parse();
  EXPECT_EQ(matrix.name, "m");
  EXPECT_THAT(CellNames(matrix), ElementsAre("shop/async/default/cpu"));
  EXPECT_EQ(matrix.repeats, 5U);
  EXPECT_EQ(matrix.retries, 2U);
  EXPECT_EQ(matrix.timeouts.repeat_ms(), 12 * 3'600'000U);
  EXPECT_EQ(testing::FieldsOf(RecipeOf(matrix, matrix.cells[0], {}).profiler()),
            R"(type: "async" metric: "cpu" depth: 1024 interval_us: 200 adapts: true)");
  EXPECT_EQ(AttributionOf(matrix, matrix.cells[0]), Attribution{.sees_mocks = true});
  EXPECT_THAT(CellNames(Parse("", "preset: gin")), ElementsAre("shop/jfr/default/cpu"));
}

TEST(Matrix, ExpandsInOrderWithoutWhatIsExcluded) {
  const Matrix matrix = Parse("", R"(
profilers: {hprof: , coarse: {type: jfr, interval: 10ms, depth: 64, attribute: leaf}}
jdks: [1.8, 17]
metrics: [CPU, memory]
exclude: [{profiler: hprof, jdk: 17}, {jdk: [8], metric: memory}])");
  EXPECT_THAT(CellNames(matrix), ElementsAre("shop/hprof/8/cpu", "shop/coarse/8/cpu",
                                             "shop/coarse/17/cpu", "shop/coarse/17/memory"));
  const proto::Recipe recipe = RecipeOf(matrix, matrix.cells[2], {});
  EXPECT_EQ(testing::FieldsOf(recipe.profiler()),
            R"(type: "jfr" metric: "cpu" interval_ms: 10 depth: 64)");
  EXPECT_EQ(recipe.jdk().major(), 17U);
  EXPECT_EQ(AttributionOf(matrix, matrix.cells[2]).credit, Credit::kLeaf);
}

TEST(Matrix, ReadsValuesAsPeopleWriteThem) {
  const Matrix matrix = Parse("ref: 1.10, subdir: ./core/, packages: shop.*, build_jdk: 8",
                              "jdks: {8: {home: ~/jdk8}}\ntimeouts: {build: 1h30m, test: 90s}");
  const Project& project = matrix.projects[0];
  EXPECT_EQ(project.ref, "1.10");
  EXPECT_EQ(project.recipe.source().subdir(), "core");
  EXPECT_THAT(project.packages, ElementsAre("shop"));
  EXPECT_EQ(project.recipe.build().jdk().home(), EnvironmentValue("HOME") + "/jdk8");
  EXPECT_EQ(matrix.timeouts.build_ms(), 5'400'000U);
  EXPECT_EQ(matrix.timeouts.test_ms(), 90'000U);
}

TEST(Matrix, OtherSpellingsGiveTheSameCellsAndFingerprint) {
  const Matrix clean = ParseMatrix(
      "projects: {größe: {source: 'x:a', ref: '1.10', command: \"make\\njava A\\n\"}}\n"
      "jdks: [8]\nprofilers: [jfr]\n",
      "m.yaml");
  const Matrix typed = ParseMatrix(
      "\uFEFFprojects:\r\n  größe:\r\n    source:\tx:a\t# ours\r\n    ref: 1.10\r\n\t\r\n"
      "    command: |\r\n      make\r\n      java A\r\njdks: 1.8\r\nprofilers: JFR\r\n",
      "m.yaml");
  EXPECT_THAT(CellNames(typed), ElementsAre("größe/jfr/8/cpu"));
  EXPECT_EQ(typed.projects[0].source, "x:a");
  EXPECT_EQ(typed.projects[0].ref, "1.10");
  EXPECT_EQ(FingerprintOf(typed), FingerprintOf(clean));
  EXPECT_THAT(CellNames(Parse("", "jdks: 17")), ElementsAre("shop/async/17/cpu"));
}

TEST(Matrix, TheGinPresetSetsTheStudysMethod) {
  const Matrix matrix = Parse("", "preset: gin\nprofilers: [hprof, jfr]");
  const proto::Recipe hprof = RecipeOf(matrix, matrix.cells[0], {});
  EXPECT_EQ(testing::FieldsOf(hprof.profiler()),
            R"(type: "hprof" metric: "cpu" interval_ms: 10 depth: 1 as_gin: true)");
  EXPECT_EQ(testing::FieldsOf(hprof.project().workload()),
            "isolation: ISOLATION_METHOD skip_parameterised: true");
  EXPECT_EQ(RecipeOf(matrix, matrix.cells[1], {}).profiler().depth(), 64U);
  EXPECT_TRUE(AttributionOf(matrix, matrix.cells[0]).gin_filters);
}

TEST(Matrix, AMisspeltWordGetsASuggestion) {
  EXPECT_EQ(ParseError("", "profiler: [jfr]"),
            R"(m.yaml:1:1: unknown key "profiler"; did you mean "profilers"?)");
  EXPECT_EQ(ParseError("", "metrics: [memroy]"),
            R"(m.yaml:1:11: unknown metric "memroy"; did you mean "memory"?)");
  EXPECT_THAT(ParseError("", "exclude: [{project: shp}]"), HasSubstr(R"(did you mean "shop"?)"));
  EXPECT_THAT(ParseError("patchs: []"), StartsWith("m.yaml:3:50: unknown key \"patchs\""));
}

TEST(Matrix, JvmsAreAnAxisWhoseDefaultAddsNothingToAName) {
  const Matrix matrix = Parse("", R"(
jdks: [8, 17]
jvms: {default: , small: -Xmx64m -Xss1m, z: [-XX:+UseZGC]}
exclude: {jvm: z, jdk: 8})");
  EXPECT_THAT(CellNames(matrix),
              ElementsAre("shop/async/8/cpu", "shop/async/8/cpu/small", "shop/async/17/cpu",
                          "shop/async/17/cpu/small", "shop/async/17/cpu/z"));
  EXPECT_THAT(RecipeOf(matrix, matrix.cells[1], {}).jvm_options(),
              ElementsAre("-Xmx64m", "-Xss1m"));
  EXPECT_EQ(FingerprintOf(Parse("", "jvms: {}")), FingerprintOf(Parse()));
  EXPECT_NE(FingerprintOf(Parse("", "jvms: {default: [-Xint]}")), FingerprintOf(Parse()));

  EXPECT_THAT(ParseError("", "jvms: [-Xint]"), StartsWith("m.yaml:1:7: expected named lists"));
  EXPECT_THAT(ParseError("", "jvms: {a: }"), HasSubstr("\"a\" has no options"));
  EXPECT_THAT(ParseError("", "jvms: {a: [Xint]}"),
              StartsWith("m.yaml:1:12: a JVM option starts with"));
  EXPECT_THAT(ParseError("", "jvms: {a: [-Xint -Xss1m]}"), HasSubstr("has no space"));
}

TEST(Matrix, JmhIsAWorkloadWhoseForksAndResultsHotgridControls) {
  const proto::Workload workload =
      Parse("build: make, jmh: {jar: b.jar, args: -f 2 Sort}").projects[0].recipe.workload();
  EXPECT_EQ(workload.jmh().jar(), "b.jar");
  EXPECT_THAT(workload.jmh().args(), ElementsAre("-f", "2", "Sort"));

  EXPECT_THAT(ParseError("jmh: {args: Sort}"), HasSubstr("name the `jar`"));
  EXPECT_THAT(ParseError("jmh: {jar: b.jar, args: [-f, 0]}"), HasSubstr("JMH must fork"));
  EXPECT_THAT(ParseError("jmh: {jar: b.jar, args: -rf csv}"), HasSubstr("hotgrid sets JMH's -rf"));
  EXPECT_THAT(ParseError("jmh: {jar: b.jar, args: -p 'a=b c'}"),
              HasSubstr("no shell reads these quotes"));
  EXPECT_THAT(ParseError("jmh: {jar: b.jar}, command: 'true'"), HasSubstr("no effect beside"));
  EXPECT_THAT(ParseError("jmh: {jar: b.jar}", "isolation: class"), HasSubstr("is for tests"));
}

TEST(Matrix, AProfilerTakesOnlyTheSettingsThatApplyToIt) {
  const auto settings = [](const std::string& keys) {
    const Matrix matrix = Parse("", keys);
    return testing::FieldsOf(ProfilerSettingsOf(matrix, matrix.cells[0]));
  };
  EXPECT_EQ(settings("profilers: {async: {library: /a.so, interval: 5ms}}\nmetrics: wall"),
            R"(type: "async" metric: "wall" interval_ms: 5 depth: 1024 library: "/a.so")");
  EXPECT_EQ(settings("profilers: perf\npreset: gin"),
            R"(type: "perf" metric: "cpu" interval_ms: 10 depth: 127)");
  EXPECT_EQ(settings("profilers: none"), R"(type: "none" metric: "cpu")");

  EXPECT_THAT(ParseError("", "profilers: {jfr: {library: a.so}}"),
              HasSubstr("`library` has no effect on jfr"));
  EXPECT_THAT(ParseError("", "profilers: {none: {depth: 3}}"),
              HasSubstr("`depth` has no effect on none"));
  EXPECT_THAT(ParseError("", "profilers: {jfr: {interval: 5ms}}\nmetrics: [lock, wall]"),
              HasSubstr("an interval is for"));
}

TEST(Matrix, AnIntervalMayBeMicrosecondsWhereTheProfilerKeepsThem) {
  for (const char* interval : {"250us", "250 µs", "0.25ms"}) {
    const Matrix matrix =
        Parse("", fmt::format("profilers: {{async: {{interval: {}}}}}", interval));
    EXPECT_EQ(testing::FieldsOf(ProfilerSettingsOf(matrix, matrix.cells[0])),
              R"(type: "async" metric: "cpu" depth: 1024 interval_us: 250)");
  }
  EXPECT_THAT(ParseError("", "profilers: {jfr: {interval: 250us}}"),
              HasSubstr("jfr samples cpu only at whole milliseconds"));
  EXPECT_THAT(ParseError("", "profilers: {async: {interval: 1.5ms}}\nmetrics: [cpu, wall]"),
              HasSubstr("async samples wall only at whole"));
  EXPECT_THAT(ParseError("", "profilers: {async: {interval: 1us}}"), HasSubstr("from 50us to 1m"));
}

TEST(Matrix, CellsThatMeasureAsInTheFirstReleaseKeepItsSettings) {
  const auto settings = [](const std::string& keys) {
    const Matrix matrix = Parse("", keys);
    return testing::FieldsOf(ProfilerSettingsOf(matrix, matrix.cells[0]));
  };
  EXPECT_EQ(settings("profilers: jfr"), R"(type: "jfr" metric: "cpu" interval_ms: 1 depth: 1024)");
  EXPECT_EQ(settings("profilers: hprof\nmetrics: memory"),
            R"(type: "hprof" metric: "memory" depth: 1024)");
  EXPECT_EQ(settings("profilers: {async: {interval: 1ms}}"),
            R"(type: "async" metric: "cpu" interval_ms: 1 depth: 1024)");
  EXPECT_EQ(settings("jdks: 8\nmetrics: memory"), R"(type: "async" metric: "memory" depth: 1024)");
  EXPECT_EQ(settings("jdks: 17\nmetrics: memory"),
            R"(type: "async" metric: "memory" depth: 1024 revision: 1)");
}

constexpr char kLab[] = "certs: c\nworkers: {a: {address: a.example.org}, b: {address: '[::1]:8'}}";

TEST(Matrix, ReadsAFleet) {
  const Matrix matrix =
      Parse("worker: b", kLab + std::string("\nreboot: true\nplacement: cell\n"
                                            "order: shuffled\nseed: 7\ntimeouts: {reboot: 90s}"));
  EXPECT_EQ(matrix.fleet.workers.at(0).Address(), "a.example.org:7411");
  EXPECT_EQ(matrix.fleet.workers.at(1).Address(), "[::1]:8");
  EXPECT_EQ(matrix.projects.front().worker, "b");
  EXPECT_TRUE(matrix.fleet.by_cell);
  EXPECT_EQ(matrix.fleet.seed, 7U);
  EXPECT_EQ(matrix.away_timeout, std::chrono::seconds(90));
  EXPECT_TRUE(RecipeOf(matrix, matrix.cells.front(), {}).reboot());
}

TEST(Matrix, WhereAndWhenJobsRunIsNoPartOfTheRecipe) {
  const auto recipe = [](const Matrix& m) {
    return RecipeOf(m, m.cells.front(), {}).SerializeAsString();
  };
  EXPECT_EQ(recipe(Parse("worker: a", kLab + std::string("\norder: shuffled\nslurm: {}"))),
            recipe(Parse()));
}

TEST(Matrix, TheFleetsDefaultsCanBeSpeltOut) {
  EXPECT_FALSE(Parse("worker: null",
                     "reboot: false\norder: listed\nseed: 1\nplacement: project\n"
                     "workers: {}\ncerts: null\nslurm: null")
                   .fleet.IsDetached());
}

TEST(Matrix, AFleetThatCannotWorkIsRefused) {
  EXPECT_THAT(ParseError("", "reboot: true"),
              StartsWith("m.yaml:1:9: the embedded worker never reboots"));
  EXPECT_THAT(ParseError("", "workers: {a: {address: a}}"), HasSubstr("need `certs`"));
  EXPECT_THAT(ParseError("", "certs: c"), HasSubstr("no effect"));
  EXPECT_THAT(ParseError("", "seed: 2"), HasSubstr("no effect"));
  EXPECT_THAT(ParseError("worker: c", kLab), HasSubstr("unknown worker"));
  EXPECT_THAT(ParseError("", "workers: {a: {address: h}, b: {address: 'h:7411'}}"),
              HasSubstr("a has this address"));
  for (const std::string address :
       {"h:0", "h:65536", "h:x", ":1", "[::1", "::1", "unix:/s", "h:1:2"}) {
    EXPECT_THAT(ParseError("", "workers: {a: {address: '" + address + "'}}"),
                HasSubstr("expected HOST:PORT"))
        << address;
  }
}

TEST(Matrix, ReadsSlurmsSettings) {
  const auto slurm = [](const std::string& keys) {
    return *Parse("", "slurm: {" + keys + "}").fleet.slurm;
  };
  for (const auto& [time, minutes] : std::map<std::string, uint32_t>{{"90s", 2},
                                                                     {"12h", 720},
                                                                     {"30", 30},
                                                                     {"1:30", 2},
                                                                     {"2:00:00", 120},
                                                                     {"1-2", 1560},
                                                                     {"1-0:30", 1470}}) {
    EXPECT_EQ(slurm("time: '" + time + "'").minutes(), minutes) << time;
  }
  EXPECT_EQ(slurm("nodes: 3").max_allocations(), 3U);
  EXPECT_EQ(slurm("nodes: [n1, 'n[3-4]']").nodes(), "n1,n[3-4]");
  EXPECT_THAT(ParseError("", "slurm: {time: '1:2:3:4'}"), HasSubstr("expected a time"));
  EXPECT_THAT(ParseError("", "slurm: {args: [-N2]}"), HasSubstr("decides -N itself"));
}

TEST(Matrix, KeysThatWouldHaveNoEffectAreRefused) {
  EXPECT_THAT(ParseError("command: x, tests: {include: a}"),
              HasSubstr("no effect beside `command`"));
  EXPECT_THAT(ParseError("command: x, build: y, build_args: [z]"),
              HasSubstr("no effect beside `build`"));
  EXPECT_THAT(ParseError("build: y"), HasSubstr("needs a `command`"));
  EXPECT_THAT(ParseError("command: x", "isolation: class"), HasSubstr("is for tests"));
  EXPECT_THAT(ParseError("command: x", "timeouts: {test: 1m}"), HasSubstr("is for tests"));
  EXPECT_THAT(ParseError("", "metrics: memory\nprofilers: {jfr: {interval: 5ms}}"),
              HasSubstr("measures neither"));
}

TEST(Matrix, BadValuesAreRefusedAtTheirPlace) {
  EXPECT_THAT(ParseError("", "repeats:"), StartsWith("m.yaml:1:1: \"repeats\" has no value"));
  for (const char* value : {"0", "-1", "2.5", "five", "[5]", "99999999999"}) {
    EXPECT_THAT(ParseError("", fmt::format("repeats: {}", value)),
                StartsWith("m.yaml:1:10: expected a whole number"));
  }
  EXPECT_THAT(ParseError("", "timeouts: {build: 60}"), HasSubstr("with its unit"));
  EXPECT_THAT(ParseError("", "profilers: {jfr: {interval: 500us}}"),
              HasSubstr("whole milliseconds"));
  EXPECT_THAT(ParseError("", "jdks: [8, 1.8]"), HasSubstr("listed twice"));
  EXPECT_THAT(ParseError("", "jdks: {17: {install: 21.0.1}}"),
              HasSubstr("not a version of JDK 17"));
  EXPECT_THAT(ParseError("", "jdks: [temurin]"), HasSubstr("say where it is"));
  EXPECT_THAT(ParseError("", "jdks: 17, 21"), HasSubstr("as in [17, 21]"));
  EXPECT_THAT(ParseError("", "metrics: cpu, memory"), HasSubstr("as in [cpu, memory]"));
  EXPECT_THAT(ParseError("", "name: ../x"), HasSubstr("a name has"));
  EXPECT_THAT(ParseError("", "exclude: {project: shop}"), HasSubstr("excludes every cell"));
  EXPECT_THAT(ParseError("", "repeats: 500001\njdks: [8, 17]"), HasSubstr("1,000,000 repeats"));
  EXPECT_THAT(ParseError("subdir: a/../.."), HasSubstr("inside the source"));
  EXPECT_THAT(ParseError("patches: [missing.diff]"), HasSubstr("there is no file"));
  EXPECT_THAT(testing::ErrorOf([] { ParseMatrix("", "m.yaml"); }), StartsWith("m.yaml:1:1: "));
  EXPECT_THAT(testing::ErrorOf([] { ParseMatrix("projects: {a: {source: nowhere}}", "m.yaml"); }),
              StartsWith("m.yaml:1:24: there is no folder"));
}

// If this changes, every stored cell starts anew.
TEST(Fingerprint, IsTheSameInEveryVersion) {
  EXPECT_EQ(FingerprintOf(Parse("env: {TZ: UTC}, build_args: [-q]", "jdks: 17\nprofilers: jfr")),
            "1870e78c81872648082b8ac27229f53c5b9a0b9d26dce81bf8283c88c81f286c");
}

TEST(Fingerprint, CoversWhatChangesAMeasurement) {
  const std::string plain = FingerprintOf(Parse());
  for (const char* project : {"subdir: a", "build_jdk: 8", "build_tool: system", "build_args: [-q]",
                              "command: x", "tests: {exclude: a}", "env: {A: b}"}) {
    EXPECT_NE(FingerprintOf(Parse(project)), plain) << project;
  }
  for (const char* keys : {"jdks: {default: {home: /opt/jdk}}", "profilers: {jfr: {interval: 2ms}}",
                           "profilers: {jfr: {depth: 9}}", "isolation: class", "forks: 2",
                           "forks: auto", "launcher: build-tool", "preset: gin"}) {
    EXPECT_NE(FingerprintOf(Parse("", keys)), plain) << keys;
  }
}

TEST(Fingerprint, LeavesOutWhatDoesNot) {
  EXPECT_EQ(FingerprintOf(Parse("packages: [shop], subdir: ., build: null, env: {B: 2, A: 1}",
                                "name: x\nrepeats: 9\nbatch: 2\nretries: 0\ntimeouts: {test: 1s}\n"
                                "keep_recordings: true\nprofilers: {async: {attribute: leaf}}")),
            FingerprintOf(Parse("env: {A: 1, B: 2}")));
}

TEST(Matrix, TheExamplesAreValid) {
  EXPECT_EQ(LoadMatrix(testing::SourcePath("configs/demo.yaml")).cells.size(), 2U);
  const Matrix study = LoadMatrix(testing::SourcePath("configs/study.yaml"));
  EXPECT_EQ(study.cells.size(), 8U);
  EXPECT_EQ(study.repeats, 20U);
}

TEST(InitSettings, AwkwardTextSurvivesTheRoundTrip) {
  InitSettings starter{"a: b", "https://example.org/#\"x\\", "1.10", "null"};
  starter.build_args = {"-Dlist=a,b", "[x]", "#y"};
  starter.build_tool = proto::Build::TOOL_WRAPPER;
  starter.build_jdk.set_major(21);
  starter.build_jdk.set_install("21");
  for (const bool newer : {false, true}) {
    starter.is_default_jdk = !newer;
    if (newer) starter.jdk = starter.build_jdk;
    const Matrix matrix = ParseMatrix(StarterMatrix(starter), "m.yaml");
    const proto::Build& build = matrix.projects[0].recipe.build();
    EXPECT_THAT(build.args(), ::testing::ElementsAreArray(starter.build_args));
    EXPECT_EQ(build.tool(), proto::Build::TOOL_WRAPPER);
    EXPECT_EQ(matrix.cells[0].name.Text(), newer ? "a: b/async/21/cpu" : "a: b/async/default/cpu");
    EXPECT_EQ(matrix.projects[0].source, starter.source);
    EXPECT_EQ(matrix.projects[0].ref, "1.10");
    EXPECT_EQ(matrix.projects[0].recipe.source().subdir(), "null");
    EXPECT_EQ(matrix.projects[0].recipe.build().jdk().install(), "21");
  }
}

TEST(InitSettings, NamesAProjectAfterItsSource) {
  EXPECT_EQ(ProjectNameOf("git@example.org:shop.git"), "shop");
  EXPECT_EQ(ProjectNameOf("/home/a/.my shop/"), "my-shop");
}

}  // namespace
}  // namespace hotgrid
