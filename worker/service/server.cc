#include "worker/service/server.h"

#include <grpc/grpc_security_constants.h>
#include <grpcpp/server_builder.h>
#include <spdlog/spdlog.h>
#include <sys/stat.h>

#include "common/digest.h"
#include "common/error.h"
#include "common/explain.h"
#include "common/grpc_log.h"
#include "common/text.h"
#include "proto/worker.grpc.pb.h"
#include "worker/service/jdk_probe_cache.h"

namespace hotgrid {
namespace {

using grpc::ServerContext;
using grpc::Status;
using PieceWriter = grpc::ServerWriter<proto::Piece>;

// The RPC boundary, where exceptions become statuses.
Status StatusOf(const std::function<void()>& call) {
  // A status travels in a header, which gRPC limits to 8 KiB.
  constexpr size_t kMaxMessageSize = 2000;
  const auto failure = [&](grpc::StatusCode code, std::string_view message) {
    return Status(code, ValidUtf8(message.substr(0, kMaxMessageSize)));
  };
  try {
    call();
    return Status::OK;
  } catch (const Interrupted&) {
    return failure(grpc::UNAVAILABLE, "the worker is stopping");
  } catch (const InputError& error) {
    return failure(grpc::INVALID_ARGUMENT, error.what());
  } catch (const std::exception& error) {
    return failure(grpc::ABORTED, Explain(error));
  }
}

void Send(std::string_view bytes, PieceWriter& writer) {
  constexpr size_t kPieceSize = 1 << 20;
  proto::Piece piece;
  for (size_t start = 0; start < bytes.size(); start += kPieceSize) {
    piece.mutable_data()->assign(bytes.substr(start, kPieceSize));
    if (!writer.Write(piece)) throw Error("the coordinator hung up");
  }
}

std::shared_ptr<grpc::ServerCredentials> ServerCredentialsOf(
    const std::optional<Credentials>& credentials) {
  if (!credentials) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions options(
      GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  options.pem_root_certs = credentials->authority;
  options.pem_key_cert_pairs.push_back({credentials->key, credentials->certificate});
  return grpc::SslServerCredentials(options);
}

}  // namespace

class Service final : public proto::Worker::Service {
 public:
  Service(bool has_tls, Spool& spool, Queue& queue, Backend& backend)
      : has_tls_(has_tls), spool_(spool), queue_(queue), backend_(backend) {}

  Status Describe(ServerContext* call, const proto::DescribeRequest* request,
                  proto::Description* description) override {
    return Handle(*call, [&] {
      description->set_protocol_version(proto::PROTOCOL_VERSION);
      description->set_hotgrid_version(HOTGRID_VERSION);
      description->set_instance(instance_);
      backend_.Describe(*request, *description);
      queue_.Describe(request->store(), *description);
      AddDamageTo(*description);
    });
  }

  Status FindJdk(ServerContext* call, const proto::FindJdkRequest* request,
                 proto::JdkAnswer* answer) override {
    return Handle(*call, [&] { *answer = FindJdkWithCache(*request, spool_, queue_, backend_); });
  }

  Status Upload(ServerContext* call, grpc::ServerReader<proto::Piece>* reader,
                proto::Done*) override {
    return HandleBetweenMeasurements(*call, [&] {
      const fs::path incoming = spool_.ArchivesFolder() / ("incoming-" + RandomId());
      DurableFile file(incoming);
      Digest digest;
      for (proto::Piece piece; reader->Read(&piece);) {
        file.Append(piece.data());
        digest.Add(piece.data());
      }
      // If a truncated upload is not noticed here, it gets a digest that no job asks for.
      if (call->IsCancelled()) throw Error("the coordinator hung up");
      file.Commit();
      fs::rename(incoming, spool_.ArchivesFolder() / digest.Finish());
      SyncFolder(spool_.ArchivesFolder());
    });
  }

  Status Submit(ServerContext* call, const proto::Job* job, proto::Submitted* submitted) override {
    return HandleBetweenMeasurements(*call,
                                     [&] { submitted->set_needs_archive(!queue_.Submit(*job)); });
  }

  Status Resume(ServerContext* call, const proto::StoreName* request, proto::Done*) override {
    return Handle(*call, [&] { queue_.Resume(request->store()); });
  }

  Status Withdraw(ServerContext* call, const proto::WithdrawRequest* request,
                  proto::Withdrawal* withdrawal) override {
    return Handle(*call, [&] { withdrawal->set_result(queue_.Withdraw(*request)); });
  }

  Status Listen(ServerContext* call, const proto::ListenRequest* request,
                PieceWriter* writer) override {
    return Handle(*call, [&] {
      auto response = queue_.Listen(*request, [&] { return call->IsCancelled(); });
      if (response) AddDamageTo(*response);
      // The end of a pause is an empty message, which still needs a piece.
      if (response && response->ByteSizeLong() == 0) writer->Write({});
      if (response) Send(response->SerializeAsString(), *writer);
    });
  }

  Status Download(ServerContext* call, const proto::DownloadRequest* request,
                  PieceWriter* writer) override {
    return HandleBetweenMeasurements(*call, [&] {
      ReadPieces(queue_.RecordingPath(*request),
                 [&](std::string_view piece) { Send(piece, *writer); });
    });
  }

  Status Acknowledge(ServerContext* call, const proto::EventName* name, proto::Done*) override {
    return Handle(*call, [&] { queue_.Acknowledge(*name); });
  }

 private:
  template <typename Answer>
  void AddDamageTo(Answer& answer) {
    for (const std::string& message : spool_.damage().Take()) answer.add_damage(message);
  }

  // TLS has checked the signature. The same authority signs for workers, so check the name too.
  Status Handle(const ServerContext& call, const std::function<void()>& work) const {
    if (has_tls_) {
      const auto context = call.auth_context();
      const auto names = context->FindPropertyValues(GRPC_X509_CN_PROPERTY_NAME);
      if (names.size() != 1 || names.front() != kCoordinatorName) {
        return {grpc::PERMISSION_DENIED, "only a coordinator's certificate may command a worker"};
      }
    }
    return StatusOf(work);
  }

  Status HandleBetweenMeasurements(const ServerContext& call,
                                   const std::function<void()>& work) const {
    return Handle(call, [&] { queue_.RunBetweenMeasurements(/*may_block=*/true, work); });
  }

  bool has_tls_;
  Spool& spool_;
  Queue& queue_;
  Backend& backend_;
  std::string instance_ = RandomId();
};

struct Server::Impl {
  Service service;
  std::unique_ptr<grpc::Server> server = {};
  int port = 0;
};

Server::Server(const std::string& address, const std::optional<Credentials>& credentials,
               Spool& spool, Queue& queue, Backend& backend)
    : impl_(new Impl{{credentials.has_value(), spool, queue, backend}}) {
  RedirectGrpcLog(spdlog::level::warn);
  grpc::ServerBuilder builder;
  builder.AddListeningPort(address, ServerCredentialsOf(credentials), &impl_->port);
  // A job carries its patches and its list of tests.
  builder.SetMaxReceiveMessageSize(256 << 20);
  // Otherwise a second worker would silently share the port.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  if (credentials) {
    // Pings end the calls of a coordinator that has vanished. It sends its own for the same reason.
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 60'000);
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 30'000);
    builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
    builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PING_STRIKES, 0);
  }
  builder.RegisterService(&impl_->service);
  const mode_t mask = umask(0077);
  impl_->server = builder.BuildAndStart();
  umask(mask);
  if (!impl_->server) {
    throw Error("cannot listen on {}; is it this machine's, and is it free?", address);
  }
}

Server::~Server() {
  impl_->server->Shutdown(std::chrono::system_clock::now() + std::chrono::milliseconds(200));
}

int Server::port() const { return impl_->port; }

}  // namespace hotgrid
