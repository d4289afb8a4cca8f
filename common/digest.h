#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "common/files.h"

struct evp_md_ctx_st;

namespace hotgrid {

// SHA-256, in hexadecimal.
class Digest {
 public:
  Digest();

  void Add(std::string_view bytes);
  // Adds the length too, so that the fields "ab", "c" differ from "a", "bc".
  void AddField(std::string_view bytes);
  std::string Finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

std::string DigestOf(std::string_view bytes);
std::string DigestOfFile(const fs::path& path);

// 64 random bits, in hexadecimal.
std::string RandomId();

// Whether `text` could be a digest or an id, and so is safe as a file's name.
bool IsHex(std::string_view text);

}  // namespace hotgrid
