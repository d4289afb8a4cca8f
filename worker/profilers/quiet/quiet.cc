// A library that each process of a profiled command preloads. It drops the line "Picked up
// JAVA_TOOL_OPTIONS: ...", which HotSpot prints before any agent is loaded and no option turns off.
// Start scripts that read `java -version` stumble over it. It needs nothing but the C library.

#include <dlfcn.h>

#include <atomic>
#include <cstdarg>
#include <cstdio>
#include <cstring>

// HotSpot calls one of these two, as its build chose.
extern "C" __attribute__((visibility("default"))) int Print(FILE* stream, const char* format,
                                                            va_list arguments) __asm__("vfprintf");
extern "C" __attribute__((visibility("default"))) int PrintChecked(
    FILE* stream, int flag, const char* format, va_list arguments) __asm__("__vfprintf_chk");

namespace {

bool IsPickedUpLine(const FILE* stream, const char* format) {
  return stream == stderr && std::strcmp(format, "Picked up %s: %s\n") == 0;
}

// The function that `Replacement` hides.
template <auto Replacement>
decltype(Replacement) Original(const char* name) {
  static std::atomic<void*> address;
  if (address == nullptr) address = dlsym(RTLD_NEXT, name);
  return reinterpret_cast<decltype(Replacement)>(address.load());
}

}  // namespace

int Print(FILE* stream, const char* format, va_list arguments) {
  if (IsPickedUpLine(stream, format)) return 0;
  return Original<Print>("vfprintf")(stream, format, arguments);
}

int PrintChecked(FILE* stream, int flag, const char* format, va_list arguments) {
  if (IsPickedUpLine(stream, format)) return 0;
  return Original<PrintChecked>("__vfprintf_chk")(stream, flag, format, arguments);
}
