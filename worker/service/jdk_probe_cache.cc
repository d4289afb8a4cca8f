#include "worker/service/jdk_probe_cache.h"

#include <spdlog/spdlog.h>

#include "common/digest.h"
#include "common/explain.h"
#include "worker/queue/checked_file.h"

namespace hotgrid {

proto::JdkAnswer FindJdkWithCache(const proto::FindJdkRequest& request, const Spool& spool,
                                  Queue& queue, Backend& backend) {
  proto::FindJdkRequest key = request;
  key.clear_may_block();
  const fs::path file = spool.folder() / "jdks" / DigestOf(key.SerializeAsString());
  proto::JdkAnswer answer;
  const auto probe = [&] {
    answer = backend.FindJdk(request);
    if (answer.needs_install()) return;
    try {
      WriteChecked(spool.disk(), file, answer);
    } catch (const std::runtime_error& error) {
      spdlog::warn("{}", Explain(error));
    }
  };

  if (queue.RunBetweenMeasurements(/*may_block=*/false, probe)) return answer;
  if (ReadChecked(spool.disk(), file, answer) == FileState::kValid) return answer;
  if (!queue.RunBetweenMeasurements(request.may_block(), probe)) answer.set_is_measuring(true);
  return answer;
}

}  // namespace hotgrid
