// What `perf script` prints. A sample is a heading, then a frame on each line and an empty line:
//
//   java 4711 15514.544109:    2004008 cpu-clock:ppp:
//           7f9ff140f92e void a.B.f(long)+0x88e (/tmp/perf-4709.map)
//
// Without call chains it is one line, with the only frame after the heading.

#include <algorithm>
#include <span>
#include <unordered_map>
#include <utility>

#include "common/error.h"
#include "common/profile/builder.h"
#include "common/profile/formats.h"
#include "common/profile/frame_names.h"
#include "common/profile/lines.h"
#include "common/text.h"

namespace hotgrid {
namespace {

// The usual kernel.perf_event_max_stack.
constexpr uint32_t kKernelMaxDepth = 127;
constexpr std::string_view kUnnamedJitCode = "[unnamed JIT code]";

// `perf script -F` can leave out any of these.
struct PerfHeading {
  bool has_thread_and_time = false;
  std::optional<uint64_t> period = {};
  std::string_view event = {};
  std::string_view rest = {};
  std::optional<std::chrono::nanoseconds> time = {};
  // The name of the thread.
  std::string_view thread = {};
  int pid = 0;
};

// As in "15514.544109:".
bool IsTimeStamp(std::string_view word) {
  const size_t point = word.find('.');
  return word.ends_with(':') && point != std::string_view::npos &&
         IsDigits(word.substr(0, point)) &&
         IsDigits(word.substr(point + 1, word.size() - point - 2));
}

// As in "4711", "4709/4711", "-1" or "[003]".
bool IsThreadOrCore(std::string_view word) {
  return word.find_first_not_of("0123456789/-[]") == std::string_view::npos;
}

// Reads the words up to the time, as in "java 4709/4711 [003] 15514.544109:".
void ReadThreadAndTime(std::span<const std::string_view> words, PerfHeading& heading) {
  constexpr double kLatest = 4e9;
  const std::string_view stamp = words.back();
  if (const auto seconds = ParseNumber<double>(stamp.substr(0, stamp.size() - 1));
      seconds && *seconds < kLatest) {
    heading.time =
        std::chrono::round<std::chrono::microseconds>(std::chrono::duration<double>(*seconds));
  }
  size_t end = words.size() - 1;
  if (end > 0 && words[end - 1].starts_with('[') && IsThreadOrCore(words[end - 1])) --end;
  if (end > 0 && IsThreadOrCore(words[end - 1])) {
    const std::vector<std::string_view> ids = Split(words[--end], '/');
    if (ids.size() == 2) heading.pid = ParseNumber<int>(ids[0]).value_or(0);
  }
  if (end > 0) heading.thread = {words[0].begin(), words[end - 1].end()};
}

// The name of the thread comes first and can be any words, so this goes by the time.
std::optional<PerfHeading> ParsePerfHeading(std::string_view line) {
  const std::vector<std::string_view> words = WordsOf(line);
  PerfHeading heading;
  auto next = std::ranges::find_if(words, IsTimeStamp);
  if (next != words.end()) {
    heading.has_thread_and_time = next != words.begin() && IsThreadOrCore(next[-1]);
    ReadThreadAndTime({words.begin(), ++next}, heading);
    // An address can be all digits too, but is followed by a symbol.
    if (next != words.end() && IsDigits(*next) &&
        (next + 1 == words.end() || next[1].ends_with(':'))) {
      heading.period = ParseNumber<uint64_t>(*next++).value_or(UINT64_MAX);
    }
  } else {
    // Without a time, a period cannot be told from a thread's id.
    next = std::ranges::adjacent_find(words, [](std::string_view number, std::string_view event) {
      return IsThreadOrCore(number) && event.ends_with(':');
    });
    if (next == words.end()) return std::nullopt;
    ++next;
  }
  if (next != words.end() && next->ends_with(':')) {
    heading.event = next->substr(0, next->size() - 1);
    ++next;
  }
  if (next != words.end()) heading.rest = line.substr(next->data() - line.data());
  return heading;
}

// Without its modifiers and its kind of core: "cpu_atom/cycles/P" and "cycles:u" are "cycles".
std::string_view PlainEvent(std::string_view event) {
  if (event.starts_with("cpu_") || event.starts_with("cpu/")) {
    event.remove_prefix(event.find('/') + 1);
  }
  event = event.substr(0, event.find('/'));
  const size_t colon = event.rfind(':');
  if (colon != std::string_view::npos &&
      event.find_first_not_of("ukhpPGHSDIWeb", colon + 1) == std::string_view::npos) {
    event = event.substr(0, colon);
  }
  return event == "cpu-cycles" ? "cycles" : event;
}

bool IsClockEvent(std::string_view event) { return event == "cpu-clock" || event == "task-clock"; }

bool MeasuresCpu(std::string_view event) {
  return event.empty() || event == "cycles" || IsClockEvent(event);
}

struct PerfFrame {
  std::string_view symbol;
  std::string_view library = {};
};

// As in "7f9ff140f92e main+0x8e (/bin/a)".
std::optional<PerfFrame> ParsePerfFrame(std::string_view text) {
  constexpr std::string_view kHexDigits = "0123456789abcdef";
  text = Trim(text);
  const size_t space = text.find_first_not_of(kHexDigits);
  if (space == std::string_view::npos || text[space] != ' ') return std::nullopt;
  PerfFrame frame{text.substr(space)};
  // Both a symbol and a path can have parentheses, as "StubRoutines (1)" and "/a (deleted)" do.
  size_t open = frame.symbol.rfind(" (/");
  if (open == std::string_view::npos) open = frame.symbol.rfind(" (");
  if (open != std::string_view::npos) {
    if (!text.ends_with(')')) return std::nullopt;
    frame.library = frame.symbol.substr(open + 2, frame.symbol.size() - open - 3);
    frame.symbol = frame.symbol.substr(0, open);
  }
  frame.symbol = Trim(frame.symbol.substr(0, frame.symbol.rfind("+0x")));
  return frame;
}

NamedFrame NamePerfFrame(const PerfFrame& frame) {
  const std::string_view file = frame.library.substr(frame.library.rfind('/') + 1);
  const bool jit = (file.starts_with("perf-") && file.ends_with(".map")) ||
                   file.starts_with("jitted-") || file.starts_with("[JIT]");
  if (frame.symbol.empty() || frame.symbol == "[unknown]") {
    if (jit) return NativeFrame(kUnnamedJitCode);
    if (file.empty()) return NativeFrame("[unknown]");
    return NativeFrame(file.starts_with('[') ? std::string(file) : fmt::format("[{}]", file));
  }
  const bool may_be_java = jit || file.empty() || file == "inlined";
  return may_be_java ? ParseFrameName(frame.symbol, jit) : NativeFrame(frame.symbol);
}

class PerfParser {
 public:
  explicit PerfParser(const ReadOptions& options) : options_(options) {}

  void AddLine(std::string_view line, bool ended) {
    if (!IsText(line)) throw InputError("damaged: this is not text");
    if (!ended && !line.ends_with(')')) throw InputError("cut off in this line");
    ended_ = ended;
    if (IsBlankOrComment(line)) return EndSample();
    if (line.starts_with('\t')) return AddFrameLine(line);
    if (const size_t record = line.find("PERF_RECORD_"); record != std::string_view::npos) {
      return AddRecordLine(line.substr(record));
    }
    const std::optional<PerfHeading> heading = ParsePerfHeading(line);
    heading ? StartSample(*heading) : AddFrameLine(line);
  }

  Recorded Finish() && {
    const bool cut_off = !ended_ || (state_ != kBetween && expects_chain_);
    if (cut_off) sample_.truncated = true;
    EndSample();
    std::vector<std::string> others;
    for (const auto& [event, count] : other_events_) {
      others.push_back(fmt::format("{} of {}", Count(count, "sample"), event));
    }
    if (!event_ && !others.empty()) {
      throw InputError("it has no samples of {}, only {}; --event chooses one",
                       options_.event.empty() ? "CPU time" : options_.event, Join(others, ", "));
    }
    Recorded recorded{
        .profile = std::move(builder_).Finish(),
        .metric = ChooseMetric(event_ ? std::set{Metric::kCpu} : std::set<Metric>{}, options_),
        .incomplete = cut_off,
        .outside_window = std::move(outside_window_)};
    recorded.profile.unit = Unit();

    const auto warn_if = [&](bool condition, std::string warning) {
      if (condition) recorded.warnings.push_back(std::move(warning));
    };
    warn_if(cut_off, "its last sample has no end, so it may be cut off");
    warn_if(lost_ > 0, fmt::format("perf lost {}", Count(lost_, "sample")));
    warn_if(!others.empty() && options_.event.empty(),
            fmt::format("it also has {}, which --event reads instead", Join(others, ", ")));
    warn_if(!MeasuresCpu(event_.value_or("")),
            fmt::format("it counts {}, which is not CPU time", event_.value_or("")));
    warn_if(unnamed_jit_code_,
            "some compiled Java code has no name; run the JVM with -XX:+UnlockDiagnosticVMOptions "
            "-XX:+DumpPerfMapAtExit -XX:+PreserveFramePointer");
    return recorded;
  }

 private:
  enum State { kBetween, kInSample, kInOtherSample };

  std::string Unit() const {
    if (!has_periods_) return "samples";
    if (IsClockEvent(*event_)) return "nanoseconds";
    return event_ == "cycles" ? "cycles" : "events";
  }

  // Events have different units, so only the first suitable one is read.
  bool Wants(const PerfHeading& heading) {
    const std::string_view event = PlainEvent(heading.event);
    if (!options_.event.empty() && options_.event != event && options_.event != heading.event) {
      return false;
    }
    if (!event_ && (!options_.event.empty() || MeasuresCpu(event))) {
      event_ = ValidUtf8(event);
      has_periods_ = heading.period.has_value();
    }
    return event_ == event;
  }

  void StartSample(const PerfHeading& heading) {
    EndSample();
    expects_chain_ = heading.rest.empty();
    if (!Wants(heading)) {
      constexpr size_t kMaxEventKinds = 100;
      ++other_events_[fmt::format("{:.80}", ValidUtf8(PlainEvent(heading.event)))];
      if (other_events_.size() > kMaxEventKinds) {
        throw InputError("it has more than the limit of {} kinds of event", kMaxEventKinds);
      }
      state_ = kInOtherSample;
      return;
    }
    if (heading.period.has_value() != has_periods_) {
      throw InputError("damaged: only some of its samples have a period");
    }
    sample_.tally = {1, heading.period.value_or(1)};
    AddToTotal(sample_.tally.weight, weight_);
    if (options_.with_threads && !heading.thread.empty()) {
      sample_.thread = builder_.AddThread(ValidUtf8(heading.thread));
    }
    is_in_window_ = !options_.window || options_.window(TimeOf(heading));
    state_ = kInSample;
    heading_frame_ = heading.rest;
  }

  SampleTime TimeOf(const PerfHeading& heading) {
    if (!heading.time) throw InputError("this sample has no time, which --from and --to need");
    if (!start_) start_ = heading.time;
    return {*heading.time, std::max(*heading.time, *start_) - *start_, heading.pid};
  }

  void AddFrameLine(std::string_view line) {
    const std::optional<PerfFrame> frame = ParsePerfFrame(line);
    if (!frame || (line.front() != '\t' && line.front() != ' ')) {
      throw InputError("this is neither a sample nor a frame as plain `perf script` prints them");
    }
    if (state_ == kBetween) throw InputError("damaged: this frame belongs to no sample");
    expects_chain_ = true;
    if (state_ != kInSample) return;
    if (frame->library != "inlined") ++depth_;
    sample_.frames.push_back(FrameOf(*frame));
  }

  // What --show-lost-events and its like add.
  void AddRecordLine(std::string_view record) {
    EndSample();
    const std::vector<std::string_view> words = WordsOf(record);
    if (words[0] != "PERF_RECORD_LOST") return;
    const std::optional<uint64_t> count = ParseNumber<uint64_t>(words.back());
    if (!count) throw InputError("damaged: this does not say how many samples were lost");
    AddToTotal(*count, lost_);
    builder_.Drop(kLostSamples, {*count, 0});
  }

  void EndSample() {
    if (std::exchange(state_, kBetween) != kInSample) return;
    if (const auto frame = ParsePerfFrame(heading_frame_); frame && sample_.frames.empty()) {
      sample_.frames.push_back(FrameOf(*frame));
    }
    const uint32_t limit = options_.depth > 0 ? options_.depth : kKernelMaxDepth;
    if (std::exchange(depth_, 0) == limit) sample_.truncated = true;
    if (is_in_window_) return builder_.AddStack(std::exchange(sample_, {}));
    outside_window_.push_back(std::exchange(sample_, {}));
  }

  static void AddToTotal(uint64_t amount, uint64_t& total) {
    // Half of what the store can hold, since lost samples and the others are added up.
    if (amount > INT64_MAX / 2 - total) throw InputError("damaged: this count is impossibly large");
    total += amount;
  }

  uint32_t FrameOf(const PerfFrame& frame) {
    key_.assign(frame.symbol).append("\n").append(frame.library);
    const auto [entry, added] = frames_.try_emplace(key_);
    if (added) {
      CheckFrameEncoding(frame.symbol);
      NamedFrame named = NamePerfFrame(frame);
      if (named.method.name == kUnnamedJitCode) unnamed_jit_code_ = true;
      entry->second = builder_.AddFrame({builder_.AddMethod(named.method), named.line});
    }
    return entry->second;
  }

  const ReadOptions& options_;
  // The unit is known only from the samples.
  ProfileBuilder builder_{""};
  std::unordered_map<std::string, uint32_t> frames_;
  // A reused buffer.
  std::string key_;

  State state_ = kBetween;
  Stack sample_;
  bool is_in_window_ = true;
  std::vector<Stack> outside_window_;
  std::optional<std::chrono::nanoseconds> start_;
  // What follows the heading on its line.
  std::string heading_frame_;
  uint32_t depth_ = 0;
  // This sample has a call chain, so an empty line must end it.
  bool expects_chain_ = false;

  // The event that is being read.
  std::optional<std::string> event_;
  std::map<std::string, uint64_t> other_events_;
  uint64_t weight_ = 0;
  uint64_t lost_ = 0;
  bool has_periods_ = false;
  bool unnamed_jit_code_ = false;
  bool ended_ = true;
};

}  // namespace

bool IsPerfScript(const FileStart& start) {
  if (start.text.starts_with("# ========\n# captured on")) return true;
  const std::vector<std::string_view> lines = FirstLines(start);
  if (lines.empty() || !IsText(lines[0])) return false;
  const std::optional<PerfHeading> heading = ParsePerfHeading(lines[0]);
  return heading && (heading->has_thread_and_time ||
                     (lines.size() > 1 && lines[1].starts_with('\t') && ParsePerfFrame(lines[1])));
}

Recorded ReadPerfScript(UnpackedFile& file, const ReadOptions& options) {
  PerfParser parser(options);
  ForEachLine(file, WithoutBom::kRawBytes,
              [&](std::string_view line, bool ended) { parser.AddLine(line, ended); });
  return std::move(parser).Finish();
}

}  // namespace hotgrid
