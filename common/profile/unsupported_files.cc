#include "common/profile/unsupported_files.h"

#include <fmt/ranges.h>

#include <array>

#include "common/profile/lines.h"
#include "common/text.h"

namespace hotgrid {
namespace {

using std::string_view_literals::operator""sv;

struct UnsupportedFormat {
  std::string_view magic;
  std::string_view what;
  size_t offset = 0;
};

constexpr auto kUnsupportedFormats = std::to_array<UnsupportedFormat>({
    {"JAVA PROFILE 1.0.1\0"sv,
     "a heap dump or HPROF's binary format; only its text (format=a) can be read"},
    {"JAVA PROFILE 1.0.2\0"sv, "a heap dump, which has no samples"},
    {"JAVA PROFILE 1.0.3\0"sv, "an Android heap dump, which has no samples"},
    {"portable heap dump", "an OpenJ9 heap dump, which has no samples", 2},
    {"PERFILE2", "perf's binary data; give what `perf script -i FILE` prints of it"},
    {"\xca\xfe\xba\xbe", "a class file, not a recording"},
    {"\177ELF", "a program, a library or a core dump (ELF), not a recording"},
    {"SQLite format 3\0"sv, "an SQLite database, not a recording; --store names a store"},
    {"\x28\xb5\x2f\xfd", "packed with zstd; unpack it first"},
    {"\3757zXZ\0"sv, "packed with xz; unpack it first"},
    {"1AY&SY", "packed with bzip2; unpack it first", 4},
    {"7z\xbc\xaf", "a 7-Zip archive; unpack it first"},
    {"ustar\0"sv, "a tar archive; unpack it first", 257},
    {"ustar  \0"sv, "a tar archive; unpack it first", 257},
    {"\x1f\x8b", "gzip inside another packing; unpack it first"},
    {"\x04\x22\x4d\x18", "lz4 inside another packing; unpack it first"},
    {"PK\x03\x04", "a zip inside another packing; unpack it first"},
    {"PK\x05\x06", "an empty zip"},
    {"%PDF-", "a PDF document, not a recording"},
    {"\x89PNG", "a PNG image, not a recording"},
    {"<!DOCTYPE html", "an HTML page, not a recording; a flame graph's own input can be read"},
    {"<!doctype html", "an HTML page, not a recording; a flame graph's own input can be read"},
    {"<?xml", "XML, such as JFR's settings or an SVG image, and not a recording"},
});

std::string KindOfContent(const FileStart& start) {
  if (!IsText(start.text)) {
    const std::string_view first = start.bytes.substr(0, 8);
    const bool has_zero = first.find('\0') != std::string_view::npos;
    return fmt::format("binary data that starts with {:02x}{}",
                       fmt::join(std::vector<uint8_t>(first.begin(), first.end()), " "),
                       has_zero ? " (or UTF-16 without a byte order mark)" : "");
  }
  const std::vector<std::string_view> lines = FirstLines(start);
  if (lines.empty()) return "text with only comments and empty lines";
  const std::string_view first = Trim(lines[0]);
  const auto has = [](std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
  };
  if (has(first, "Method") && has(first, "Count"))
    return "one of Gin's lists, for `hotgrid import`";
  if (has(start.text, "Full thread dump ")) return "a thread dump";
  if (has(start.text, "A fatal error has been detected")) return "a JVM's crash report";
  if (first.starts_with('{') || first == "[" || first.starts_with("[{")) return "JSON";
  return fmt::format("text that starts with \"{}\"", ValidUtf8(first.substr(0, 40)));
}

}  // namespace

std::optional<std::string_view> UnsupportedFormatOf(const FileStart& start) {
  for (const auto& [magic, what, offset] : kUnsupportedFormats) {
    if (start.bytes.size() > offset && start.bytes.substr(offset).starts_with(magic)) return what;
  }
  return std::nullopt;
}

std::string DescribeContent(const FileStart& start) {
  return KindOfContent(start) +
         ", and not a recording: JFR, HPROF's text, collapsed stacks or the output of `perf "
         "script`";
}

}  // namespace hotgrid
