#include "coordinator/exchange/pprof.h"

#include <fcntl.h>
#include <google/protobuf/io/gzip_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl.h>

#include <algorithm>

#include "common/error.h"
#include "common/profile/reader.h"

namespace hotgrid {
namespace {

namespace io = google::protobuf::io;

constexpr uint64_t kOnlyMapping = 1;
constexpr std::string_view kStartOfComment = "hotgrid: ";

// As Go names the same things, which is what Pyroscope knows.
std::string TypeOfWeight(Metric metric, std::string_view unit) {
  if (metric == Metric::kMemory) return unit == "bytes" ? "alloc_space" : "alloc_objects";
  return metric == Metric::kLock ? "delay" : std::string(NameOf(metric));
}

// As in "shop/catalogue/Best.java", which pprof looks for below its -source_path.
std::string SourcePathOf(const Method& method) {
  if (IsNativeCode(method) || method.class_name.empty()) return "";
  std::string folder = method.class_name.substr(0, method.class_name.rfind('.') + 1);
  std::ranges::replace(folder, '.', '/');
  return folder +
         (method.source_file.empty() ? UsualSourceFile(method.class_name) : method.source_file);
}

}  // namespace

PprofStacks::PprofStacks(Metric metric, std::string_view unit, const std::string& comment) {
  IndexOf("");
  const auto add_type = [&](const std::string& type, const std::string& its_unit) {
    pprof::ValueType& added = *message_.add_sample_types();
    added.set_type(IndexOf(type));
    added.set_unit(IndexOf(its_unit));
    message_.set_default_sample_type(added.type());
  };
  add_type("samples", "count");
  const bool is_count = unit != "bytes" && unit != "nanoseconds";
  add_type(TypeOfWeight(metric, unit), is_count ? "count" : std::string(unit));
  *message_.mutable_period_type() = message_.sample_types(1);
  if (metric == Metric::kMemory) message_.mutable_period_type()->set_type(IndexOf("space"));
  message_.add_comments(IndexOf(std::string(kStartOfComment) + comment));
  pprof::Mapping& mapping = *message_.add_mappings();
  mapping.set_id(kOnlyMapping);
  mapping.set_has_functions(true);
  mapping.set_has_file_names(true);
  mapping.set_has_line_numbers(true);
}

int64_t PprofStacks::IndexOf(const std::string& text) {
  const int64_t index = strings_.Add(text);
  if (index == message_.strings_size()) message_.add_strings(text);
  return index;
}

uint64_t PprofStacks::LocationOf(const std::string& function, const std::string& file,
                                 uint32_t line) {
  const auto [known, is_new] =
      functions_.try_emplace({IndexOf(function), IndexOf(file)}, functions_.size() + 1);
  if (is_new) {
    pprof::Function& added = *message_.add_functions();
    added.set_id(known->second);
    added.set_name(known->first.first);
    added.set_file_name(known->first.second);
  }
  const auto [location, is_new_line] =
      locations_.try_emplace({known->second, line}, locations_.size() + 1);
  if (is_new_line) {
    pprof::Location& added = *message_.add_locations();
    added.set_id(location->second);
    added.set_mapping(kOnlyMapping);
    pprof::Line& place = *added.add_lines();
    place.set_function(known->second);
    place.set_line(line);
  }
  return location->second;
}

void PprofStacks::Add(const Profile& profile) {
  std::vector<uint64_t> location_of;
  for (const Frame& frame : profile.frames) {
    const Method& method = profile.methods[frame.method];
    location_of.push_back(LocationOf(method.label, SourcePathOf(method), frame.line));
  }
  for (const Stack& stack : profile.stacks) {
    SampleKey key{.test = stack.test ? IndexOf(profile.tests[*stack.test]) : 0,
                  .thread = stack.thread ? IndexOf(profile.threads[*stack.thread]) : 0};
    for (const uint32_t frame : stack.frames) key.locations.push_back(location_of[frame]);
    if (stack.truncated) key.locations.push_back(LocationOf(std::string(kTruncatedRoot), "", 0));
    const auto [known, is_new] = samples_.try_emplace(key, message_.samples_size());
    if (is_new) {
      pprof::Sample& added = *message_.add_samples();
      added.mutable_locations()->Add(key.locations.begin(), key.locations.end());
      added.add_values(0);
      added.add_values(0);
      for (const auto& [name, text] : {std::pair("test", key.test), {"thread", key.thread}}) {
        if (text == 0) continue;
        pprof::Label& label = *added.add_labels();
        label.set_key(IndexOf(name));
        label.set_text(text);
      }
    }
    auto& values = *message_.mutable_samples(known->second)->mutable_values();
    values[0] += static_cast<int64_t>(stack.tally.samples);
    values[1] += static_cast<int64_t>(stack.tally.weight);
    weight_ += stack.tally.weight;
  }
  for (const auto& [reason, tally] : profile.dropped) left_out_[reason] += tally;
}

void PprofStacks::Write(const std::function<void(std::string_view)>& consume) const {
  std::string bytes;
  io::StringOutputStream output(&bytes);
  io::GzipOutputStream gzip(&output);
  if (!message_.SerializeToZeroCopyStream(&gzip) || !gzip.Close()) {
    throw Error("the cell is too large for pprof's format; export a --test or a --thread of it");
  }
  consume(bytes);
}

bool IsPprofOfHotgrid(const fs::path& file) {
  const Descriptor descriptor = Open(file, O_RDONLY);
  io::FileInputStream input(descriptor.get());
  io::GzipInputStream gzip(&input);
  pprof::Profile profile;
  return profile.ParseFromZeroCopyStream(&gzip) &&
         std::ranges::any_of(profile.strings(), [](const std::string& text) {
           return text.starts_with(kStartOfComment);
         });
}

}  // namespace hotgrid
