#include <algorithm>
#include <iostream>
#include <set>

#include "common/digest.h"
#include "common/stop_signals.h"
#include "common/text.h"
#include "coordinator/cli/commands.h"
#include "coordinator/cli/noise_advice.h"
#include "coordinator/cli/store_path.h"
#include "coordinator/fleet/grpc/connect.h"
#include "coordinator/run/eligibility.h"
#include "coordinator/store/store.h"

namespace hotgrid {
namespace {

const char* NameOf(UnavailableCause cause) {
  switch (cause) {
    case UnavailableCause::kClosedPort:
      return "port closed";
    case UnavailableCause::kBadCertificate:
      return "bad certificate";
    case UnavailableCause::kExpiredCertificate:
      return "expired certificate";
    case UnavailableCause::kOtherProtocol:
      return "other protocol";
    case UnavailableCause::kBusy:
      return "busy";
    case UnavailableCause::kUnreachable:
      break;
  }
  return "unreachable";
}

std::string WithFullStop(const std::string& text) {
  return text.ends_with('?') ? text : text + ".";
}

struct Readiness {
  std::string state;
  std::string reason = {};
};
constexpr char kReady[] = "ready";

// Empty if the worker can run at least one of the cells that it might get.
std::string WhyNoCellCanRun(const Matrix& matrix, const WorkerInfo& info) {
  std::string reason;
  for (const Cell& cell : matrix.cells) {
    if (IsPinnedElsewhere(matrix, cell, info)) continue;
    const std::optional<MissingRequirement> problem = FindMissingRequirement(matrix, cell, info);
    if (!problem) return "";
    if (reason.empty()) reason = problem->place ? "it can run none of the cells" : problem->reason;
  }
  return reason;
}

Readiness ReadinessOf(const Matrix& matrix, const WorkerInfo& info) {
  const proto::Description& worker = info.description;
  if (info.unavailable) return {NameOf(info.unavailable->cause()), info.unavailable->what()};
  if (!info.slurm_error.empty()) return {"unfit", info.slurm_error};
  if (matrix.fleet.reboot && !worker.why_no_reboot().empty()) {
    return {"unfit", "it cannot reboot: " + worker.why_no_reboot()};
  }
  if (std::string why = WhyNoCellCanRun(matrix, info); !why.empty()) return {"unfit", why};
  if (!worker.pause_reason().empty()) return {"paused", worker.pause_reason()};
  if (worker.jobs().empty()) return {kReady};
  return {kReady, fmt::format("it holds {} of this store", Count(worker.jobs_size(), "job"))};
}

// What the worker can do with the matrix's JDKs.
struct Capabilities {
  std::vector<std::string> jdks;
  std::set<std::string> profilers;
  // Of the profilers that the matrix's cells use.
  std::set<std::string> engines;
  std::vector<std::string> remarks;
};

bool IsUsed(const Matrix& matrix, const proto::Probe& probe) {
  return std::ranges::any_of(matrix.cells, [&](const Cell& cell) {
    return ProfilerProbeOf(matrix, cell).SerializeAsString() == probe.SerializeAsString();
  });
}

// Empty if no other is better.
std::string HowToGetABetterEngine(const std::set<std::string>& engines) {
  const auto is_timer_of_async = [](const std::string& engine) {
    return engine.starts_with("async-profiler") && UsesCpuTimers(engine);
  };
  if (std::ranges::none_of(engines, is_timer_of_async)) return "";
  return "Its kernel denies perf events, so a timer takes only one sample for each tick, and a "
         "stable ranking needs more forks. `sysctl kernel.perf_event_paranoid=1` permits them, as "
         "the Ansible role does; a container must also allow the call perf_event_open.";
}

void AddProbeResult(const proto::ProbeResult& result, Capabilities& capabilities) {
  const std::string& type = result.probe().profiler().type();
  if (result.outcome() == proto::ProbeResult::OUTCOME_LACKING) {
    const std::string remark = WithFullStop(result.reason());
    if (std::ranges::count(capabilities.remarks, remark) == 0)
      capabilities.remarks.push_back(remark);
  } else if (result.outcome() != proto::ProbeResult::OUTCOME_UNSUITED && TakesSamples(type)) {
    capabilities.profilers.insert(type);
  }
}

Capabilities CapabilitiesOf(const Matrix& matrix, const WorkerInfo& info) {
  Capabilities capabilities;
  for (const NamedJdk& named : matrix.jdks) {
    if (!info.jdks.contains(named.request.SerializeAsString())) continue;
    const proto::JdkAnswer& answer = info.JdkAnswerFor(named.request);
    const proto::Jdk& jdk = answer.jdk();
    for (const proto::ProbeResult& result : answer.results()) {
      AddProbeResult(result, capabilities);
      if (!result.engine().empty() && IsUsed(matrix, result.probe())) {
        capabilities.engines.insert(result.engine());
      }
    }
    capabilities.jdks.push_back(fmt::format("{}: {}", named.name,
                                            answer.has_jdk()         ? jdk.build()
                                            : answer.needs_install() ? "to be installed"
                                            : answer.is_measuring() ? "not probed while it measures"
                                                                    : "missing"));
    if (answer.has_why_missing())
      capabilities.remarks.push_back(WithFullStop(answer.why_missing()));
  }
  if (std::string advice = HowToGetABetterEngine(capabilities.engines); !advice.empty()) {
    capabilities.remarks.push_back(std::move(advice));
  }
  return capabilities;
}

std::vector<Value> ConditionValues(const proto::Conditions& set) {
  const auto text = [](const std::string& value) { return value.empty() ? "unknown" : value; };
  const auto flag = [&](bool is_known, bool on) {
    return text(!is_known ? "" : on ? "on" : "off");
  };
  return {text(set.governor()),
          flag(set.has_turbo(), set.turbo()),
          flag(set.has_smt(), set.smt()),
          flag(set.has_aslr(), set.aslr()),
          text(set.huge_pages()),
          flag(set.has_swap_bytes(), set.swap_bytes() > 0),
          text(set.has_celsius() ? fmt::format("{:.0f}", set.celsius()) : ""),
          text(set.virtualisation())};
}

template <typename T>
std::vector<T> Concatenated(std::initializer_list<std::vector<T>> parts) {
  std::vector<T> all;
  for (const std::vector<T>& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

}  // namespace

int WorkersCommand(const WorkersOptions& options) {
  const Matrix matrix = LoadMatrix(options.matrix);
  const StopSignals signals;
  const fs::path path = StorePathFor(options.store, matrix.name);
  const TemporaryFolder state;
  Fleet fleet =
      MakeFleet(matrix.fleet, fs::exists(path) ? Store::OpenToRead(path).id() : RandomId(),
                state.path(), signals.token());
  std::vector<WorkerInfo> infos = QueryWorkers(matrix, fleet, /*may_block=*/false);
  ProbeAllProfilers(matrix, fleet, infos);

  const std::vector<Column> about = {{"worker"}, {"address"},   {"state"}, {"hostname"},
                                     {"jdks"},   {"profilers"}, {"reboot"}};
  const std::vector<Column> noise = {{"governor"},   {"turbo"}, {"smt"},     {"aslr"},
                                     {"huge_pages"}, {"swap"},  {"celsius"}, {"virtualisation"}};
  // People get the long texts below two narrow tables.
  Table all{Concatenated<Column>({about, {{"reason"}}, noise, {{"advice"}, {"engines"}}})};
  Table workers{about};
  Table sources{.columns = Concatenated<Column>({{{"worker"}}, noise}),
                .title = "Sources of noise"};
  size_t ready = 0;
  for (size_t i = 0; i < infos.size(); ++i) {
    const WorkerInfo& info = infos[i];
    const proto::Description& worker = info.description;
    const auto [readiness, reason] = ReadinessOf(matrix, info);
    const Capabilities capabilities = CapabilitiesOf(matrix, info);
    const std::vector<Value> row = {
        info.worker,
        matrix.fleet.workers[i].Address(),
        readiness,
        worker.machine().hostname(),
        Join(capabilities.jdks, "; "),
        Join({capabilities.profilers.begin(), capabilities.profilers.end()}, " "),
        std::string(info.unavailable                 ? ""
                    : worker.why_no_reboot().empty() ? "yes"
                                                     : "no")};
    const std::vector<Value> conditions = ConditionValues(worker.conditions());
    const std::string remarks = Join(
        reason.empty() ? capabilities.remarks
                       : Concatenated<std::string>({{WithFullStop(reason)}, capabilities.remarks}),
        " ");
    const std::string advice = Join(NoiseAdvice(worker.conditions()), " ");
    const std::string engines =
        Join({capabilities.engines.begin(), capabilities.engines.end()}, "; ");
    ready += readiness == kReady ? 1 : 0;

    all.rows.push_back(Concatenated<Value>({row, {remarks}, conditions, {advice, engines}}));
    workers.rows.push_back(row);
    if (!engines.empty()) workers.notes.push_back(info.worker + " samples with " + engines + ".");
    if (!remarks.empty()) workers.notes.push_back(info.worker + ": " + remarks);
    if (!worker.has_conditions()) continue;
    sources.rows.push_back(Concatenated<Value>({{info.worker}, conditions}));
    if (!advice.empty()) sources.notes.push_back(info.worker + ": " + advice);
  }

  workers.lead = {fmt::format("{} of {} can take jobs.", ready, Count(infos.size(), "worker"))};
  if (!IsForPeople(options.format)) {
    Print(all, options.format, std::cout);
  } else {
    PrintAll(sources.rows.empty() ? std::vector{workers} : std::vector{workers, sources},
             options.format, std::cout);
  }
  return ready == infos.size() ? kExitDone : kExitFailed;
}

}  // namespace hotgrid
