#include "worker/queue/checked_file.h"

#include "common/digest.h"

namespace hotgrid {
namespace {

std::string ChecksumLine(std::string_view bytes) { return "sha256 " + DigestOf(bytes) + "\n"; }

// Each message of release 0.1.0 starts with one of its first three fields.
bool HasNoChecksum(std::string_view content) {
  return content.find_first_of("\x08\x0a\x12\x1a") == 0;
}

bool Parse(const std::string& content, google::protobuf::MessageLite& message) {
  if (HasNoChecksum(content)) return message.ParseFromString(content);
  const size_t start = content.find('\n') + 1;
  const std::string_view bytes = std::string_view(content).substr(start);
  return content.compare(0, start, ChecksumLine(bytes)) == 0 &&
         message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
}

}  // namespace

void WriteChecked(Disk& disk, const fs::path& file, const google::protobuf::MessageLite& message) {
  const std::string bytes = message.SerializeAsString();
  disk.Write(file, ChecksumLine(bytes) + bytes);
}

FileState ReadChecked(const Disk& disk, const fs::path& file,
                      google::protobuf::MessageLite& message) {
  const std::optional<std::string> content = disk.Read(file);
  if (content && Parse(*content, message)) return FileState::kValid;
  message.Clear();
  return content ? FileState::kDamaged : FileState::kMissing;
}

}  // namespace hotgrid
