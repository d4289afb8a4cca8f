#pragma once

#include <google/protobuf/message_lite.h>

#include "worker/queue/disk.h"

// A message in a file, after a line with its SHA-256. Protobuf alone would accept many files that
// are cut short or changed.

namespace hotgrid {

enum class FileState { kValid, kMissing, kDamaged };

void WriteChecked(Disk& disk, const fs::path& file, const google::protobuf::MessageLite& message);

// Leaves `message` empty unless the file is sound. Also reads release 0.1.0's files, which have no
// checksum.
FileState ReadChecked(const Disk& disk, const fs::path& file,
                      google::protobuf::MessageLite& message);

}  // namespace hotgrid
