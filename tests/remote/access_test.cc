// Who may command a worker, and what the user is told of one that cannot be commanded.

#include <fmt/core.h>

#include <csignal>

#include "common/text.h"
#include "coordinator/fleet/certificate_authority.h"
#include "coordinator/fleet/grpc/grpc_client.h"
#include "tests/remote/remote_lab.h"
#include "worker/service/server.h"

namespace hotgrid {
namespace {

using Access = RemoteLab;
using ::testing::AllOf;

// Describes itself as a later version would.
class FutureBackend final : public Backend {
 public:
  void Describe(const proto::DescribeRequest& /*request*/,
                proto::Description& description) override {
    description.set_protocol_version(99);
  }
  proto::JdkAnswer FindJdk(const proto::FindJdkRequest& /*request*/) override { return {}; }
  std::optional<proto::AttemptEnded> RunAttempt(const AttemptContext& /*context*/) override {
    return {};
  }
};

TEST_F(Access, OnlyACoordinatorsCertificateIsServed) {
  StartWorker("a");
  Shell("hotgrid certs certs --worker b=127.0.0.1 && hotgrid certs other");
  const Credentials ours = LoadCredentials(Path("certs/coordinator"));
  const auto describe_as = [&](const std::optional<Credentials>& client) {
    return MakeGrpcClient(AddressOf("a"), client, "1", {})->Describe(std::nullopt);
  };
  const auto trusting_ours = [&](const std::string& folder) {
    Credentials credentials = LoadCredentials(Path(folder));
    credentials.authority = ours.authority;
    return credentials;
  };
  EXPECT_THROW(describe_as(std::nullopt), WorkerUnavailable);
  EXPECT_THROW(describe_as(Credentials{ours.authority, "", ""}), WorkerUnavailable);
  for (const char* folder : {"other/coordinator", "certs/a", "certs/b", "certs/authority"}) {
    EXPECT_THROW(describe_as(trusting_ours(folder)), WorkerUnavailable) << folder;
  }
  EXPECT_EQ(describe_as(ours).hotgrid_version(), HOTGRID_VERSION);
}

TEST_F(Access, AWorkerHasNoWayToDoWithoutTls) {
  EXPECT_THAT(Shell("hotgrid-worker --listen 127.0.0.1:0 --state s", 2).errors,
              HasSubstr("--certs is required"));
  EXPECT_THAT(Shell("hotgrid-worker --listen 127.0.0.1:0 --state s --certs nowhere", 2).errors,
              HasSubstr("nowhere/ca.pem"));
  StartWorker("a");
  EXPECT_THAT(
      Shell("hotgrid-worker --state s --certs certs/a --listen " + AddressOf("a"), 1).errors,
      HasSubstr("cannot listen"));
}

TEST_F(Access, CertsAddsWorkersAndRenewsOnlyWhatNoLongerServes) {
  const auto certs = [&](const std::string& flags) {
    return Shell("hotgrid certs certs --format csv " + flags).output;
  };
  certs("--worker a=a.example.org --worker b=10.0.0.2");
  const std::string key = ReadFile(Path("certs/a/key.pem"));
  CertificateAuthority(Path("certs")).EnsureCertificate("old", Role::kWorker, {"h"}, -1);
  EXPECT_THAT(
      Lines(certs("--worker a=a.example.org b=10.0.0.2,::1 c=c old=h")),
      ElementsAre("folder,hosts,state", "certs/coordinator,,kept", "certs/a,a.example.org,kept",
                  "certs/b,10.0.0.2 ::1,renewed", "certs/c,c,made", "certs/old,h,renewed"));
  EXPECT_EQ(ReadFile(Path("certs/a/key.pem")), key);
  EXPECT_EQ(Shell("stat -c %a certs/*/key.pem | uniq").output, "600\n");

  CertificateAuthority(Path("certs"))
      .EnsureCertificate("soon", Role::kWorker, {"h", "10.0.0.3"}, 10);
  EXPECT_THAT(Lines(certs("")), ::testing::IsSupersetOf({"certs/a,a.example.org,kept",
                                                         "certs/soon,h 10.0.0.3,renewed"}));

  for (const char* flag : {"a", "../a=h", "coordinator=h", "a=h:7411", "a=", "'a=h,URI:x'"}) {
    EXPECT_THAT(Shell(fmt::format("hotgrid certs certs --worker {}", flag), 2).errors,
                HasSubstr("--worker "));
  }
  EXPECT_THAT(Shell("rm -r certs/authority && hotgrid certs certs", 2).errors,
              HasSubstr("put that back"));
}

TEST_F(Access, WorkersTellsTheTroublesApart) {
  Shell(
      "hotgrid certs certs --worker elsewhere=example.org distrustful=127.0.0.1 future=127.0.0.1 &&"
      "hotgrid certs other --worker foreign=127.0.0.1 && cp -r other/foreign certs/ &&"
      "cp other/foreign/ca.pem certs/distrustful/");
  CertificateAuthority(Path("certs"))
      .EnsureCertificate("expired", Role::kWorker, {"127.0.0.1"}, -1);
  for (const char* name :
       {"busy", "closed", "distrustful", "elsewhere", "expired", "foreign", "frozen", "good"}) {
    StartWorker(name);
  }
  WriteFile(Path("good/root/sys/devices/system/cpu/intel_pstate/no_turbo"), "0");
  kill(PidOf("frozen"), SIGSTOP);
  proto::Job job;
  job.add_repeats(1);
  job.set_id("1");
  job.set_cell("their/cell");
  job.mutable_recipe()->mutable_jdk()->set_home("/nowhere");
  MakeGrpcClient(AddressOf("busy"), LoadCredentials(Path("certs/coordinator")), "1", {})
      ->Submit(job, {});

  Spool spool(Path("future-state"));
  Queue queue(spool, {}, /*paused=*/true, {});
  FutureBackend backend;
  const Server future("127.0.0.1:0", LoadCredentials(Path("certs/future")), spool, queue, backend);
  StopWorker("closed");
  WriteGrid({"p"}, "");
  Shell(fmt::format("sed -i '/^workers:/a\\  future: {{address: 127.0.0.1:{}}}' grid.yaml",
                    future.port()));

  const std::string report = Shell("hotgrid workers grid.yaml --format csv", 1).output;
  const auto says = [](const char* state, const char* detail) {
    return AllOf(HasSubstr(fmt::format(",{},", state)), HasSubstr(detail));
  };
  const std::vector<std::string_view> lines = Lines(report);
  EXPECT_THAT(
      std::vector<std::string>(lines.begin() + 1, lines.end()),
      ElementsAre(says("other protocol", "version 99"), says("busy", "their/cell"),
                  says("port closed", "refused the connection"),
                  says("bad certificate", "the coordinator's certificate"),
                  says("bad certificate", "another host"),
                  says("expired certificate", "it expired on"),
                  says("bad certificate", "another authority"), says("unreachable", "frozen"),
                  AllOf(says("ready", "hprof jfr"), HasSubstr("unknown,on,unknown"),
                        HasSubstr("Turn turbo off"))));
}

TEST_F(Access, ARunWithNoWorkerToUseSaysWhyAndLeavesNoStore) {
  CertificateAuthority(Path("certs")).EnsureCertificate("coordinator", Role::kCoordinator, {}, -1);
  CertificateAuthority(Path("certs")).EnsureCertificate("a", Role::kWorker, {"127.0.0.1"}, 9);
  StartWorker("a");
  WriteGrid({"p"}, "");
  EXPECT_THAT(Shell("hotgrid run grid.yaml", 1).errors,
              HasSubstr("a: the coordinator's certificate is refused: it expired on"));
  EXPECT_THAT(ListFolder(Path("results")), IsEmpty());
}

}  // namespace
}  // namespace hotgrid
