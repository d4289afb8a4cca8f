#pragma once

#include <optional>
#include <string>
#include <string_view>

// Names as JVMs write them, made fit for a profile.

namespace hotgrid {

// Each gives valid UTF-8, with U+FFFD for what is no character.
std::string FromUtf16(std::u16string_view units);
// The JVM's modified UTF-8 writes NUL in two bytes and surrogates one by one. Plain UTF-8 passes.
std::string FromModifiedUtf8(std::string_view bytes);

// The binary name, with dots, and without what differs from run to run in a generated class:
// "a/B$$Lambda$22+0x80000002b.127618319" gives "a.B$$Lambda".
std::string StableClassName(std::string_view recorded);

// A package as a user writes it, where "com.example.*" means "com.example". Nothing if it is none.
std::optional<std::string> ParsePackage(std::string_view text);

// Whether a stable name is that of a class made at run time, such as a lambda's proxy or a mock.
// Such a class may be in a project's package, but is not its code.
bool IsGeneratedClass(std::string_view class_name);

}  // namespace hotgrid
