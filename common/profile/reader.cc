#include "common/profile/reader.h"

#include <array>

#include "common/error.h"
#include "common/profile/formats.h"
#include "common/profile/unsupported_files.h"
#include "common/text.h"

namespace hotgrid {
namespace {

using std::string_view_literals::operator""sv;

constexpr uint64_t kLargestRecording = uint64_t{16} << 30;

struct Format {
  // Exactly one of these three detects the format.
  std::string_view magic_bytes = {};
  std::string_view magic_text = {};
  bool (*matches)(const FileStart&) = nullptr;
  Recorded (*read)(UnpackedFile&, const ReadOptions&) = nullptr;
  // Its samples have event names, so ReadOptions::event applies.
  bool has_events = false;
  // Its samples have times, so ReadOptions::window applies.
  bool has_times = false;
};

// The first match is used.
constexpr std::array kFormats = {
    Format{.magic_bytes = "FLR\0"sv, .read = ReadJfr, .has_events = true, .has_times = true},
    Format{.magic_text = "JAVA PROFILE 1.0.1, ", .read = ReadHprof},
    Format{.matches = IsPerfScript, .read = ReadPerfScript, .has_events = true, .has_times = true},
    Format{.matches = IsCollapsed, .read = ReadCollapsed},
};

// Throws InputError if the file ends inside the magic.
bool HasMagic(std::string_view start, std::string_view magic) {
  if (start.starts_with(magic)) return true;
  if (!magic.starts_with(start)) return false;
  throw InputError("the file is cut off after {}", Count(start.size(), "byte"));
}

bool HasFormat(const FileStart& start, const Format& format) {
  if (!format.magic_bytes.empty()) return HasMagic(start.bytes, format.magic_bytes);
  if (!format.magic_text.empty()) return HasMagic(start.text, format.magic_text);
  // Another format's magic bytes outweigh what the first lines look like.
  if (const auto other = UnsupportedFormatOf(start)) throw InputError("it is {}", *other);
  return format.matches(start);
}

// Null if no format matches. Throws InputError for a known but unsupported format.
const Format* FormatOf(const FileStart& start) {
  for (const Format& format : kFormats) {
    if (HasFormat(start, format)) return &format;
  }
  return nullptr;
}

Recorded Read(const fs::path& path, const ReadOptions& options) {
  if (!fs::exists(path)) throw InputError("there is no such file");
  if (!fs::is_regular_file(path)) throw InputError("it is not a regular file");
  UnpackedFile file(path, kLargestRecording);
  const FileStart start = StartOf(file);
  if (start.text.empty()) {
    throw InputError("the file is empty, as a JVM leaves it that halts or is killed");
  }
  const Format* format = FormatOf(start);
  if (format == nullptr) throw InputError("it is {}", DescribeContent(start));
  if (!options.event.empty() && !format->has_events) {
    throw InputError("only JFR and perf name their events, so --event does not apply");
  }
  if (options.window && !format->has_times) {
    throw InputError("only JFR and perf give samples a time, so --from and --to do not apply");
  }
  return format->read(file, options);
}

}  // namespace

Metric ChooseMetric(const std::set<Metric>& present, const ReadOptions& options) {
  if (options.metric && (options.may_be_empty || present.contains(*options.metric))) {
    return *options.metric;
  }
  if (present.empty()) throw InputError("it has no samples of any metric");
  if (!options.metric) return *present.begin();
  std::vector<std::string> names;
  for (const Metric metric : present) names.emplace_back(NameOf(metric));
  throw InputError("it has no samples of {}, only of {}", NameOf(*options.metric),
                   Join(names, " and "));
}

FileKind KindOfFile(const fs::path& file) {
  try {
    if (!fs::is_regular_file(file)) return FileKind::kUnknown;
    const UnpackedFile content(file, kLargestRecording);
    const FileStart start = StartOf(content);
    const Format* format = start.text.empty() ? nullptr : FormatOf(start);
    if (format == nullptr) return FileKind::kUnknown;
    return format->read == ReadCollapsed ? FileKind::kCollapsed : FileKind::kRecording;
  } catch (const Error&) {
    return FileKind::kRefused;
  }
}

Recorded ReadRecording(const fs::path& file, const ReadOptions& options) {
  try {
    return Read(file, options);
  } catch (const Error& error) {
    throw InputError("{}: {}", file.native(), error.what());
  } catch (const fs::filesystem_error& error) {
    throw InputError("{}: {}", file.native(), error.code().message());
  }
}

}  // namespace hotgrid
