#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>

namespace hotgrid::testing {

// A chunk of JFR's format 0.9, with what the public recordings lack: a wait for a monitor, of 300
// microseconds. It is in a.B.f(int) at line 42, on the thread "main".
inline std::string OracleChunkWithAWait() {
  const auto number = [](int width, uint64_t value) {
    std::string bytes;
    while (width-- > 0) bytes += static_cast<char>(value >> 8 * width);
    return bytes;
  };
  const auto text = [&](const std::string& utf8) { return number(2, utf8.size()) + utf8; };
  const auto list = [&](std::initializer_list<std::string> items) {
    std::string bytes = number(4, items.size());
    for (const std::string& item : items) bytes += item;
    return bytes;
  };
  const auto event = [&](int type, const std::string& fields) {
    return number(4, 8 + fields.size()) + number(4, type) + fields;
  };
  const auto value = [&](const std::string& name, int type, int content = 0, int inner = 0) {
    return text(name) + text("") + text("") + number(2, type) + number(4, content) +
           number(4, inner) + number(4, 0);
  };
  enum DataType { kBoolean = 0, kInt = 5, kU4, kU8 = 8, kUtf8 = 11, kStructs = 15 };
  enum Pool { kThread = 7, kStack = 9, kClass, kMethod = 32 };
  const auto pool = [&](Pool id, const std::string& name, DataType key, int index_of_struct) {
    return number(4, id) + text(name) + text("") + number(1, key) + number(4, index_of_struct);
  };

  const std::string structs =
      list({list({}), list({value("name", kUtf8)}),
            list({value("class", kU8, kClass), value("name", kUtf8), value("signature", kUtf8)}),
            list({value("method", kU8, kMethod), value("line", kInt)}),
            list({value("truncated", kBoolean), value("frames", kStructs, 0, 3)})});
  constexpr int kWait = 7;
  const std::string producer =
      number(4, 1) + text("") + text("") + text("") + list({}) + structs +
      list({number(4, kWait) + text("") + text("") + text("java/monitor_enter") +
            number(4, 0x01010100) + number(8, 0)}) +
      list({pool(kThread, "Thread", kU4, 1), pool(kClass, "Class", kU8, 1),
            pool(kMethod, "Method", kU8, 2), pool(kStack, "StackTrace", kU8, 4)});

  const std::string one = number(8, 1);
  const std::string wait = event(kWait, number(8, 1600) + number(8, 1000) + number(4, 1) + one);
  const std::string constants = event(
      1, number(8, 2000) + number(8, 0) + number(4, kThread) + list({number(4, 1) + text("main")}) +
             number(4, kClass) + list({one + text("a/B")}) + number(4, kMethod) +
             list({one + one + text("f") + text("(I)V")}) + number(4, kStack) +
             list({one + number(1, 0) + list({one + number(4, 42)})}));
  const std::string times = number(8, 5000) + number(8, 6000) + number(8, 0) + number(8, 2'000'000);
  return std::string("FLR\0", 4) + number(4, 9) + number(8, 16 + wait.size() + constants.size()) +
         wait + constants + event(0, list({producer}) + times + number(8, 16 + wait.size()));
}

}  // namespace hotgrid::testing
