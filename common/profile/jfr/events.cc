#include "common/profile/jfr/events.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "common/error.h"
#include "common/profile/jfr/details.h"
#include "common/profile/jfr/stacks.h"
#include "common/text.h"

namespace hotgrid::jfr {
namespace {

struct SampleEvent {
  std::string_view name;
  SampleSource source;
  // The field that has its weight. None: it weighs 1.
  std::string_view weight = {};
  // The weight is a time, in ticks.
  bool ticks = false;
};

constexpr std::array kSampleEvents = {
    SampleEvent{"ExecutionSample", SampleSource::kExecutionSamples},
    SampleEvent{"CPUTimeSample", SampleSource::kCpuTimeSamples, "samplingPeriod", true},
    // The object that needed a new buffer stands for all that will fill it.
    SampleEvent{"ObjectAllocationInNewTLAB", SampleSource::kTlabBytes, "tlabSize"},
    SampleEvent{"ObjectAllocationOutsideTLAB", SampleSource::kTlabBytes, "allocationSize"},
    SampleEvent{"ObjectAllocationInNewTLAB", SampleSource::kNewTlabs},
    SampleEvent{"ObjectAllocationSample", SampleSource::kAllocationSamples, "weight"},
    SampleEvent{"JavaMonitorEnter", SampleSource::kWaits, "duration", true},
    SampleEvent{"ThreadPark", SampleSource::kWaits, "duration", true},
    // One event stands for all the samples in which its thread slept on.
    SampleEvent{"WallClockSample", SampleSource::kWallClockSamples, "samples"},
};

// Our test runner commits it when a test starts and ends.
constexpr std::string_view kTestEvent = "hotgrid.Test";

// A damaged event size hides the events that follow. Short events that we skip cannot hide much, so
// only longer ones are checked.
constexpr size_t kLongestUnchecked = 48;

// An event of the JDK or async-profiler without its prefix, which was longer in Oracle's 9 and 10.
// Else empty.
std::string_view ShortEventName(std::string_view name) {
  for (const std::string_view prefix : {"jdk.", "com.oracle.jdk.", "profiler."}) {
    if (name.starts_with(prefix)) return name.substr(prefix.size());
  }
  return {};
}

// Whether the source is a subset of the execution samples, chosen by thread state.
bool FiltersByThreadState(SampleSource source) {
  return source == SampleSource::kTimerSamples || source == SampleSource::kStateSamples;
}

// What to do with the events of one type, and which of their fields that takes.
struct EventPlan {
  enum Action { kSkip, kSample, kRecordState, kMark, kLoss, kLostSamples, kDetail };

  Action action = kSkip;
  size_t time = 0;
  // The stack of a sample, the name of a mark or the amount of a loss.
  size_t value_field = 0;
  std::optional<size_t> weight = {};
  bool ticks = false;
  std::optional<size_t> thread_state = {};
  // The field with the object's size, if the weight is the size of a TLAB.
  std::optional<size_t> object_size = {};
  std::optional<size_t> thread = {};
};

// Also notes that the recording has such events.
EventPlan PlanFor(const Type& type, const Selection& selection, ScanSummary& summary) {
  if (type.name == kTestEvent) {
    return {.action = EventPlan::kMark,
            .time = type.IndexOfNumber("startTime"),
            .value_field = type.IndexOf("name")};
  }
  if (type.name == kDatadogSample) summary.other_events.insert(type.name);
  const std::string_view name = ShortEventName(type.name);
  if ((selection.details && DetailReader::IsCollection(name)) ||
      ((selection.details || selection.source == SampleSource::kTlabBytes) &&
       DetailReader::IsSetting(name))) {
    return {.action = EventPlan::kDetail};
  }
  if (name == "DataLoss")
    return {.action = EventPlan::kLoss, .value_field = type.IndexOfNumber("amount")};
  if (name == "CPUTimeSamplesLost" && selection.source == SampleSource::kCpuTimeSamples) {
    return {.action = EventPlan::kLostSamples, .value_field = type.IndexOfNumber("lostSamples")};
  }
  EventPlan plan;
  for (const SampleEvent& event : kSampleEvents) {
    if (event.name != name) continue;
    if (!selection.event.empty() && selection.event != name &&
        ShortEventName(selection.event) != name) {
      summary.other_events.insert(type.name);
      continue;
    }
    summary.sources.insert(event.source);
    if (event.source == SampleSource::kExecutionSamples && type.Has("state")) {
      plan.action = EventPlan::kRecordState;
      plan.thread_state = type.IndexOfNumber("state");
    }
    if (event.source != selection.source &&
        !(plan.thread_state && FiltersByThreadState(selection.source))) {
      continue;
    }
    plan.action = EventPlan::kSample;
    plan.time = type.IndexOfNumber("startTime");
    plan.value_field = type.IndexOfNumber("stackTrace");
    if (!event.weight.empty()) plan.weight = type.IndexOfNumber(event.weight);
    plan.ticks = event.ticks;
    for (const char* field : {"eventThread", "sampledThread"}) {
      if (selection.threads && type.Has(field)) plan.thread = type.IndexOfNumber(field);
    }
    if (event.weight == "tlabSize" && type.Has("allocationSize")) {
      plan.object_size = type.IndexOfNumber("allocationSize");
    }
  }
  return plan;
}

// Events come before the constants that they refer to, so it first collects ids and then
// resolves them.
class SampleCollector {
 public:
  SampleCollector(Chunk& chunk, const Selection& selection, ScanSummary& summary)
      : chunk_(chunk),
        selection_(selection),
        summary_(summary),
        plans_(chunk.types().all().size()) {
    chunk.Scan([this](const Type* type, Cursor event) {
      if (type == nullptr) {
        ++summary_.malformed_events;
      } else if (const EventPlan& plan = PlanOf(*type); plan.action != EventPlan::kSkip) {
        Take(*type, plan, event);
      } else if (event.left() > kLongestUnchecked) {
        ReadValues(event, *type, values_);
        if (event.left() > 0) ++summary_.malformed_events;
      }
    });
  }

  ChunkSamples Resolve(ProfileBuilder& builder) && {
    ResolveStates();
    std::move(details_).AddTo(summary_.details);
    WeighSampledObjects();
    if (stack_type_ != nullptr) {
      StackDecoder decoder(chunk_, *stack_type_, builder);
      StackDecoder::Stacks stacks = decoder.Decode(stack_ids_);
      result_.stacks = std::move(stacks.all);
      for (ChunkSamples::Sample& sample : result_.samples)
        sample.stack = stacks.indexes[sample.stack];
      summary_.unnamed_methods += decoder.unnamed_methods();
    }
    for (const Reference& thread : threads_) {
      const std::optional<std::string> name = NameOfThread(thread);
      result_.threads.push_back(name ? std::optional(builder.AddThread(*name)) : std::nullopt);
    }
    for (const auto& [time, name] : marks_) {
      const std::optional<std::string> test = chunk_.Text(*name.first, name.second);
      if (!test) ++summary_.unnamed_tests;
      result_.marks.push_back({time, test.value_or("")});
    }
    return std::move(result_);
  }

 private:
  using Reference = std::pair<const Field*, uint64_t>;

  const EventPlan& PlanOf(const Type& type) {
    std::optional<EventPlan>& plan = plans_[type.index];
    if (!plan) plan = PlanFor(type, selection_, summary_);
    return *plan;
  }

  void Take(const Type& type, const EventPlan& plan, Cursor event) {
    ReadValues(event, type, values_);
    if (event.left() > 0) ++summary_.malformed_events;
    if (type.starts_with_its_end) values_[0] -= values_[1];
    if (plan.action == EventPlan::kDetail) return details_.Take(type, values_);
    const auto time = static_cast<int64_t>(values_[plan.time]);
    const Reference value{&type.fields[plan.value_field], values_[plan.value_field]};
    if (plan.action == EventPlan::kMark) {
      marks_.emplace_back(time, value);
    } else if (plan.action == EventPlan::kLoss) {
      summary_.lost_bytes += std::min<uint64_t>(value.second, UINT64_MAX - summary_.lost_bytes);
    } else if (plan.action == EventPlan::kLostSamples) {
      if (value.second > INT32_MAX) event.Fail("an event has an impossible count");
      summary_.lost_samples += value.second;
    } else if (plan.action == EventPlan::kSample) {
      if (plan.object_size)
        objects_.emplace_back(result_.samples.size(), values_[*plan.object_size]);
      result_.samples.push_back({time, StackIndex(value), WeightOf(plan, event)});
      if (plan.thread) {
        result_.samples.back().thread =
            ThreadIndex({&type.fields[*plan.thread], values_[*plan.thread]});
      }
    }
    if (plan.thread_state) {
      const Reference state{&type.fields[*plan.thread_state], values_[*plan.thread_state]};
      states_.try_emplace(state);
      if (FiltersByThreadState(selection_.source)) states_of_samples_.push_back(state);
    }
  }

  uint64_t WeightOf(const EventPlan& plan, const Cursor& event) {
    std::optional<uint64_t> weight = plan.weight ? values_[*plan.weight] : 1;
    if (plan.ticks) weight = chunk_.Nanoseconds(*weight);
    if (!weight || !AddToTotal(*weight)) event.Fail("an event has an impossible weight");
    return *weight;
  }

  bool AddToTotal(uint64_t weight) {
    if (weight > INT64_MAX - summary_.weight) return false;
    summary_.weight += weight;
    return true;
  }

  // The JVM samples each byte by chance, once in `interval` on average. So it samples an object
  // with the probability 1 - exp(-size / interval), and a sample stands for its size over that.
  // async-profiler writes max(size, interval) as the buffer's size, which is up to 37% too little.
  void WeighSampledObjects() {
    constexpr uint64_t kDefaultInterval = 524'287;
    const auto setting = summary_.details.settings.find("alloc");
    if (setting == summary_.details.settings.end()) return;
    const uint64_t asked = ParseNumber<uint32_t>(setting->second).value_or(0);
    const uint64_t interval = asked > 0 ? asked : kDefaultInterval;
    for (const auto& [index, size] : objects_) {
      uint64_t& weight = result_.samples[index].weight;
      if (size == 0 || weight != std::max(size, interval)) continue;
      const double intervals = static_cast<double>(size) / static_cast<double>(interval);
      // The bytes between samples that the object itself does not account for.
      const auto gap = std::llround(static_cast<double>(size) / std::expm1(intervals));
      const uint64_t more = std::max<uint64_t>(size + gap, weight) - weight;
      if (!AddToTotal(more)) throw InputError("damaged: an event has an impossible weight");
      weight += more;
    }
  }

  // Notes which kinds of execution sample there are, and keeps only the wanted kind.
  void ResolveStates() {
    for (auto& [state, source] : states_) {
      const std::optional<std::string> name = chunk_.Text(*state.first, state.second);
      source = name == "STATE_DEFAULT" ? SampleSource::kTimerSamples : SampleSource::kStateSamples;
      // The JDK's own samples have a state too, but are never of sleeping threads.
      if (name == "STATE_DEFAULT" || name == "STATE_SLEEPING") summary_.sources.insert(source);
    }
    if (!FiltersByThreadState(selection_.source)) return;
    std::vector<ChunkSamples::Sample> kept;
    for (size_t i = 0; i < states_of_samples_.size(); ++i) {
      if (states_.at(states_of_samples_[i]) == selection_.source)
        kept.push_back(result_.samples[i]);
    }
    result_.samples = std::move(kept);
  }

  uint32_t StackIndex(const Reference& stack) {
    stack_type_ = stack.first->type;
    return stack_indexes_.Get(stack.second, [&] {
      stack_ids_.push_back(stack.second);
      return stack_ids_.size() - 1;
    });
  }

  uint32_t ThreadIndex(const Reference& thread) {
    return thread_indexes_.Get(thread.second, [&] {
      threads_.push_back(thread);
      return threads_.size() - 1;
    });
  }

  // The JVM's own threads have no Java name, and most virtual threads have no name at all.
  std::optional<std::string> NameOfThread(const Reference& thread) {
    const Type& type = *thread.first->type;
    std::optional<Cursor> cursor = chunk_.Find(type, thread.second);
    if (!cursor) return std::nullopt;
    ReadValues(*cursor, type, values_);
    for (const char* field : {"javaName", "osName"}) {
      if (!type.Has(field)) continue;
      const size_t index = type.IndexOf(field);
      std::optional<std::string> name = chunk_.Text(type.fields[index], values_[index]);
      // async-profiler keeps a thread's last name, and `java` gives this one to the main thread.
      if (name == "DestroyJavaVM") return "main";
      if (name && !name->empty()) return name;
    }
    return "(unnamed)";
  }

  Chunk& chunk_;
  const Selection& selection_;
  ScanSummary& summary_;
  // For each type, made when its first event comes.
  std::vector<std::optional<EventPlan>> plans_;
  Values values_;
  DetailReader details_{chunk_};
  const Type* stack_type_ = nullptr;
  std::vector<uint64_t> stack_ids_;
  IdMap stack_indexes_;
  std::vector<Reference> threads_;
  IdMap thread_indexes_;
  std::vector<std::pair<int64_t, Reference>> marks_;
  // The thread states that occur, and the source that each belongs to.
  std::map<Reference, SampleSource> states_;
  std::vector<Reference> states_of_samples_;
  // The index of each sample that has a buffer's weight, with the size of its object.
  std::vector<std::pair<size_t, uint64_t>> objects_;
  ChunkSamples result_;
};

}  // namespace

ChunkSamples ReadSamples(Chunk& chunk, const Selection& selection, ProfileBuilder& builder,
                         ScanSummary& summary) {
  return SampleCollector(chunk, selection, summary).Resolve(builder);
}

}  // namespace hotgrid::jfr
