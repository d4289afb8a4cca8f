#include <gmock/gmock.h>

#include <sstream>

#include "common/text.h"
#include "coordinator/output/tables/aligned.h"
#include "coordinator/output/tables/table.h"
#include "coordinator/output/tables/units.h"

namespace hotgrid {
namespace {

using ::testing::HasSubstr;

std::string Aligned(const Table& table, std::optional<size_t> width) {
  std::ostringstream out;
  PrintAligned(ForPeople(table), width, out);
  return out.str();
}

Table HotMethods() {
  return {{{"rank"}, CodeColumn("method"), {"samples"}, {"inclusive"}},
          {{uint64_t{1}, "org.example.shop.Cart.add(Map<K,V>,int)", uint64_t{70}, 0.5},
           {uint64_t{2}, "org.example.tax.Rate.of()", uint64_t{30}, 0.25}}};
}

TEST(Terminal, APackageIsShortenedBeforeAName) {
  EXPECT_THAT(Aligned(HotMethods(), std::nullopt),
              HasSubstr("org.example.shop.Cart.add(Map<K, V>, int)"));
  EXPECT_EQ(Aligned(HotMethods(), 60),
            "rank  method                          samples  inclusive\n"
            "   1  o.e.s.Cart.add(Map<K, V>, int)       70      0.500\n"
            "   2  o.e.t.Rate.of()                      30      0.250\n");
}

TEST(Terminal, NamesThatWouldLookAlikeKeepTheirPackages) {
  const Table table{{CodeColumn("method")},
                    {{"alpha.Parser.parse()"},
                     {"again.Parser.parse()"},
                     {"a.very.long.name.of.a.package.Lexer.next()"}}};
  EXPECT_EQ(Aligned(table, 30),
            "method\nalpha.Parser.parse()\nagain.Parser.parse()\na.v.l.n.o.a.p.Lexer.next()\n");
}

TEST(Terminal, AtAnyWidthNoLineIsTooLongAndNoValueIsLost) {
  Table table = HotMethods();
  table.columns.push_back({"advice"});
  for (auto& row : table.rows) row.emplace_back("raise the number of forks, and run it again");
  for (size_t width = 30; width < 130; ++width) {
    const std::string text = Aligned(table, width);
    for (const std::string_view line : Lines(text)) EXPECT_LE(line.size(), width) << text;
    for (const char* part : {"70", "0.250", "raise", "again", "int)"})
      EXPECT_THAT(text, HasSubstr(part));
  }
}

TEST(Units, AWeightHasThreeDigitsAndItsUnit) {
  EXPECT_EQ(WeightInWords(12'345'678, "nanoseconds"), "12.3 ms");
  EXPECT_EQ(WeightInWords(999'700, "nanoseconds"), "1.00 ms");
  EXPECT_EQ(WeightInWords(-1.5 * 1024 * 1024, "bytes"), "-1.50 MiB");
  EXPECT_EQ(WeightInWords(0, "bytes"), "0 B");
  EXPECT_EQ(WeightInWords(1200, "samples"), "1,200 samples");
  EXPECT_EQ(WeightsIn("samples")(1200), "1200");
}

}  // namespace
}  // namespace hotgrid
