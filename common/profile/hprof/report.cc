#include "common/profile/hprof/report.h"

#include <algorithm>

#include "common/error.h"
#include "common/profile/java_names.h"
#include "common/profile/lines.h"
#include "common/text.h"

namespace hotgrid::hprof {
namespace {

// Each counter of a site is an unsigned int.
constexpr uint64_t kCounterRange = uint64_t{1} << 32;

uint64_t Number(std::string_view word) {
  const std::optional<uint32_t> number = ParseNumber<uint32_t>(word);
  if (!number) throw InputError("damaged or cut off: \"{:.40}\" is not a count", ValidUtf8(word));
  return *number;
}

// As in "java.lang.String.hashCode(String.java:1467)" or "a.B.run(<Unknown Source>:Unknown line)".
TraceFrame ParseFrame(std::string_view text) {
  const size_t open = text.find('(');
  const size_t dot = text.rfind('.', open);
  if (open == std::string_view::npos || dot == std::string_view::npos || !text.ends_with(')')) {
    throw InputError("damaged or cut off: this is not a frame");
  }
  CheckFrameEncoding(text.substr(0, open));
  const size_t colon = std::max(text.rfind(':') + 1, open);
  return {StableClassName(FromModifiedUtf8(text.substr(0, dot))),
          FromModifiedUtf8(text.substr(dot + 1, open - dot - 1)),
          ParseNumber<uint32_t>(text.substr(colon, text.size() - 1 - colon)).value_or(0)};
}

// Whether the row's own numbers prove that its count of bytes has started again from 0.
bool HasWrapped(Tally live, Tally allocated, bool arrays) {
  constexpr uint64_t kSmallestObject = 8;
  if (allocated.weight < live.weight || allocated.weight < allocated.samples * kSmallestObject) {
    return true;
  }
  // Instances have one size. Few of them can neither wrap, nor be told from their Class object.
  constexpr uint64_t kManyObjects = 1 << 20;
  if (!arrays && allocated.samples > kManyObjects && allocated.weight % allocated.samples != 0) {
    return true;
  }
  // If all objects had the size of the live ones, the counter would have wrapped to this value.
  const uint64_t bytes = live.samples == 0 ? 0 : live.weight / live.samples * allocated.samples;
  return bytes >= kCounterRange && bytes % kCounterRange == allocated.weight;
}

// rank, self, accum, count, trace, method
Row ParseSampleRow(const std::vector<std::string_view>& words) {
  const uint64_t count = Number(words[3]);
  return {.trace = Number(words[4]), .tally = {count, count}, .size = count};
}

// rank, self, accum, live bytes, live objects, allocated bytes, allocated objects, trace, class
Row ParseSiteRow(const std::vector<std::string_view>& words) {
  const Tally live{Number(words[4]), Number(words[3])};
  const Tally allocated{Number(words[6]), Number(words[5])};
  if (HasWrapped(live, allocated, words[8].ends_with("[]"))) {
    throw InputError(
        "a site allocated more than 4 GiB of {}, which HPROF's counters cannot hold; use JFR or a "
        "smaller workload",
        ValidUtf8(words[8]));
  }
  return {.trace = Number(words[7]), .tally = allocated, .size = live.weight};
}

// Empty if the line has no `before`.
std::string_view TextBetween(std::string_view line, std::string_view before,
                             std::string_view after) {
  const size_t start = line.find(before);
  if (start == std::string_view::npos) return {};
  line.remove_prefix(start + before.size());
  return line.substr(0, line.find(after));
}

class Parser {
 public:
  void AddLine(std::string_view line) {
    if (in_preamble_) {
      in_preamble_ = line != "--------";
    } else if (!end_marker_.empty()) {
      AddSectionLine(line);
    } else if (line.starts_with('\t') && trace_ != nullptr) {
      if (line != "\t<empty>") trace_->push_back(FrameIndex(line.substr(1)));
    } else {
      AddHeading(line);
    }
  }

  Report Finish() && {
    if (!end_marker_.empty()) throw InputError("cut off before \"{}\"", end_marker_);
    if (!is_complete_)
      throw InputError("cut off before its table, as when a JVM crashes or is killed");
    if (report_.tables.empty()) {
      throw InputError("it has {}, but neither CPU SAMPLES nor SITES", other_section_);
    }
    return std::move(report_);
  }

 private:
  void AddHeading(std::string_view line) {
    trace_ = nullptr;
    if (line.starts_with("TRACE ")) {
      const auto [entry, added] =
          report_.traces.try_emplace(Number(line.substr(6, line.find(':') - 6)));
      if (!added) throw InputError("damaged: the trace {} comes twice", entry->first);
      trace_ = &entry->second;
      is_complete_ = false;
      if (const auto thread = ParseNumber<uint64_t>(TextBetween(line, "(thread=", ")"))) {
        report_.thread_of_trace[entry->first] = *thread;
      }
    } else if (line.starts_with("THREAD START")) {
      if (const auto thread = ParseNumber<uint64_t>(TextBetween(line, "id = ", ","))) {
        report_.thread_names[*thread] =
            FromModifiedUtf8(TextBetween(line, "name=\"", "\", group="));
      }
    } else if (const size_t begin = line.find(" BEGIN");
               begin != std::string_view::npos && !line.starts_with("THREAD ")) {
      StartSection(line.substr(0, begin), line.substr(begin));
    } else if (line.starts_with("JAVA PROFILE ")) {
      throw InputError("a second report starts here; give each in a file of its own");
    } else if (line.starts_with('\t')) {
      throw InputError("damaged: this frame belongs to no trace");
    }
  }

  void StartSection(std::string_view name, std::string_view rest) {
    end_marker_ = ValidUtf8(name) + " END";
    metric_ = std::nullopt;
    if (name == "SITES") {
      metric_ = Metric::kMemory;
      report_.tables[*metric_] = {};
    } else if (name == "CPU SAMPLES") {
      metric_ = Metric::kCpu;
      const size_t start = rest.find("= ") + 2;
      report_.tables[*metric_] = {.total = Number(rest.substr(start, rest.find(')') - start))};
    } else {
      other_section_ = name == "HEAP DUMP" ? "a heap dump" : ValidUtf8(name);
    }
  }

  void AddSectionLine(std::string_view line) {
    if (line == end_marker_) {
      end_marker_.clear();
      is_complete_ = true;
    } else if (metric_) {
      AddRow(WordsOf(line), report_.tables[*metric_]);
    }
  }

  void AddRow(const std::vector<std::string_view>& words, Table& table) const {
    if (table.rows.empty() && !words.empty() && (words[0] == "rank" || words[0] == "percent")) {
      return;
    }
    const bool cpu = metric_ == Metric::kCpu;
    if (words.size() < (cpu ? 6 : 9) || Number(words[0]) != table.rows.size() + 1) {
      throw InputError("damaged or cut off: this is not row {} of its table",
                       table.rows.size() + 1);
    }
    const Row row = cpu ? ParseSampleRow(words) : ParseSiteRow(words);
    if (row.tally.samples > 0 && !report_.traces.contains(row.trace)) {
      throw InputError("damaged: there is no trace {}", row.trace);
    }
    table.rows.push_back(row);
    table.adds_up = words[2].starts_with("100");
  }

  uint32_t FrameIndex(std::string_view text) {
    key_ = text;
    const auto [entry, added] = frame_indexes_.try_emplace(key_, report_.frames.size());
    if (added) report_.frames.push_back(ParseFrame(text));
    return entry->second;
  }

  Report report_;
  std::unordered_map<std::string, uint32_t> frame_indexes_;
  // A reused buffer, because nearly every line is a frame.
  std::string key_;
  // The preamble is prose, which looks like the records that it explains.
  bool in_preamble_ = true;
  std::vector<uint32_t>* trace_ = nullptr;
  // The last line of the current section. Empty between sections.
  std::string end_marker_;
  std::optional<Metric> metric_;
  std::string other_section_;
  // A section has ended since the last trace.
  bool is_complete_ = false;
};

}  // namespace

Report ParseReport(UnpackedFile& file) {
  Parser parser;
  ForEachLine(file, WithoutBom::kRawBytes,
              [&](std::string_view line, bool /*ended*/) { parser.AddLine(line); });
  return std::move(parser).Finish();
}

}  // namespace hotgrid::hprof
