#include "common/profile/jfr/events.h"

#include <array>

#include "common/error.h"
#include "common/profile/jfr/stacks.h"

namespace hotgrid::jfr {
namespace {

struct SampleEvent {
  std::string_view name;
  Source source;
  // The field that has its weight. None: it weighs 1.
  std::string_view weight = {};
};

constexpr std::array kSampleEvents = {
    SampleEvent{"ExecutionSample", Source::kExecutionSamples},
    // The object that needed a new buffer stands for all that will fill it.
    SampleEvent{"ObjectAllocationInNewTLAB", Source::kTlabBytes, "tlabSize"},
    SampleEvent{"ObjectAllocationOutsideTLAB", Source::kTlabBytes, "allocationSize"},
    SampleEvent{"ObjectAllocationInNewTLAB", Source::kNewTlabs},
    SampleEvent{"ObjectAllocationSample", Source::kAllocationSamples, "weight"},
};

// Our test runner commits it when a test starts and ends.
constexpr std::string_view kTestEvent = "hotgrid.Test";

// An event whose size is damaged hides those that follow it. Most that we pass over are too short
// to hide much, and are not worth the time to check.
constexpr size_t kLongestUnchecked = 48;

// An event of the JDK without its prefix, which was longer in Oracle's 9 and 10. Else empty.
std::string_view JdkEventName(std::string_view name) {
  for (const std::string_view prefix : {"jdk.", "com.oracle.jdk."}) {
    if (name.starts_with(prefix)) return name.substr(prefix.size());
  }
  return {};
}

// What to do with the events of one type, and which of their fields that takes.
struct Plan {
  enum Action { kPass, kSample, kMark, kLoss };

  Action action = kPass;
  std::vector<Source> sources = {};
  size_t time = 0;
  // The stack of a sample, the name of a mark or the amount of a loss.
  size_t subject = 0;
  std::optional<size_t> weight = {};
  std::optional<size_t> thread_state = {};
};

Plan PlanFor(const Type& type, Source wanted) {
  if (type.name == kTestEvent) {
    return {.action = Plan::kMark,
            .time = type.IndexOfNumber("startTime"),
            .subject = type.IndexOf("name")};
  }
  const std::string_view name = JdkEventName(type.name);
  if (name == "DataLoss") return {.action = Plan::kLoss, .subject = type.IndexOfNumber("amount")};
  Plan plan;
  for (const SampleEvent& event : kSampleEvents) {
    if (event.name != name) continue;
    plan.sources.push_back(event.source);
    if (event.source != wanted) continue;
    plan.action = Plan::kSample;
    plan.time = type.IndexOfNumber("startTime");
    plan.subject = type.IndexOfNumber("stackTrace");
    if (!event.weight.empty()) plan.weight = type.IndexOfNumber(event.weight);
    if (type.Has("state")) plan.thread_state = type.IndexOfNumber("state");
  }
  return plan;
}

// Events come before the constants that they refer to, so it first collects ids and then
// resolves them.
class Collector {
 public:
  Collector(Chunk& chunk, Source source, Findings& findings)
      : chunk_(chunk), source_(source), findings_(findings), plans_(chunk.types().all().size()) {
    chunk.Scan([this](const Type* type, Cursor event) {
      if (type == nullptr) {
        ++findings_.odd_events;
      } else if (const Plan& plan = PlanOf(*type); plan.action != Plan::kPass) {
        Take(*type, plan, event);
      } else if (event.left() > kLongestUnchecked) {
        ReadValues(event, *type, values_);
        if (event.left() > 0) ++findings_.odd_events;
      }
    });
  }

  ChunkSamples Resolve(ProfileBuilder& builder) && {
    if (stack_type_ != nullptr) {
      StackDecoder decoder(chunk_, *stack_type_, builder);
      for (const uint64_t id : stack_ids_) result_.stacks.push_back(decoder.Decode(id));
      findings_.unnamed_methods += decoder.unnamed_methods();
    }
    for (const auto& [time, name] : marks_) {
      const std::optional<std::string> test = chunk_.Text(*name.first, name.second);
      if (!test) ++findings_.unnamed_tests;
      result_.marks.push_back({time, test.value_or("")});
    }
    for (const auto& [field, id] : thread_states_) {
      if (chunk_.Text(*field, id) == "STATE_SLEEPING") findings_.sleeping_threads = true;
    }
    return std::move(result_);
  }

 private:
  using Reference = std::pair<const Field*, uint64_t>;

  const Plan& PlanOf(const Type& type) {
    std::optional<Plan>& plan = plans_[type.index];
    if (!plan) {
      plan = PlanFor(type, source_);
      findings_.sources.insert(plan->sources.begin(), plan->sources.end());
    }
    return *plan;
  }

  void Take(const Type& type, const Plan& plan, Cursor event) {
    ReadValues(event, type, values_);
    if (event.left() > 0) ++findings_.odd_events;
    const auto time = static_cast<int64_t>(values_[plan.time]);
    const Reference subject{&type.fields[plan.subject], values_[plan.subject]};
    if (plan.action == Plan::kMark) {
      marks_.emplace_back(time, subject);
    } else if (plan.action == Plan::kLoss) {
      findings_.lost_bytes += subject.second;
    } else {
      const uint64_t weight = plan.weight ? values_[*plan.weight] : 1;
      if (weight > INT64_MAX - findings_.weight) event.Fail("an event has an impossible weight");
      findings_.weight += weight;
      result_.samples.push_back({time, StackIndex(subject), weight});
      if (plan.thread_state) {
        thread_states_.insert({&type.fields[*plan.thread_state], values_[*plan.thread_state]});
      }
    }
  }

  uint32_t StackIndex(const Reference& stack) {
    stack_type_ = stack.first->type;
    return stack_indexes_.Get(stack.second, [&] {
      stack_ids_.push_back(stack.second);
      return stack_ids_.size() - 1;
    });
  }

  Chunk& chunk_;
  Source source_;
  Findings& findings_;
  // For each type, made when its first event comes.
  std::vector<std::optional<Plan>> plans_;
  Values values_;
  const Type* stack_type_ = nullptr;
  std::vector<uint64_t> stack_ids_;
  IdMap stack_indexes_;
  std::vector<std::pair<int64_t, Reference>> marks_;
  std::set<Reference> thread_states_;
  ChunkSamples result_;
};

}  // namespace

ChunkSamples ReadSamples(Chunk& chunk, Source source, ProfileBuilder& builder, Findings& findings) {
  return Collector(chunk, source, findings).Resolve(builder);
}

}  // namespace hotgrid::jfr
