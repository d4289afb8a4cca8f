#include "worker/host/machine.h"

#include <fmt/core.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "common/digest.h"

namespace hotgrid {

proto::Machine DescribeMachine(const SystemFiles& system, const std::string& node) {
  utsname names{};
  uname(&names);
  proto::Machine machine;
  machine.set_hostname(ValidUtf8(names.nodename));
  machine.set_kernel(ValidUtf8(fmt::format(
      "{} {} {}", names.sysname, system.ReadText("proc/sys/kernel/osrelease"), names.machine)));
  machine.set_os(system.ReadField("etc/os-release", "PRETTY_NAME", '='));
  machine.set_cpu(system.ReadField("proc/cpuinfo", "model name", ':'));
  machine.set_cores(sysconf(_SC_NPROCESSORS_ONLN));
  machine.set_memory_bytes(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  machine.set_node(ValidUtf8(node));

  // The machine-id is not to be published, and it is copied with a disk image, so hash it together
  // with the processor. A container often has none. A cluster's nodes may all have one image, or
  // get a new id at each boot.
  const std::string installation = node.empty() ? system.ReadText("etc/machine-id") : node;
  Digest id;
  id.AddField(installation.empty() ? machine.hostname() : installation);
  id.AddField(machine.cpu());
  machine.set_id(id.Finish().substr(0, 16));
  return machine;
}

std::string BootId(const SystemFiles& system) {
  return system.ReadText("proc/sys/kernel/random/boot_id");
}

}  // namespace hotgrid
