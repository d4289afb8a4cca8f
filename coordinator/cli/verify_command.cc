#include <spdlog/spdlog.h>

#include <iostream>

#include "common/text.h"
#include "coordinator/cli/replication_commands.h"
#include "coordinator/package/verify.h"

namespace hotgrid {
namespace {

std::string Summary(const package::Verification& found) {
  std::string text = fmt::format("{}: the checksums match, and {} follow from {}.",
                                 found.unchecked.empty() ? "Verified" : "Partly verified",
                                 Count(found.figures, "figure"), Count(found.repeats, "repeat"));
  if (found.verdicts > 0) {
    text += fmt::format(" The timings of {} give the stored verdicts.",
                        Count(found.verdicts, "version"));
  }
  if (found.repeats_without_stacks == 0) return text + " Each list follows from its stacks.";
  return fmt::format("{} {} came without stacks, by which a list could be checked.", text,
                     Count(found.repeats_without_stacks, "repeat"));
}

}  // namespace

int VerifyCommand(const VerifyOptions& options) {
  const package::Verification found = package::Verify(options.file);
  Table table{{{"file"}, {"difference"}}};
  for (const auto& [file, what] : found.differences) table.rows.push_back({file, what});

  if (!table.rows.empty() || !IsForPeople(options.format)) {
    Print(table, options.format, std::cout);
  } else {
    std::cout << Summary(found) << '\n';
  }
  std::cout.flush();
  for (const std::string& warning : found.warnings) spdlog::warn("{}", Printable(warning));
  if (table.rows.empty()) return kExitDone;
  spdlog::error("{} is not verified: it has {}", options.file,
                Count(table.rows.size(), "difference"));
  return kExitFailed;
}

}  // namespace hotgrid
