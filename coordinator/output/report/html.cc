#include "coordinator/output/report/html.h"

#include <openssl/evp.h>
#include <zlib.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/error.h"
#include "coordinator/analysis/cell.h"
#include "coordinator/output/report/bundle.h"
#include "coordinator/output/tables/markup.h"

namespace hotgrid::report {
namespace {

using nlohmann::json;

// Turns a chapter into what page/document.ts describes.
class Encoder {
 public:
  json operator()(const Chapter& chapter) {
    json encoded = {{"title", chapter.title},
                    {"subtitle", chapter.subtitle},
                    {"trail", Each(chapter.breadcrumbs)},
                    {"views", Each(chapter.views)}};
    encoded["specs"] = specs_;
    encoded["texts"] = json::array();
    for (uint32_t id = 0; id < texts_.size(); ++id) encoded["texts"].push_back(texts_[id]);
    return encoded;
  }

  json operator()(const View& view) {
    return {{"id", view.id}, {"title", view.title}, {"blocks", Each(view.blocks)}};
  }

  json operator()(const Block& block) { return std::visit(*this, block); }

  json operator()(const Link& link) { return {{"text", link.text}, {"chapter", link.chapter}}; }

  json operator()(const Heading& heading) {
    return {{"type", "heading"},
            {"text", heading.text},
            {"chapter", heading.chapter},
            {"note", heading.note}};
  }

  json operator()(const Finding& finding) {
    return {{"type", "finding"},
            {"tone", NameOf(finding.tone)},
            {"text", finding.text},
            {"advice", finding.advice},
            {"links", Each(finding.links)}};
  }

  json operator()(const Headlines::Item& item) {
    return {{"value", item.value}, {"label", item.label}};
  }

  json operator()(const Headlines& headlines) {
    return {{"type", "headlines"}, {"items", Each(headlines.items)}};
  }

  json operator()(const Tiles::Tile& tile) {
    return {{"link", (*this)(tile.link)}, {"tone", NameOf(tile.tone)}, {"state", tile.state},
            {"detail", tile.detail},      {"method", tile.method},     {"share", tile.share}};
  }

  json operator()(const Tiles& row) { return {{"type", "tiles"}, {"tiles", Each(row.tiles)}}; }

  json operator()(const std::vector<Listing::Line>& lines) {
    json texts = json::array();
    json notes = json::array();
    for (const auto& [text, note] : lines) {
      texts.push_back(texts_.Add(text));
      notes.push_back(texts_.Add(note));
    }
    return {{"texts", texts}, {"notes", notes}};
  }

  json operator()(const Listing& listing) {
    const TextTable shown = ForPeople(listing.table);
    json columns = Columns(listing.table);
    for (size_t i = 0; i < columns.size(); ++i) {
      json& texts = columns[i]["shown"] = json::array();
      for (size_t line = 1; line < shown.lines.size(); ++line) {
        texts.push_back(texts_.Add(shown.lines[line][i]));
      }
    }
    return {{"type", "listing"},
            {"title", shown.title},
            {"notes", shown.notes},
            {"columns", columns},
            {"links", listing.links},
            {"warningsFrom", listing.warnings_from.value_or(listing.links)},
            {"details", Each(listing.details)}};
  }

  json operator()(const Chart& chart) {
    const std::string kind(chart.kind);
    if (!specs_.contains(kind)) specs_[kind] = json::parse(SpecOf(kind));
    return {{"type", "chart"},
            {"id", chart.id},
            {"kind", kind},
            {"title", chart.title},
            {"label", chart.label},
            {"caption", chart.caption},
            {"xTitle", chart.x_title},
            {"yTitle", chart.y_title},
            {"links", chart.links},
            {"warningsFrom", chart.warnings_from.value_or(chart.links)},
            {"columns", Columns(chart.data)}};
  }

  json operator()(const Choice& choice) {
    return {{"type", "choice"}, {"charts", Each(choice.charts)}};
  }

 private:
  static const char* NameOf(Tone tone) {
    switch (tone) {
      case Tone::kPlain:
        return "plain";
      case Tone::kGood:
        return "good";
      case Tone::kDoubtful:
        return "doubtful";
      case Tone::kBad:
        break;
    }
    return "bad";
  }

  template <typename Item>
  json Each(const std::vector<Item>& items) {
    json all = json::array();
    for (const Item& item : items) all.push_back((*this)(item));
    return all;
  }

  // A column has numbers or texts, with null for what is missing.
  json Columns(const Table& table) {
    json columns = json::array();
    for (size_t i = 0; i < table.columns.size(); ++i) {
      json values = json::array();
      json order = json::array();
      bool has_numbers = false;
      bool has_order = false;
      for (const std::vector<Value>& row : table.rows) {
        json& value = values.emplace_back();
        order.emplace_back();
        if (const auto* numeric = std::get_if<NumericText>(&row[i])) {
          value = texts_.Add(numeric->text);
          order.back() = numeric->order;
          has_order = true;
          continue;
        }
        if (const auto* text = std::get_if<std::string>(&row[i])) {
          value = texts_.Add(*text);
          continue;
        }
        if (const auto* whole = std::get_if<uint64_t>(&row[i])) value = *whole;
        if (const auto* real = std::get_if<double>(&row[i])) value = *real;
        has_numbers |= !value.is_null();
      }
      columns.push_back(
          {{"name", table.columns[i].name}, {has_numbers ? "numbers" : "texts", values}});
      if (has_order) columns.back()["order"] = std::move(order);
    }
    return columns;
  }

  analysis::Names texts_;
  json specs_ = json::object();
};

std::string Packed(const json& value) {
  const std::string text = value.dump(-1, ' ', false, json::error_handler_t::replace);
  uLongf size = compressBound(text.size());
  std::vector<Bytef> deflated(size);
  if (compress(deflated.data(), &size, reinterpret_cast<const Bytef*>(text.data()), text.size()) !=
      Z_OK) {
    throw Error("there is not enough memory to compress the report");
  }
  std::vector<unsigned char> base64((size + 2) / 3 * 4 + 1);
  const int length = EVP_EncodeBlock(base64.data(), deflated.data(), static_cast<int>(size));
  return fmt::format("<script type=\"application/x-hotgrid\">{}</script>\n",
                     std::string(base64.begin(), base64.begin() + length));
}

}  // namespace

void Html::Add(const Chapter& chapter) {
  ids_.push_back(chapter.id);
  for (const std::string& warning : chapter.warnings) warnings_[chapter.id].push_back(warning);
  elements_ += Packed(Encoder()(chapter));
}

std::string Html::Finish() const {
  return fmt::format("{}{}{}{}", kPageStart, Packed({{"ids", ids_}, {"warnings", warnings_}}),
                     elements_, kPageEnd);
}

}  // namespace hotgrid::report
