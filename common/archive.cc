#include "common/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <optional>

#include "common/error.h"

namespace hotgrid {
namespace {

constexpr size_t kLargestZipEntry = 64 << 20;

std::shared_ptr<archive> NewReader() { return {archive_read_new(), archive_read_free}; }

InputError DamageError(archive* reader) {
  const char* cause = archive_error_string(reader);
  return InputError("the packed data is damaged or cut off ({})",
                    cause == nullptr ? "it ends early" : cause);
}

// Moves to the next entry that is not a folder, and returns its name.
std::optional<std::string> NextFile(archive* reader) {
  while (true) {
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(reader, &entry);
    if (status == ARCHIVE_EOF) return std::nullopt;
    if (status < ARCHIVE_WARN) throw DamageError(reader);
    if (archive_entry_filetype(entry) == AE_IFDIR) continue;
    const char* name = archive_entry_pathname(entry);
    return name == nullptr ? "" : name;
  }
}

size_t ReadData(archive* reader, char* buffer, size_t size) {
  const la_ssize_t got = archive_read_data(reader, buffer, size);
  if (got < 0) throw DamageError(reader);
  return got;
}

// Null if the file is not packed.
std::shared_ptr<archive> OpenCompressed(const Descriptor& file) {
  std::array<char, 4> bytes{};
  if (pread(file.get(), bytes.data(), bytes.size(), 0) <= 0) return nullptr;
  const std::string_view magic(bytes.data(), bytes.size());
  const bool zip = magic == "PK\x03\x04";
  if (!zip && !magic.starts_with("\x1f\x8b") && magic != "\x04\x22\x4d\x18") return nullptr;

  std::shared_ptr<archive> reader = NewReader();
  if (zip) {
    archive_read_support_format_zip(reader.get());
  } else {
    archive_read_support_filter_gzip(reader.get());
    archive_read_support_filter_lz4(reader.get());
    archive_read_support_format_raw(reader.get());
    archive_read_support_format_empty(reader.get());
  }
  if (archive_read_open_fd(reader.get(), file.get(), 1 << 16) != ARCHIVE_OK) {
    throw DamageError(reader.get());
  }
  return reader;
}

}  // namespace

Utf8Locale::Utf8Locale() {
  static auto* const utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  previous_ = uselocale(utf8);
}

Utf8Locale::~Utf8Locale() { uselocale(previous_); }

UnpackedFile::UnpackedFile(fs::path path, uint64_t limit) : path_(std::move(path)), limit_(limit) {
  Rewind();
}

void UnpackedFile::Rewind() {
  archive_.reset();
  file_ = Open(path_, O_RDONLY);
  if (fs::file_size(path_) > limit_) {
    throw InputError("it is larger than the limit of {} MiB", limit_ >> 20);
  }
  archive_ = OpenCompressed(file_);
  ended_ = archive_ != nullptr && !NextFile(archive_.get());
  start_.resize(kStartSize);
  start_.resize(Fill(start_.data(), start_.size()));
  position_ = 0;
}

size_t UnpackedFile::Read(char* buffer, size_t size) {
  size_t got = position_ < start_.size() ? start_.copy(buffer, size, position_) : 0;
  got += Fill(buffer + got, size - got);
  position_ += got;
  if (position_ > limit_) throw InputError("it unpacks past the limit of {} MiB", limit_ >> 20);
  return got;
}

size_t UnpackedFile::Fill(char* buffer, size_t size) {
  size_t filled = 0;
  while (filled < size && !ended_) {
    const size_t got = ReadSome(buffer + filled, size - filled);
    filled += got;
    ended_ = got == 0;
  }
  return filled;
}

size_t UnpackedFile::ReadSome(char* buffer, size_t size) {
  if (archive_ == nullptr) {
    const ssize_t got = TEMP_FAILURE_RETRY(read(file_.get(), buffer, size));
    if (got < 0) throw SystemError("read", path_.native());
    return got;
  }
  const size_t got = ReadData(archive_.get(), buffer, size);
  if (got == 0 && NextFile(archive_.get())) {
    throw InputError("the zip holds more than one file; unpack it first");
  }
  return got;
}

bool ReadZip(
    const fs::path& path, const std::function<bool(const std::string& name)>& wants,
    const std::function<void(const std::string& name, std::string_view content)>& consume) {
  const Utf8Locale locale;
  const Descriptor file = Open(path, O_RDONLY);
  const std::shared_ptr<archive> reader = NewReader();
  archive_read_support_format_zip_seekable(reader.get());
  // Small blocks, since most entries are passed over.
  if (archive_read_open_fd(reader.get(), file.get(), 4096) != ARCHIVE_OK) return false;

  std::array<char, 1 << 14> piece{};
  while (const std::optional<std::string> name = NextFile(reader.get())) {
    if (!wants(*name)) continue;
    std::string content;
    while (const size_t got = ReadData(reader.get(), piece.data(), piece.size())) {
      content.append(piece.data(), got);
      if (content.size() > kLargestZipEntry) {
        throw InputError("{} unpacks past the limit of {} MiB", *name, kLargestZipEntry >> 20);
      }
    }
    consume(*name, content);
  }
  return true;
}

void ExtractEach(const fs::path& path, const fs::path& scratch, uint64_t& unpacked,
                 const std::function<void(const std::string& name)>& consume) {
  const Utf8Locale locale;
  const Descriptor file = Open(path, O_RDONLY);
  const std::shared_ptr<archive> reader = NewReader();
  for (const auto support : {archive_read_support_filter_bzip2, archive_read_support_filter_gzip,
                             archive_read_support_filter_lz4, archive_read_support_filter_xz,
                             archive_read_support_filter_zstd, archive_read_support_format_7zip,
                             archive_read_support_format_empty, archive_read_support_format_raw,
                             archive_read_support_format_tar, archive_read_support_format_zip}) {
    support(reader.get());
  }
  if (archive_read_open_fd(reader.get(), file.get(), 1 << 16) != ARCHIVE_OK) {
    throw DamageError(reader.get());
  }

  std::array<char, 1 << 16> piece{};
  while (const std::optional<std::string> name = NextFile(reader.get())) {
    const bool is_archive = archive_format(reader.get()) != ARCHIVE_FORMAT_RAW;
    if (!is_archive && archive_filter_code(reader.get(), 0) == ARCHIVE_FILTER_NONE) return;
    std::ofstream copy(scratch, std::ios::binary);
    while (const size_t got = ReadData(reader.get(), piece.data(), piece.size())) {
      unpacked += got;
      if (unpacked > uint64_t{1} << 30) throw InputError("it is larger than 1 GiB when unpacked");
      copy.write(piece.data(), static_cast<std::streamsize>(got));
    }
    if (!copy.flush()) throw SystemError("write", scratch.native());
    consume(is_archive ? *name : "");
  }
}

}  // namespace hotgrid
