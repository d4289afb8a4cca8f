#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "coordinator/output/tables/table.h"
#include "coordinator/output/tables/words.h"

// The parts of a report. They hold its final numbers and sentences, and the page only draws them.
// page/document.ts declares the same types for the page.

namespace hotgrid::report {

struct Link {
  std::string text;
  // The id of a Chapter.
  std::string chapter;
};

enum class Tone { kPlain, kGood, kDoubtful, kBad };

struct Heading {
  std::string text;
  // The id of the chapter that it links to, or empty.
  std::string chapter = {};
  std::string note = {};
};

// A paragraph that states a result. In its texts, backticks enclose code.
struct Finding {
  Tone tone = Tone::kPlain;
  std::string text;
  std::string advice = {};
  std::vector<Link> links = {};
};

// A few large numbers.
struct Headlines {
  struct Item {
    std::string value;
    std::string label;
  };
  std::vector<Item> items;
};

// A row of the grid.
struct Tiles {
  struct Tile {
    Link link;
    Tone tone = Tone::kPlain;
    std::string state;
    std::string detail;
    // Its hottest method, and that one's share.
    std::string method = {};
    std::string share = {};
  };
  std::vector<Tile> tiles = {};
};

struct Listing {
  Table table;
  // Each of `links` and `details` is empty or has an entry for each row: the chapter that the row
  // links to, and the lines that appear when it is expanded.
  std::vector<std::string> links = {};
  struct Line {
    std::string text;
    std::string note;
  };
  std::vector<std::vector<Line>> details = {};
  // The chapters whose cells the figures come from, if not those of `links`. The warnings of those
  // cells stand below it.
  std::optional<std::vector<std::string>> warnings_from = {};
};

struct Chart {
  // Unique in its chapter, and valid as a file name.
  std::string id;
  // Names its Vega-Lite spec in charts/.
  std::string_view kind;
  std::string title;
  std::string caption;
  Table data;
  // Set if the axis titles depend on the data.
  std::string x_title = {};
  std::string y_title = {};
  // As for a Listing.
  std::vector<std::string> links = {};
  // Its name in a Choice.
  std::string label = {};
  // As for a Listing.
  std::optional<std::vector<std::string>> warnings_from = {};
};

// Shows one chart at a time.
struct Choice {
  std::vector<Chart> charts;
};

using Block = std::variant<Heading, Finding, Headlines, Tiles, Listing, Chart, Choice>;

// A tab of a chapter.
struct View {
  std::string id;
  std::string title;
  std::vector<Block> blocks = {};

  // Ignores a table without rows. If it starts with the column "cell", or with "project", "cell"
  // and "other", each row links to its cell or pair.
  void AddTable(Table table);
};

// Everything about the store, a project, a cell or a pair. The page unpacks one at a time.
struct Chapter {
  std::string id;
  std::string title;
  std::string subtitle = {};
  // Links to the chapters above it.
  std::vector<Link> breadcrumbs = {};
  std::vector<View> views = {};
  // Of a cell, as clauses. The page shows them wherever it shows a figure of that cell.
  std::vector<std::string> warnings = {};
};

// The id of the chapter that the page opens with.
inline constexpr char kFrontChapter[] = "overview";

inline std::string ProjectChapterId(const std::string& project) { return "project/" + project; }
inline std::string CellChapterId(const std::string& cell) { return "cell/" + cell; }
inline std::string PairChapterId(const std::string& first, const std::string& second) {
  return "pair/" + first + "/against/" + second;
}

// "Hot methods" gives "hot-methods".
std::string FileStemOf(std::string_view title);

// The links above the chapters of a project's cells and pairs.
std::vector<Link> BreadcrumbsTo(const std::string& project);

// The chart's Vega-Lite spec, without its data and titles.
std::string_view SpecOf(std::string_view kind);

}  // namespace hotgrid::report
