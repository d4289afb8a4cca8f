#include "common/profile/jfr/chunk_stream.h"

#include <algorithm>
#include <new>

#include "common/error.h"
#include "common/profile/jfr/metadata.h"

namespace hotgrid::jfr {
namespace {

constexpr std::string_view kMagic("FLR\0", 4);
// A JVM starts a new chunk after 12 MiB or so, and async-profiler after 100.
constexpr uint64_t kLargestChunk = 1 << 30;

ChunkHeader ParseHeader(std::string_view bytes) {
  if (!bytes.starts_with(kMagic.substr(0, bytes.size()))) {
    throw InputError("damaged: it does not start as a chunk does");
  }
  if (bytes.size() < ChunkHeader::kSize) throw InputError("cut off in its header");
  Cursor cursor(bytes.substr(kMagic.size()), false);
  const uint64_t major = cursor.Fixed(2);
  const uint64_t minor = cursor.Fixed(2);
  if (major == 0 && minor == 9) {
    const uint64_t metadata_offset = cursor.Long();
    return {
        .metadata_offset = metadata_offset, .finished = metadata_offset != 0, .is_oracle = true};
  }
  if (major != 1 && major != 2) {
    throw InputError("it has the format {}.{}, and only 0.9, 1 and 2 are known", major, minor);
  }
  ChunkHeader header{.size = cursor.Long(),
                     .last_checkpoint_offset = cursor.Long(),
                     .metadata_offset = cursor.Long(),
                     .start_nanos = cursor.Long(),
                     .duration_nanos = cursor.Long(),
                     .start_ticks = cursor.Long(),
                     .ticks_per_second = cursor.Long()};
  header.finished = cursor.Fixed(1) == 0 && header.metadata_offset != 0;
  header.compressed = (cursor.Fixed(3) & 1) != 0;
  return header;
}

}  // namespace

bool ChunkHeader::Continues(const ChunkHeader& previous) const {
  // A JVM reads the clock once to end one chunk and to start the next.
  return start_nanos == previous.start_nanos + previous.duration_nanos &&
         start_ticks >= previous.start_ticks;
}

bool ChunkStream::Next() {
  Reserve(ChunkHeader::kSize);
  const std::string_view start(buffer_.get(), file_.Read(buffer_.get(), ChunkHeader::kSize));
  // An unfinished chunk may be followed by events that its header does not count yet.
  if (start.empty() || (unfinished_ && !start.starts_with(kMagic))) return false;
  ++number_;
  header_ = ParseHeader(start);
  unfinished_ = unfinished_ || !header_.finished;
  if (header_.metadata_offset == 0) {
    if (number_ > 1) return false;
    throw InputError("cut off: the JVM ended before it described its events");
  }
  filled_ = ChunkHeader::kSize;
  if (header_.is_oracle) {
    ReadOracleChunk();
  } else if (header_.metadata_offset < ChunkHeader::kSize ||
             header_.metadata_offset >= header_.size) {
    throw InputError("damaged: its header puts the metadata outside it");
  }
  ReadUpTo(header_.size);
  return true;
}

// It ends with its metadata event.
void ChunkStream::ReadOracleChunk() {
  constexpr size_t kWidthOfSize = 4;
  const uint64_t offset = header_.metadata_offset;
  const auto at_metadata = [&] {
    Cursor cursor({buffer_.get(), filled_}, false);
    cursor.Bytes(offset);
    return cursor;
  };
  ReadUpTo(offset);
  ReadUpTo(offset + kWidthOfSize);
  header_.size = offset + at_metadata().Fixed(kWidthOfSize);
  if (offset < ChunkHeader::kSizeOfOracle || header_.size < ChunkHeader::kSize) {
    throw InputError("damaged: its header puts the metadata outside it");
  }
  ReadUpTo(header_.size);
  const OracleMetadata metadata = ReadOracleMetadata(at_metadata().Event());
  constexpr uint64_t kNanosInMilli = 1'000'000;
  header_.start_nanos = metadata.start_millis * kNanosInMilli;
  header_.duration_nanos = (metadata.end_millis - metadata.start_millis) * kNanosInMilli;
  header_.start_ticks = metadata.start_ticks;
  header_.ticks_per_second = metadata.ticks_per_second;
  header_.last_checkpoint_offset = metadata.last_checkpoint_offset;
}

void ChunkStream::Reserve(size_t size) {
  if (size <= capacity_) return;
  char* larger = static_cast<char*>(std::realloc(buffer_.get(), size));
  if (larger == nullptr) throw std::bad_alloc();
  std::ignore = buffer_.release();
  buffer_.reset(larger);
  capacity_ = size;
}

// The buffer grows with what the file really has, since a header can lie about the size.
void ChunkStream::ReadUpTo(uint64_t size) {
  constexpr size_t kFirstStep = 1 << 18;
  if (size > kLargestChunk) {
    throw InputError("its size of {} bytes is past the limit of {} MiB for a chunk", size,
                     kLargestChunk >> 20);
  }
  while (filled_ < size) {
    const size_t goal = std::min<size_t>(size, std::max({capacity_, kFirstStep, 4 * filled_}));
    Reserve(goal);
    filled_ += file_.Read(buffer_.get() + filled_, goal - filled_);
    if (filled_ < goal) throw InputError("cut off after {} of its {} bytes", filled_, size);
  }
}

}  // namespace hotgrid::jfr
