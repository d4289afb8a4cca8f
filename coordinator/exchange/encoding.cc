#include "coordinator/exchange/encoding.h"

#include <iconv.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <memory>

#include "common/error.h"
#include "common/text.h"

namespace hotgrid {
namespace {

using std::string_view_literals::operator""sv;

constexpr std::string_view kByteOrderMark = "\uFEFF";

// Without a mark, the zero bytes of the first character tell, as it is a Latin one.
const char* WideEncoding(std::string_view bytes) {
  if (bytes.size() < 4) return nullptr;
  if (bytes.starts_with("\0\0"sv)) return "UTF-32BE";
  const bool little = bytes.starts_with("\xFF\xFE") || bytes[1] == '\0';
  if (little) return bytes.substr(2).starts_with("\0\0"sv) ? "UTF-32LE" : "UTF-16LE";
  return bytes.starts_with("\xFE\xFF") || bytes[0] == '\0' ? "UTF-16BE" : nullptr;
}

size_t LastLine(std::string_view text) { return std::ranges::count(text, '\n') + 1; }

std::string Convert(std::string bytes, const char* encoding, std::string_view file) {
  iconv_t opened = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<intptr_t>(opened) == -1) throw SystemError("convert text from", encoding);
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);

  constexpr size_t kMostGrowth = 3;
  std::string text(kMostGrowth * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  size_t in_left = bytes.size();
  size_t out_left = text.size();
  iconv(converter.get(), &in, &in_left, &out, &out_left);
  const bool cut_off = errno == EINVAL;
  text.resize(text.size() - out_left);
  if (in_left > 0) {
    throw InputError("{}:{}: {}; save the file as CSV in UTF-8", file, LastLine(text),
                     cut_off ? "the file is cut off within a character" : "this is not text");
  }
  return text;
}

bool IsAscii(std::string_view bytes) {
  unsigned char bits = 0;
  for (const char byte : bytes) bits |= static_cast<unsigned char>(byte);
  return bits < 0x80;
}

}  // namespace

DecodedText DecodeText(std::string bytes, std::string_view file) {
  DecodedText decoded;
  if (const char* encoding = WideEncoding(bytes)) {
    decoded.text = Convert(std::move(bytes), encoding, file);
  } else if (IsAscii(bytes) || ValidUtf8(bytes) == bytes) {
    decoded.text = std::move(bytes);
  } else {
    decoded = {Convert(std::move(bytes), "WINDOWS-1252", file), true};
  }
  std::string& text = decoded.text;
  while (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  text = WithSpacesFor({"\u00A0", "\u2009", "\u202F"}, std::move(text));
  if (const size_t zero = text.find('\0'); zero != std::string::npos) {
    throw InputError("{}:{}: this is not text, as it has a zero byte; save the file as CSV", file,
                     LastLine(std::string_view(text).substr(0, zero)));
  }
  return decoded;
}

std::string WithSpacesFor(std::initializer_list<std::string_view> characters, std::string text) {
  for (const std::string_view character : characters) {
    if (text.find(character) != std::string::npos) boost::replace_all(text, character, " ");
  }
  return text;
}

}  // namespace hotgrid
