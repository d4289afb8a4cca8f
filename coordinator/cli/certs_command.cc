#include <spdlog/spdlog.h>

#include <algorithm>
#include <cctype>
#include <iostream>
#include <map>

#include "common/error.h"
#include "common/text.h"
#include "coordinator/cli/commands.h"
#include "coordinator/fleet/certificate_authority.h"

namespace hotgrid {
namespace {

using HostsByWorker = std::map<std::string, std::vector<std::string>>;

bool IsMadeOf(std::string_view text, std::string_view punctuation) {
  return !text.empty() && std::ranges::all_of(text, [&](unsigned char c) {
    return std::isalnum(c) != 0 || punctuation.find(static_cast<char>(c)) != std::string_view::npos;
  });
}

void AddWorker(const std::string& flag, HostsByWorker& workers) {
  const auto refuse = [&](const char* why) { throw InputError("--worker {}: {}", flag, why); };
  const size_t equals = flag.find('=');
  if (equals == std::string::npos) refuse("expected NAME=HOST, such as lab1=lab1.example.org");
  const std::string name = flag.substr(0, equals);
  if (!IsMadeOf(name, "._-") || name.starts_with('.')) {
    refuse("a name has only letters, digits and \"._-\", and no leading \".\"");
  }
  if (name == CertificateAuthority::kOwnFolder ||
      name == CertificateAuthority::kCoordinatorFolder) {
    refuse("that folder is not a worker's; choose another name");
  }
  for (const std::string_view host : Split(std::string_view(flag).substr(equals + 1), ',')) {
    const bool is_ipv6 = std::ranges::count(host, ':') > 1;
    if (is_ipv6 ? !IsIpAddress(std::string(host)) : !IsMadeOf(host, "._-")) {
      refuse("a host is a name or an IP address, without a port");
    }
    workers[name].emplace_back(host);
  }
}

}  // namespace

int CertsCommand(const CertsOptions& options) {
  HostsByWorker workers;
  for (const std::string& flag : options.workers) AddWorker(flag, workers);
  const fs::path folder = options.folder;
  if (fs::exists(folder) && !fs::is_directory(folder)) {
    throw InputError("{} is not a folder", folder.native());
  }
  const CertificateAuthority authority(folder);
  if (workers.empty()) workers = authority.Workers();

  Table table{{{"folder"}, {"hosts"}, {"state"}}};
  const auto provide = [&](const std::string& name, Role role,
                           const std::vector<std::string>& hosts) {
    const bool existed = fs::exists(folder / name / kCertificateFile);
    const bool written = authority.EnsureCertificate(name, role, hosts, options.days);
    table.rows.push_back({(folder / name).native(), Join(hosts, " "),
                          std::string(!written  ? "kept"
                                      : existed ? "renewed"
                                                : "made")});
  };
  provide(CertificateAuthority::kCoordinatorFolder, Role::kCoordinator, {});
  for (const auto& [name, hosts] : workers) provide(name, Role::kWorker, hosts);
  Print(table, options.format, std::cout);
  spdlog::info("give each worker its own folder and no other, and keep {} to yourself",
               (folder / CertificateAuthority::kOwnFolder).native());
  return kExitDone;
}

}  // namespace hotgrid
