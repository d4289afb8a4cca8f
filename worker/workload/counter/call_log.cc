#include "worker/workload/counter/call_log.h"

#include "common/error.h"
#include "common/profile/java_names.h"
#include "common/text.h"
#include "worker/project/java/records.h"

namespace hotgrid {
namespace {

// Throws unless the field is a number below `limit`.
uint64_t NumberIn(const Record& record, size_t field, uint64_t limit = UINT64_MAX) {
  const auto number = field < record.size() ? ParseNumber<uint64_t>(record[field]) : std::nullopt;
  if (!number || *number >= limit) throw Error("the counting agent's file is damaged");
  return *number;
}

void AddCallsRecord(const Record& record, CallLog& log) {
  const auto thread = static_cast<uint32_t>(NumberIn(record, 1));
  for (size_t i = 2; i < record.size(); i += 2) {
    log.periods.back().calls.push_back(
        {static_cast<uint32_t>(NumberIn(record, i, log.methods.size())), thread,
         NumberIn(record, i + 1), record[0] != "calls"});
  }
}

}  // namespace

CallLog ReadCallLog(const fs::path& file) {
  CallLog log;
  for (const Record& record : ReadRecords(file)) {
    const std::string& kind = record.at(0);
    if (kind == "done") return log;
    if (kind == "error") throw InputError("counting is not exact: {}", record.at(1));
    if (kind == "method") {
      log.methods.push_back({{StableClassName(ValidUtf8(record.at(1))), ValidUtf8(record.at(2)),
                              ValidUtf8(record.at(3))},
                             !record.at(4).empty()});
    } else if (kind == "period") {
      log.periods.back().nanoseconds = NumberIn(record, 1);
      log.periods.push_back({record.at(2), ValidUtf8(record.at(3))});
    } else if (kind == "lived") {
      log.lives.push_back({static_cast<uint32_t>(NumberIn(record, 1)),
                           NumberIn(record, 2, log.periods.size()), log.periods.size() - 1});
    } else {
      AddCallsRecord(record, log);
    }
  }
  throw Error("a JVM left no count of its calls, as it halted, crashed or was killed");
}

}  // namespace hotgrid
