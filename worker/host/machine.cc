#include "worker/host/machine.h"

#include <fmt/core.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "common/digest.h"
#include "common/text.h"

namespace hotgrid {
namespace {

std::string Content(const fs::path& file) {
  return ValidUtf8(Trim(TryReadFile(file).value_or("")));
}

// The value on the first line that reads KEY, `separator`, VALUE.
std::string Field(const fs::path& file, std::string_view key, char separator) {
  const std::string content = Content(file);
  for (const std::string_view line : Lines(content)) {
    const size_t split = line.find(separator);
    if (split == std::string_view::npos || Trim(line.substr(0, split)) != key) continue;
    std::string value(Trim(line.substr(split + 1)));
    std::erase(value, '"');
    return value;
  }
  return "";
}

}  // namespace

proto::Machine DescribeMachine() {
  utsname names{};
  uname(&names);
  proto::Machine machine;
  machine.set_hostname(ValidUtf8(names.nodename));
  machine.set_kernel(
      ValidUtf8(fmt::format("{} {} {}", names.sysname, names.release, names.machine)));
  machine.set_os(Field("/etc/os-release", "PRETTY_NAME", '='));
  machine.set_cpu(Field("/proc/cpuinfo", "model name", ':'));
  machine.set_cores(sysconf(_SC_NPROCESSORS_ONLN));
  machine.set_memory_bytes(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));

  // The machine-id is not to be published, and it is copied with a disk image, so hash it together
  // with the processor. A container often has none.
  const std::string installation = Content("/etc/machine-id");
  Digest id;
  id.AddField(installation.empty() ? machine.hostname() : installation);
  id.AddField(machine.cpu());
  machine.set_id(id.Finish().substr(0, 16));
  return machine;
}

std::string BootId() { return Content("/proc/sys/kernel/random/boot_id"); }

}  // namespace hotgrid
