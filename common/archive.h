#pragma once

#include <clocale>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "common/files.h"

struct archive;

// Reads compressed files and zip archives. A damaged file causes an InputError. Its message does
// not name the file, so the caller adds the name.

namespace hotgrid {

// Sets the thread's locale to UTF-8 until the end of the scope. libarchive returns no name for an
// entry that it cannot convert to the thread's locale.
class Utf8Locale {
 public:
  Utf8Locale();
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale();

 private:
  locale_t previous_;
};

// Reads a file as a stream of bytes. It decompresses gzip, lz4 and a zip with one file, which it
// recognises by their first bytes.
class UnpackedFile {
 public:
  static constexpr size_t kStartSize = 1 << 14;

  // Reading more than `limit` bytes of content throws InputError.
  UnpackedFile(fs::path path, uint64_t limit);

  // The first kStartSize bytes of the content, or all of it if it is shorter. Read() does not
  // change this.
  std::string_view start() const { return start_; }
  // Returns the number of bytes read. It is less than `size` only at the end of the content.
  size_t Read(char* buffer, size_t size);
  void Rewind();

 private:
  size_t Fill(char* buffer, size_t size);
  size_t ReadSome(char* buffer, size_t size);

  fs::path path_;
  uint64_t limit_;
  Descriptor file_;
  // Null for a plain file.
  std::shared_ptr<archive> archive_;
  bool ended_ = false;
  std::string start_;
  uint64_t position_ = 0;
};

// Calls `consume` for each file in a zip or jar whose name `wants` accepts. Returns false if `path`
// is not a zip file.
bool ReadZip(const fs::path& path, const std::function<bool(const std::string& name)>& wants,
             const std::function<void(const std::string& name, std::string_view content)>& consume);

// Writes each file of a zip, 7z or tar archive to `scratch` in turn, and calls `consume` with its
// name. A file that is only compressed has one, with an empty name. Any other file has none.
// It adds what it writes to `unpacked`, and throws InputError rather than take that past 1 GiB.
void ExtractEach(const fs::path& path, const fs::path& scratch, uint64_t& unpacked,
                 const std::function<void(const std::string& name)>& consume);

}  // namespace hotgrid
