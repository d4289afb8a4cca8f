#include "coordinator/fleet/worker_client.h"

#include <grpcpp/create_channel.h>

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
    switch (status.error_code()) {
      case grpc::INVALID_ARGUMENT:
        throw InputError("{}", status.error_message());
      case grpc::UNAVAILABLE:
      case grpc::CANCELLED:
        throw WorkerGone("the worker does not answer: {}", status.error_message());
      default:
        throw Error("worker: {}", status.error_message());
    }
  }

 private:
  std::stop_token stop_;
  grpc::ClientContext context_;
  std::stop_callback<std::function<void()>> on_stop_;
};

}  // namespace

class WorkerClient::Channel {
 public:
  Channel(const fs::path& socket, std::string store, std::stop_token stop)
      : store_(std::move(store)), stop_(std::move(stop)) {
    grpc::ChannelArguments arguments;
    // Otherwise a new channel inherits the back-off of one that failed.
    arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
    arguments.SetMaxReceiveMessageSize(-1);
    stub_ = proto::Worker::NewStub(grpc::CreateCustomChannel(
        "unix:" + socket.native(), grpc::InsecureChannelCredentials(), arguments));
  }

  const std::string& store() const { return store_; }

  proto::StoreName StoreName() const {
    proto::StoreName name;
    name.set_store(store_);
    return name;
  }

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
    call.Check((*stub_.*method)(call.context(), request, &response));
    return response;
  }

  template <typename Method, typename Request>
  void Receive(Method method, const Request& request,
               const std::function<void(std::string_view)>& consume) {
    Call call(stop_);
    const auto reader = (*stub_.*method)(call.context(), request);
    for (proto::Piece piece; reader->Read(&piece);) consume(piece.data());
    call.Check(reader->Finish());
  }

  void Upload(const fs::path& file) {
    Call call(stop_);
    proto::Done done;
    const auto writer = stub_->Upload(call.context(), &done);
    proto::Piece piece;
    bool open = true;
    ReadPieces(file, [&](std::string_view bytes) {
      piece.mutable_data()->assign(bytes);
      open = open && writer->Write(piece);
    });
    writer->WritesDone();
    call.Check(writer->Finish());
  }

 private:
  std::string store_;
  std::stop_token stop_;
  std::unique_ptr<Stub> stub_;
};

WorkerClient::WorkerClient(const fs::path& socket, std::string store, std::stop_token stop)
    : channel_(std::make_unique<Channel>(socket, std::move(store), std::move(stop))) {
  const proto::Description worker = channel_->Ask(&Stub::Describe, channel_->StoreName());
  if (worker.protocol_version() != proto::PROTOCOL_VERSION) {
    throw Error(
        "the worker is hotgrid {} with protocol {}, and this is hotgrid {} with protocol "
        "{}; install the same version of both",
        worker.hotgrid_version(), worker.protocol_version(), HOTGRID_VERSION,
        static_cast<int>(proto::PROTOCOL_VERSION));
  }
}

WorkerClient::~WorkerClient() = default;

std::vector<std::string> WorkerClient::HeldJobs() {
  const proto::Description worker = channel_->Ask(&Stub::Describe, channel_->StoreName());
  return {worker.jobs().begin(), worker.jobs().end()};
}

std::optional<proto::Jdk> WorkerClient::FindJdk(const proto::JdkRequest& request,
                                                bool may_install) {
  proto::FindJdkRequest find;
  *find.mutable_jdk() = request;
  find.set_may_install(may_install);
  proto::Jdk jdk = channel_->Ask(&Stub::FindJdk, find);
  if (jdk.home().empty()) return std::nullopt;
  return jdk;
}

void WorkerClient::Submit(proto::Job job, const fs::path& archive) {
  job.set_store(channel_->store());
  if (!channel_->Ask(&Stub::Submit, job).needs_archive()) return;
  channel_->Upload(archive);
  if (channel_->Ask(&Stub::Submit, job).needs_archive()) {
    throw Error("the source of {} changed on its way to the worker", job.cell());
  }
}

void WorkerClient::Resume() { channel_->Ask(&Stub::Resume, channel_->StoreName()); }

void WorkerClient::Withdraw(const std::string& job) {
  channel_->Ask(&Stub::Withdraw, channel_->JobName(job));
}

std::optional<proto::Event> WorkerClient::NextEvent(Duration wait) {
  proto::NextEventRequest request;
  request.set_store(channel_->store());
  request.set_wait_ms(wait.count());
  std::string bytes;
  channel_->Receive(&Stub::NextEvent, request, [&](std::string_view piece) { bytes += piece; });
  if (bytes.empty()) return std::nullopt;
  proto::Event event;
  if (!event.ParseFromString(bytes)) throw Error("the worker sent a damaged event");
  return event;
}

void WorkerClient::Download(const proto::Event& repeat, uint32_t index, const fs::path& file) {
  proto::DownloadRequest request;
  *request.mutable_job() = channel_->JobName(repeat.job());
  request.set_repeat(repeat.repeat().number());
  request.set_index(index);
  DurableFile copy(file);
  channel_->Receive(&Stub::Download, request, [&](std::string_view piece) { copy.Append(piece); });
  copy.Commit();
}

void WorkerClient::Acknowledge(const proto::Event& event) {
  proto::EventName name;
  *name.mutable_job() = channel_->JobName(event.job());
  name.set_sequence(event.sequence());
  channel_->Ask(&Stub::Acknowledge, name);
  has_acknowledged_ = true;
}

}  // namespace hotgrid
