#include "common/duration.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>

#include "common/text.h"

namespace hotgrid {
namespace {

struct TimeUnit {
  std::string_view name;
  int64_t millis;
};

constexpr std::array<TimeUnit, 5> kUnits = {
    {{"d", 86'400'000}, {"h", 3'600'000}, {"m", 60'000}, {"s", 1000}, {"ms", 1}}};

// Removes and returns the longest prefix made of `characters`.
std::string_view Take(std::string_view& text, std::string_view characters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(characters));
  text = Trim(text.substr(taken.size()));
  return taken;
}

}  // namespace

std::optional<Duration> ParseDuration(std::string_view text) {
  // Far enough from the end of the clock's range to be added to any time.
  constexpr double kLongest = 100 * 365 * 86'400'000.0;
  text = Trim(text);
  if (text.empty()) return std::nullopt;
  double millis = 0;
  while (!text.empty()) {
    const std::optional<double> amount = ParseNumber<double>(Take(text, "0123456789."));
    const auto* unit = std::ranges::find(kUnits, Take(text, "dhms"), &TimeUnit::name);
    if (!amount || unit == kUnits.end()) return std::nullopt;
    millis += *amount * static_cast<double>(unit->millis);
  }
  const bool whole = std::abs(millis - std::round(millis)) < 1e-6;
  if (!whole || millis > kLongest) return std::nullopt;
  return Duration(std::llround(millis));
}

std::string FormatDuration(Duration duration) {
  const int64_t millis = duration.count();
  for (size_t i = 0; kUnits[i].name != "s"; ++i) {
    const TimeUnit& large = kUnits[i];
    const TimeUnit& small = kUnits[i + 1];
    if (millis < large.millis) continue;
    const int64_t rest = millis % large.millis / small.millis;
    const std::string whole = fmt::format("{}{}", millis / large.millis, large.name);
    return rest == 0 ? whole : fmt::format("{} {:02}{}", whole, rest, small.name);
  }
  return millis >= 1000 ? fmt::format("{}s", millis / 1000) : fmt::format("{}ms", millis);
}

int64_t UnixMillisNow() {
  return duration_cast<Duration>(std::chrono::system_clock::now().time_since_epoch()).count();
}

std::string FormatTime(int64_t unix_ms) {
  const time_t seconds = unix_ms / 1000;
  tm utc{};
  gmtime_r(&seconds, &utc);
  return fmt::format("{}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z", utc.tm_year + 1900, utc.tm_mon + 1,
                     utc.tm_mday, utc.tm_hour, utc.tm_min, utc.tm_sec, unix_ms % 1000);
}

}  // namespace hotgrid
