#include "coordinator/package/file_checks.h"

#include "common/process.h"
#include "tests/support/environment.h"

namespace hotgrid::package {
namespace {

class PackedFiles : public ::testing::Test {
 protected:
  PackedFiles() {
    secrets_.AddVariable("API_KEY", "abcdef");
    secrets_.AddVariable("MODE", "thorough");
  }

  void Write(const std::string& name, const std::string& text) const {
    WriteFile(folder_.path() / "sources/p" / name, text);
  }
  void RunInSource(const std::string& command) const {
    const Command shell{.args = {"sh", "-c", command}, .folder = folder_.path() / "sources/p"};
    ASSERT_TRUE(Capture(shell, std::chrono::minutes(1)).exit.ok());
  }
  void Check(const std::vector<std::string>& kept = {}) const {
    RequireNoSecretsInFiles(folder_.path(), secrets_, kept);
  }

 private:
  TemporaryFolder folder_;
  Secrets secrets_{{}};
};

TEST_F(PackedFiles, WithASecretAreNamedWithoutItUntilTheyAreKept) {
  Write("across-two-pieces", std::string((1 << 20) - 3, ' ') + "abcdef");
  Write("test/a.pem", "-----BEGIN PRIVATE KEY-----\n" + std::string(64, 'A'));
  Write(".env", "A=1\nDB_PASSWORD=hunter22\n");
  const std::string error = testing::ErrorOf([&] { Check(); });
  for (const char* part : {"sources/p/across-two-pieces holds the value of API_KEY",
                           "test/a.pem holds a private key", "sources/p/.env:2", "--keep-file"}) {
    EXPECT_THAT(error, ::testing::HasSubstr(part));
  }
  EXPECT_THAT(error, ::testing::Not(::testing::ContainsRegex("abcdef|hunter22")));

  EXPECT_NO_THROW(Check({"sources/p/test", "*/.env", "sources/p/across-*"}));
  EXPECT_THAT(testing::ErrorOf([&] { Check({"a.pem"}); }),
              ::testing::HasSubstr("matches \"a.pem\""));
}

TEST_F(PackedFiles, OfCredentialsAreRefusedAndTheirExamplesAreNot) {
  Write(".env.example", "PASSWORD=hunter22");
  EXPECT_NO_THROW(Check());
  for (const auto& [name, text] : {std::pair(".env.staging", "PASSWORD=hunter22"),
                                   {"prod.env", "PASSWORD=hunter22"},
                                   {"gradle.properties", "nexusPassword=hunter22"},
                                   {"settings.xml", "<password>hunter22</password>"},
                                   {".pgpass", "h:5432:db:me:hunter22"}}) {
    Write(name, text);
    EXPECT_THAT(testing::ErrorOf([&] { Check(); }), ::testing::HasSubstr(name));
  }
}

TEST_F(PackedFiles, OfCredentialsAreSearchedHoweverTheyAreSaved) {
  std::string utf16 = "\xFF\xFE";
  for (const char c : std::string("A=1\r\nPASSWORD=hunter22\r\n")) utf16 += {c, '\0'};
  for (const std::string& text :
       {utf16, "#" + std::string(70'000, '-') + "\nPASSWORD=hunter22\n"}) {
    Write(".env", text);
    EXPECT_THAT(testing::ErrorOf([&] { Check(); }), ::testing::HasSubstr(".env:2"));
  }
}

TEST_F(PackedFiles, AreSearchedWithinArchives) {
  const std::string padding(1000, '\n');
  Write("notes", padding + "abcdef" + padding);
  Write(".env", "PASSWORD=hunter22\n" + padding);
  RunInSource("gzip notes && jar cf app.jar .env && tar czf all.tgz app.jar && rm .env app.jar");
  const std::string error = testing::ErrorOf([&] { Check(); });
  EXPECT_THAT(error, ::testing::HasSubstr("sources/p/notes.gz!/notes holds the value of API_KEY"));
  EXPECT_THAT(error, ::testing::HasSubstr("sources/p/all.tgz!/app.jar!/.env:1 holds a secret"));

  Write("damaged.gz", "\x1f\x8b\x08" + std::string(30, '\0'));
  Write("empty", "");
  EXPECT_NO_THROW(Check({"*/notes.gz", "sources/p/all.tgz!/app.jar!/.env"}));
}

TEST_F(PackedFiles, ThatOnlySpeakOfSecretsPass) {
  Write("Pem.java", "String start = \"-----BEGIN PRIVATE KEY-----\", password = \"test\";");
  Write("README", "abcde f is thorough");
  EXPECT_NO_THROW(Check());
}

}  // namespace
}  // namespace hotgrid::package
