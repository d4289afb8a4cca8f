#pragma once

#include <jni.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace hotgrid::agent {

// Reads a JVM's options and flags through the tables that HotSpot exports for debuggers. Unlike
// java.lang.management, that loads no class, and works before the JVM has finished starting.
class HotSpot {
 public:
  explicit HotSpot(JavaVM* vm);

  // From all sources, in the order in which the JVM applied them. Argument files are expanded, and
  // the class path is left out. Empty if the tables lack them.
  std::vector<std::string> Options() const;

  // A flag's value, whether it was given or the JVM chose it. 0 if there is no such flag.
  template <typename T>
  T Flag(std::string_view name) const {
    const void* address = AddressOfFlag(name);
    return address == nullptr ? T() : *static_cast<const T*>(address);
  }

  // For a flag that the JVM reads anew at each use. Returns the old value.
  bool ExchangeFlag(std::string_view name, bool value) const {
    auto* address = const_cast<bool*>(static_cast<const bool*>(AddressOfFlag(name)));
    return address != nullptr && std::exchange(*address, value);
  }

 private:
  struct Field {
    // Of a static field. Null if there is no such field.
    const void* address = nullptr;
    // Of any other field.
    uint64_t offset = 0;
  };

  template <typename T>
  T Exported(const std::string& symbol) const;
  Field FindField(std::string_view type, std::string_view name) const;
  uint64_t SizeOf(std::string_view type) const;
  std::vector<std::string> Arguments(const std::string& kind) const;
  const void* AddressOfFlag(std::string_view name) const;

  void* library_ = nullptr;
};

}  // namespace hotgrid::agent
