#include "common/profile/java_sources.h"

#include "tests/support/environment.h"

namespace hotgrid {
namespace {

TEST(JavaSources, TellADeclarationFromACall) {
  const TemporaryFolder folder;
  WriteFile(folder.path() / "src/a/Colour.java", R"(enum Colour {
    RED;
    static Colour first() { return values()[0]; }
    java.util.List<String>names () { Runnable r = () -> getName(); return a.unnamed(); }
    int[]
        sizes() { }
  })");
  const JavaSources sources(folder.path());
  for (const char* name : {"first", "names", "sizes"})
    EXPECT_TRUE(sources.Declare({"a.Colour", name})) << name;
  for (const char* name : {"values", "getName", "named", "unnamed"}) {
    EXPECT_FALSE(sources.Declare({"a.Colour", name})) << name;
  }
  EXPECT_FALSE(sources.Declare({"b.Colour", "first"}));
}

}  // namespace
}  // namespace hotgrid
