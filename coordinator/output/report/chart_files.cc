#include "coordinator/output/report/chart_files.h"

#include <cctype>
#include <nlohmann/json.hpp>
#include <sstream>

#include "common/abrupt_exit.h"
#include "common/digest.h"
#include "common/error.h"
#include "common/process.h"
#include "common/text.h"
#include "coordinator/output/report/bundle.h"

namespace hotgrid::report {
namespace {

// A distinct relative path for each chapter, with only characters that LaTeX and shells accept.
fs::path FolderOf(const std::string& chapter) {
  constexpr size_t kLongestName = 120;
  fs::path folder;
  for (const std::string_view part : Split(chapter, '/')) {
    std::string name;
    for (const char c : part) {
      const bool is_plain = std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' ||
                            (!name.empty() && (c == '.' || c == '-'));
      name += is_plain ? std::string(1, c) : fmt::format("+{:02X}", static_cast<unsigned char>(c));
    }
    folder /= name.size() <= kLongestName
                  ? name
                  : name.substr(0, kLongestName - 17) + "+" + DigestOf(part).substr(0, 16);
  }
  return folder;
}

std::string Printed(const Table& table, Format format) {
  std::ostringstream out;
  Print(table, format, out);
  return out.str();
}

}  // namespace

void ChartFiles::Add(const Chapter& chapter) {
  const fs::path folder = folder_ / FolderOf(chapter.id);
  for (const View& view : chapter.views) {
    for (const Block& block : view.blocks) {
      if (const auto* chart = std::get_if<Chart>(&block)) AddChart(folder, *chart);
      if (const auto* choice = std::get_if<Choice>(&block)) {
        for (const Chart& chart : choice->charts) AddChart(folder, chart);
      }
      if (const auto* listing = std::get_if<Listing>(&block)) {
        const std::string stem = folder / "tables" / FileStemOf(listing->table.title);
        WriteFile(stem + ".csv", Printed(listing->table, Format::kCsv));
        WriteFile(stem + ".tex", Printed(listing->table, Format::kLatex));
        files_.insert(files_.end(), {stem + ".csv", stem + ".tex"});
      }
    }
  }
}

void ChartFiles::AddChart(const fs::path& folder, const Chart& chart) {
  auto spec = nlohmann::ordered_json::parse(SpecOf(chart.kind));
  spec["config"] = nlohmann::ordered_json::parse(SpecOf("theme"));
  spec["title"] = Printable(chart.title);
  spec["description"] = Printable(chart.caption);
  if (!chart.x_title.empty()) spec["encoding"]["x"]["title"] = Printable(chart.x_title);
  if (!chart.y_title.empty()) spec["encoding"]["y"]["title"] = Printable(chart.y_title);
  // Not the CSV file, whose texts may have an apostrophe added for spreadsheets.
  spec["data"]["values"] = nlohmann::ordered_json::parse(Printed(chart.data, Format::kJson));

  const std::string stem = folder / chart.id;
  WriteFile(stem + ".csv", Printed(chart.data, Format::kCsv));
  WriteFile(specs_.emplace_back(stem + ".vl.json"), spec.dump(1) + "\n");
  // An earlier one would no longer match the data.
  fs::remove(stem + ".svg");
  files_.insert(files_.end(), {stem + ".csv", stem + ".vl.json", stem + ".svg"});
}

void ChartFiles::Draw(const fs::path& node) const {
  const TemporaryFolder scratch;
  const fs::path program = scratch.path() / "draw.mjs";
  const fs::path list = scratch.path() / "specs";
  WriteFile(program, kSvgProgram);
  WriteFile(list, Join(specs_, std::string(1, '\0')));
  const fs::path drawing = folder_ / "drawing.unfinished";
  const Unfinished unfinished(drawing);
  std::string output;
  const Exit exit = Run({{node, program, list, drawing}},
                        {.on_output = [&](std::string_view piece) { output += piece; }});
  if (!exit.ok()) {
    throw Error("{} {} while it drew the figures; it must be version 18 or later\n{}",
                node.native(), exit.Describe(), Trim(output));
  }
}

}  // namespace hotgrid::report
