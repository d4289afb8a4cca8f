#include "coordinator/package/secrets.h"

#include "coordinator/store/publishing.h"
#include "tests/support/environment.h"

namespace hotgrid::package {
namespace {

using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::Not;
using Cases = std::vector<std::pair<std::string, std::string>>;

TEST(Secrets, AUrlLosesItsCredentialsAndStillWorks) {
  for (const auto& [url, expected] :
       Cases{{"https://u:p@example.org/a.git", "https://example.org/a.git"},
             {"https://token@example.org:8443/a", "https://example.org:8443/a"},
             {"https://u:p@ss@example.org/a", "https://example.org/a"},
             {"https://u:p/s?s#@example.org/a", "https://example.org/a"},
             {"https://example.org/a?access=x", "https://example.org/a"},
             {"HTTPS://example.org/a?access=x", "HTTPS://example.org/a"},
             {"git://example.org/a#x", "git://example.org/a"},
             {"ssh://git@example.org/a?access=x", "ssh://git@example.org/a"},
             {"https://example.org/@a/b", "https://example.org/@a/b"},
             {"ssh://git@example.org:22/a", "ssh://git@example.org:22/a"},
             {"ssh://git:p@example.org/a", "ssh://example.org/a"},
             {"git@example.org:a/b.git", "git@example.org:a/b.git"}}) {
    EXPECT_EQ(PublicUrl(url), expected);
  }
}

TEST(Secrets, TextLosesWhatIsKnownOrLooksSecretAndNothingElse) {
  Secrets secrets({"MODE"});
  secrets.AddVariable("KEY", "abcdef");
  secrets.AddVariable("OTHER", "defghi");
  secrets.AddVariable("DEBUG", "1");
  secrets.AddVariable("MODE", "thorough");
  secrets.AddAddress("lab1.example.org:7411");
  secrets.AddAddress("[2001:db8::1]:7411");
  secrets.AddAddress("localhost:7411");
  secrets.AddFound(FindSecrets("https://someone:hunter22@example.org", Syntax::kShell), "source");
  for (const auto& [text, expected] : Cases{
           {"a abcdefghi b", "a [withheld] b"},
           {"ping lab1.example.org 2001:db8::1", "ping [withheld] [withheld]"},
           {"login someone hunter22", "login someone [withheld]"},
           {"-DapiKey=x --db-password='a b' c", "-DapiKey=[withheld] --db-password='[withheld]' c"},
           {"curl 'http://u:p@h/a?token=x&b=1'",
            "curl 'http://[withheld]@h/a?token=[withheld]&b=1'"},
           {"a\n-----BEGIN EC PRIVATE KEY-----\nx\n-----END EC PRIVATE KEY-----\nb",
            "a\n[withheld]\nb"}}) {
    EXPECT_EQ(secrets.Redact(text), expected);
  }
  const std::string harmless = "run 1 thorough localhost -Dtokens=5 -Dtoken=$TOKEN ssh://git@h/a";
  EXPECT_EQ(secrets.Redact(harmless), harmless);
}

TEST(Secrets, TheValueOfAWithheldOptionIsAlsoRemovedElsewhere) {
  Secrets secrets({});
  secrets.AddVariable("JAVA_TOOL_OPTIONS", "-XX:MaxRAM=4000000 -Ddb.pw=hunter22");
  EXPECT_EQ(secrets.Redact("run hunter22 4000000"), "run [withheld] 4000000");
}

// Puts `with` in place of each "§".
std::string Fill(std::string text, std::string_view with) {
  constexpr std::string_view kMark = "§";
  for (size_t at = 0; (at = text.find(kMark)) != std::string::npos;) {
    text.replace(at, kMark.size(), with);
  }
  return text;
}

TEST(Secrets, ACommandLosesThemInEveryCommonSpelling) {
  for (const char* command : {
           "java -DAWS_SECRET_ACCESS_KEY=§ -Ddb.pass=§ -Dsecret.key=§ -Dpw=§ -Ddbpwd=§ Main",
           "java -Djavax.net.ssl.keyStorePassword=§ -Dsonar.login=§ -DclientSecret2=§; ls",
           "run --password § --api-key '§' -storepass \"§\" --token=§ && ls",
           "run --password \\\n  § --next",
           "PGPASSWORD=§ GITHUB_PAT=§ psql; export AUTH='§'",
           "run \"--password=\"§ x",
           "sh -c \"run -Dtoken=§ x\" '-Dpassword=§'",
           "mvn -DargLine=-Dtoken=§ test",
           "curl -H 'Authorization: §' -H X-Api-Key:§ -H \"Cookie: §\" h",
           "curl -u me:§ h; curl --user 'me:§' h",
           "curl -d '{\"user\": \"me\", \"password\": \"§\"}' h",
           "curl -d \"{\\\"secret\\\":\\\"§\\\"}\" h",
           "run 'jdbc:sqlserver://h;user=me;password=§;encrypt=true' 'https://h/a?sv=1&sig=§&x=1'",
           "run jdbc:oracle:thin:me/§@h:1521 me:§@db.example.org/a",
           "mysql -u me -p§ db; sshpass -p § ssh -p 2222 h; docker login -u me -p § h",
           "redis-cli -h h -a § ping; unzip -P § a.zip",
           "echo § | docker login --password-stdin h",
           "aws configure set aws_secret_access_key §; git config --global github.token § ",
           "echo machine h login me password § >.netrc",
           "cat >a.yaml <<END\npassword: §\ntoken = §\n<password>§</password>\nEND",
           "NEXUSPASS=§ TOKENVALUE=§ run -Ddbpw=§ -Dgpgkey=§ -Dsecretid=§ -Dapi.tokens=§ x",
           "curl -sSu me:§ h; curl -f -u :§ h; curl -u 12345:§ h",
           "sqlplus scott/§@db; openssl enc -k § -d; htpasswd -b file me § ",
           "run ${TOKEN:-§}",
       }) {
    for (const char* secret : {"hunter22", "a/B+c9=="}) {
      if (secret[1] == '/' && std::string_view(command).find("me:§@") != std::string::npos)
        continue;
      std::string expected = Fill(command, kWithheld);
      // The brace may be a part of the secret.
      if (expected.starts_with("run ${")) expected.pop_back();
      EXPECT_EQ(Secrets({}).Redact(Fill(command, secret)), expected);
    }
  }
}

TEST(Secrets, ValuesWithSpacesAndPunctuationGoWhole) {
  for (const char* command :
       {"run -Dpassword=S3&C;R3T x", "run -Dpassword=S3\\ CR3T x", "run '-Dpassword=S3 CR3T' x",
        "run --password -S3CR3T", "run 'User=me;Password=S3 CR3T;'", "run --password 'S3\"C R3T'",
        "curl -H 'Authorization: Bearer S3CR3T'", "curl -H Authorization:\\ Basic S3CR3TS3CR3T",
        "run 'https://me:S3 C/R@3T@h/a' x"}) {
    EXPECT_THAT(Secrets({}).Redact(command), Not(ContainsRegex("S3|3T"))) << command;
  }
}

TEST(Secrets, ADollarInSingleQuotesIsPartOfThePassword) {
  EXPECT_EQ(Secrets({}).Redact("run -Dpassword='$ecret'"), "run -Dpassword='[withheld]'");
}

TEST(Secrets, AUsersNameInAPathIsWithheld) {
  EXPECT_EQ(
      WithholdUserNames("/home/ada/run -cp a:/home/ada/b.jar -I/home/a.b http://h/home/page"),
      "/home/[withheld]/run -cp a:/home/[withheld]/b.jar -I/home/[withheld] http://h/home/page");
  EXPECT_EQ(PublicUrl("ssh://git@h/home/ada/shop.git"), "ssh://git@h/home/[withheld]/shop.git");
  EXPECT_EQ(PublicUrl("file:///home/ada/shop.git"), "file:///home/[withheld]/shop.git");
}

TEST(Secrets, TokensAreKnownByTheirForm) {
  for (const std::string& token :
       {"ghp_" + std::string(36, 'a'), "glpat-" + std::string(20, 'a'),
        "AKIA" + std::string(16, 'A'), "xoxb-" + std::string(24, '1'),
        std::string("eyJaaaaaaaaa.eyJbbbbbbbbb.cccc"), std::string("x7Kp2Qm9Zr4Tw8Lb3Nc6Vd")}) {
    EXPECT_EQ(Secrets({}).Redact("run " + token + " x"), "run [withheld] x");
  }
}

TEST(Secrets, OrdinaryCommandsStayWhole) {
  for (
      const char* command : {
          "run -Dbypass=cache2 -Dauth.type=basic -Dnext=something --password --batch",
          "mkdir -p out && javac -d out src/TokenBench.java && java -cp lib/auth:out TokenBench in",
          "mvn -q -pl :auth exec:java@run -Dtest=PasswordEncoderTest -Dmaven.test.skip=true",
          "./gradlew :auth:test -Pkey.size=2048 -Dauth=false -Dmax.token=100 --token-file t.txt",
          "run --password \"$PASSWORD\" -Dtoken=${TOKEN} --key $(cat k) -u $USER:$PASS --auth -v",
          "java -Djavax.net.ssl.keyStore=a.jks -Dkeyboard=us -Dbypass=cache -Dmonkey=patch",
          "docker run -u 1000:1000 -p 80:80 a@sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b",
          "curl http://localhost:8080/a -o AbstractBase64InputStream2Test.java; echo a@example.org",
      }) {
    EXPECT_EQ(Secrets({}).Redact(command), command);
  }
}

TEST(Secrets, AnArgumentMayBeTheValueOfTheOneBefore) {
  EXPECT_THAT(
      Secrets({}).RedactArguments({"--password", "a b", "-Dtoken=a b;c", "-p", "pw=x", "-f", "x"}),
      ElementsAre("--password", kWithheld, "-Dtoken=[withheld]", "-p", "pw=[withheld]", "-f", "x"));
}

TEST(Secrets, APatchKeepsItsLinesAndItsCode) {
  const std::string patch = R"(+++ b/A.java
+int token=0; String key = "name"; char pass = 'a'; Token token = next; if (secret == other) f();
+throw new Error("Unexpected token: " + token); case TOKEN: return "a token: here";
+String password = "§", url = "jdbc:h2:a;password=§"; // api key: §
+System.setProperty("db.password", "§"); pool.setPassword("§"); getConnection(url, "me", "§");
+++ b/A.kt
+val apiKey: String = "§"
+++ b/a.properties
-db.password=§
 db.pass = §
+  client-secret: §
+++ b/pom.xml
+<password>§</password> <property name="token" value="§"/>
)";
  EXPECT_EQ(Secrets({}).RedactPatch(Fill(patch, "hunter(22;x")), Fill(patch, kWithheld));
  EXPECT_EQ(
      Secrets({}).RedactPatch("+-----BEGIN PRIVATE KEY-----\n+x\n -----END PRIVATE KEY-----\n"),
      "+[withheld]\n+[withheld]\n [withheld]\n");
  const std::string binary = "GIT binary patch\nliteral 9\nz;pw=Ab0;\n";
  EXPECT_EQ(Secrets({}).RedactPatch(binary), binary);
}

TEST(Secrets, ARemarkKeepsOnlyOurOwnWords) {
  Secrets secrets({});
  secrets.AddPrivateName("lab");
  for (const auto& [remark, expected] :
       Cases{{"the build failed: what it printed", "the build failed: [withheld]"},
             {"mvnw does not work (why), so", "mvnw does not work [withheld]"},
             {"there is no file /home/me/a", "there is no file [withheld]"},
             {"/home/me/jdk is not a JDK", "[withheld]"},
             {"line 1 is \"anything\"", "line 1 is [withheld]"},
             {"it now has -Dx=y", "it now has [withheld]"},
             {"lab: the label of lab is gone", "the label of [withheld] is gone"},
             {"perf_event_paranoid=1 allows it", "perf_event_paranoid=1 allows it"}}) {
    EXPECT_EQ(secrets.PublicRemark(remark), expected);
    EXPECT_EQ(secrets.PublicRemark(expected), expected);
  }
}

TEST(Secrets, OfAJvmsCommandOnlySwitchesAndNumbersStay) {
  EXPECT_EQ(PublicCommands("/opt/a/bin/java -Xmx2g -Dpin=1234 '-Da=it'\\''s -ea\nx' -XX:+UseG1GC "
                           "-XX:MaxRAM=4g -XX:Log=a -cp /a Main\n"
                           "JAVA_TOOL_OPTIONS='-ea -Da=b' sh -c 'java -ea'"),
            "java -Xmx2g [withheld] -XX:+UseG1GC -XX:MaxRAM=4g [withheld] -cp [withheld]\n"
            "JAVA_TOOL_OPTIONS='-ea [withheld]' [withheld]");
}

}  // namespace
}  // namespace hotgrid::package
