#include "coordinator/cli/logging.h"

#include <spdlog/details/null_mutex.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>

#include "common/files.h"
#include "common/mutex.h"
#include "common/text.h"

namespace hotgrid {
namespace {

// As much of the line as fits the terminal without wrapping.
std::string_view CutToTerminalWidth(std::string_view utf8) {
  winsize size{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  return FirstCharacters(utf8, (size.ws_col == 0 ? 80 : size.ws_col) - 1);
}

std::string Prefix(spdlog::level::level_enum level) {
  if (level < spdlog::level::warn) return "";
  const bool is_error = level > spdlog::level::warn;
  const char* word = is_error ? "error:" : "warning:";
  if (!LogIsTerminal() || !EnvironmentValue("NO_COLOR").empty()) return fmt::format("{} ", word);
  return fmt::format("\x1b[1;{}m{}\x1b[0m ", is_error ? 31 : 33, word);
}

// It has its own annotated mutex, so the one of base_sink is not needed.
class Console : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
 public:
  void SetFooter(const std::vector<std::string>& lines) {
    const MutexLock lock(console_mutex_);
    if (lines != footer_) Write("", lines);
  }

 protected:
  void sink_it_(const spdlog::details::log_msg& message) override {
    const std::string text = ValidUtf8({message.payload.data(), message.payload.size()});
    const MutexLock lock(console_mutex_);
    Write(Prefix(message.level) + text + "\n", footer_);
  }
  void flush_() override {}

 private:
  void Write(const std::string& text, std::vector<std::string> footer)
      HOTGRID_REQUIRES(console_mutex_) {
    // Up over the old footer, and clear from there down.
    std::string output = footer_.empty() ? "" : fmt::format("\r\x1b[{}A\x1b[J", footer_.size());
    output += text;
    footer_ = std::move(footer);
    for (const std::string& line : footer_) output += fmt::format("{}\n", CutToTerminalWidth(line));
    std::fwrite(output.data(), 1, output.size(), stderr);
  }

  Mutex console_mutex_;
  std::vector<std::string> footer_ HOTGRID_GUARDED_BY(console_mutex_);
};

const std::shared_ptr<Console>& SharedConsole() {
  static const auto console = std::make_shared<Console>();
  return console;
}

}  // namespace

void StartLogging(bool verbose) {
  spdlog::set_default_logger(std::make_shared<spdlog::logger>("hotgrid", SharedConsole()));
  spdlog::set_level(verbose ? spdlog::level::debug : spdlog::level::info);
}

bool LogIsTerminal() { return isatty(STDERR_FILENO) != 0 && EnvironmentValue("TERM") != "dumb"; }

void ShowBelowLog(const std::vector<std::string>& lines) { SharedConsole()->SetFooter(lines); }

}  // namespace hotgrid
