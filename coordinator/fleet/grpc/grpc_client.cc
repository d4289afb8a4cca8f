#include "coordinator/fleet/grpc/grpc_client.h"

#include <grpcpp/create_channel.h>

#include "common/grpc_log.h"
#include "proto/worker.grpc.pb.h"

namespace hotgrid {
namespace {

using Stub = proto::Worker::Stub;

// One call, which a request to stop cancels.
class Call {
 public:
  explicit Call(const std::stop_token& stop)
      : stop_(stop), on_stop_(stop, [this] { context_.TryCancel(); }) {}

  grpc::ClientContext* context() { return &context_; }

  void Check(const grpc::Status& status) const {
    if (status.ok()) return;
    if (stop_.stop_requested()) throw Interrupted();
    const std::string& message = status.error_message();
    switch (status.error_code()) {
      case grpc::INVALID_ARGUMENT:
        throw InputError("{}", message);
      case grpc::ABORTED:
      case grpc::RESOURCE_EXHAUSTED:
        throw WorkerFault("{}", message);
      case grpc::PERMISSION_DENIED:
        throw WorkerUnavailable(UnavailableCause::kBadCertificate, "it refuses our certificate: {}",
                                message);
      case grpc::UNIMPLEMENTED:
        throw WorkerUnavailable(UnavailableCause::kOtherProtocol,
                                "what answers there is no hotgrid-worker");
      default:
        throw WorkerUnavailable(UnavailableCause::kUnreachable, "it does not answer: {}", message);
    }
  }

 private:
  std::stop_token stop_;
  grpc::ClientContext context_;
  std::stop_callback<std::function<void()>> on_stop_;
};

std::shared_ptr<grpc::Channel> OpenChannel(const std::string& address,
                                           const std::optional<Credentials>& credentials) {
  RedirectGrpcLog(spdlog::level::debug);
  grpc::ChannelArguments arguments;
  // Otherwise a new channel inherits the back-off of one that failed.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetMaxReceiveMessageSize(-1);
  if (!credentials) {
    return grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
  }
  // Only pings tell a worker that is frozen or cut off from one that has nothing to say.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 15'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 15'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // A web proxy in the environment is meant for the internet.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  const auto security =
      grpc::SslCredentials({credentials->authority, credentials->key, credentials->certificate});
  return grpc::CreateCustomChannel("dns:///" + address, security, arguments);
}

void LogDamage(const google::protobuf::RepeatedPtrField<std::string>& messages) {
  for (const std::string& message : messages) spdlog::warn("{}", message);
}

class GrpcClient final : public WorkerClient {
 public:
  GrpcClient(const std::shared_ptr<grpc::Channel>& channel, std::string store, std::stop_token stop,
             std::function<void()> on_acknowledge)
      : stub_(channel),
        store_(std::move(store)),
        stop_(std::move(stop)),
        on_acknowledge_(std::move(on_acknowledge)) {}

  proto::Description Describe(const std::optional<proto::Slurm>& slurm) override {
    proto::DescribeRequest request;
    request.set_store(store_);
    if (slurm) *request.mutable_slurm() = *slurm;
    Call call(stop_);
    // It is the first call on a connection, and no ping guards a handshake.
    const std::chrono::seconds timeout(slurm ? 300 : 15);
    call.context()->set_deadline(std::chrono::system_clock::now() + timeout);
    proto::Description worker;
    call.Check(stub_.Describe(call.context(), request, &worker));
    if (worker.protocol_version() != proto::PROTOCOL_VERSION) {
      throw WorkerUnavailable(
          UnavailableCause::kOtherProtocol,
          "it is hotgrid {} with protocol version {}, and this is hotgrid {} with "
          "protocol version {}; install the same version of both",
          worker.hotgrid_version(), worker.protocol_version(), HOTGRID_VERSION,
          static_cast<int>(proto::PROTOCOL_VERSION));
    }
    LogDamage(worker.damage());
    return worker;
  }

  proto::JdkAnswer FindJdk(const proto::FindJdkRequest& request) override {
    return Ask(&Stub::FindJdk, request);
  }

  void Submit(proto::Job job, const fs::path& archive) override {
    job.set_store(store_);
    if (!Ask(&Stub::Submit, job).needs_archive()) return;
    Upload(archive);
    if (Ask(&Stub::Submit, job).needs_archive()) {
      throw WorkerFault("the source of {} changed on its way to the worker", job.cell());
    }
  }

  void Resume() override {
    proto::StoreName name;
    name.set_store(store_);
    Ask(&Stub::Resume, name);
  }

  proto::Withdrawal::Result Withdraw(const std::string& job, bool unless_started) override {
    proto::WithdrawRequest request;
    *request.mutable_job() = JobName(job);
    request.set_unless_started(unless_started);
    return Ask(&Stub::Withdraw, request).result();
  }

  std::optional<proto::ListenResponse> Listen(Duration timeout, const std::string& pause_reason,
                                              const std::stop_token& wake) override {
    proto::ListenRequest request;
    request.set_store(store_);
    request.set_wait_ms(timeout.count());
    request.set_pause_reason(pause_reason);
    Call call(stop_);
    const std::stop_callback on_wake(wake, [&] { call.context()->TryCancel(); });
    std::optional<std::string> bytes;
    const auto reader = stub_.Listen(call.context(), request);
    for (proto::Piece piece; reader->Read(&piece);) {
      bytes ? bytes->append(piece.data()) : bytes.emplace(piece.data());
    }
    const grpc::Status status = reader->Finish();
    if (status.error_code() == grpc::CANCELLED && wake.stop_requested()) return std::nullopt;
    call.Check(status);
    if (!bytes) return std::nullopt;
    proto::ListenResponse response;
    if (!response.ParseFromString(*bytes)) throw WorkerFault("it sent a damaged event");
    LogDamage(response.damage());
    return response;
  }

  void Download(const proto::Event& repeat, uint32_t index,
                const std::function<void(std::string_view)>& consume) override {
    proto::DownloadRequest request;
    *request.mutable_job() = JobName(repeat.job());
    request.set_repeat(repeat.repeat().number());
    request.set_index(index);
    Call call(stop_);
    const auto reader = stub_.Download(call.context(), request);
    for (proto::Piece piece; reader->Read(&piece);) consume(piece.data());
    call.Check(reader->Finish());
  }

  void Acknowledge(const proto::Event& event) override {
    proto::EventName name;
    *name.mutable_job() = JobName(event.job());
    name.set_sequence(event.sequence());
    Ask(&Stub::Acknowledge, name);
    if (on_acknowledge_) on_acknowledge_();
  }

 private:
  proto::JobName JobName(const std::string& job) const {
    proto::JobName name;
    name.set_store(store_);
    name.set_job(job);
    return name;
  }

  template <typename Request, typename Response>
  Response Ask(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
               const Request& request) {
    Call call(stop_);
    Response response;
    call.Check((stub_.*method)(call.context(), request, &response));
    return response;
  }

  void Upload(const fs::path& file) {
    Call call(stop_);
    proto::Done done;
    const auto writer = stub_.Upload(call.context(), &done);
    proto::Piece piece;
    ReadPieces(file, [&](std::string_view bytes) {
      piece.mutable_data()->assign(bytes);
      if (writer->Write(piece)) return;
      call.Check(writer->Finish());
      throw WorkerFault("it did not take all of a source");
    });
    writer->WritesDone();
    call.Check(writer->Finish());
  }

  Stub stub_;
  std::string store_;
  std::stop_token stop_;
  std::function<void()> on_acknowledge_;
};

}  // namespace

std::unique_ptr<WorkerClient> MakeGrpcClient(const std::string& address,
                                             const std::optional<Credentials>& credentials,
                                             std::string store, std::stop_token stop,
                                             std::function<void()> on_acknowledge) {
  return std::make_unique<GrpcClient>(OpenChannel(address, credentials), std::move(store),
                                      std::move(stop), std::move(on_acknowledge));
}

}  // namespace hotgrid
