#include "common/profile/class_file.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "common/error.h"
#include "common/profile/java_names.h"

// The format is chapter 4 of the Java Virtual Machine Specification.

namespace hotgrid {
namespace {

constexpr uint32_t kClassMagic = 0xCAFEBABE;
constexpr uint32_t kBridgeFlag = 0x40;
constexpr uint32_t kVarargsFlag = 0x80;

enum Tag {
  kUtf8 = 1,
  kInteger = 3,
  kFloat,
  kLong,
  kDouble,
  kClass,
  kString,
  kFieldRef,
  kMethodRef,
  kInterfaceMethodRef,
  kNameAndType,
  kMethodHandle = 15,
  kMethodType,
  kDynamic,
  kInvokeDynamic,
  kModule,
  kPackage,
};

class ClassParser {
 public:
  explicit ClassParser(std::string_view bytes) : bytes_(bytes), end_(bytes.size()) {}

  ClassFile Parse() {
    if (Number(4) != kClassMagic) throw InputError("it is not a class file");
    Take(4);  // Its version.
    ReadConstants();
    Take(2);  // Its flags.
    ClassFile file{.name = ClassAt(Number(2))};
    Take(2);              // Its superclass.
    Take(2 * Number(2));  // Its interfaces.
    for (uint32_t fields = Number(2); fields > 0; --fields) {
      Take(6);
      ReadAttributes([](std::string_view) {});
    }
    for (uint32_t methods = Number(2); methods > 0; --methods) file.methods.push_back(ReadMethod());
    ReadAttributes([&](std::string_view name) {
      if (name == "InnerClasses") ReadNested(file);
      if (name == "SourceFile") file.source_file = TextAt(Number(2));
    });
    if (at_ != end_) Fail("there is more after its end");
    return file;
  }

 private:
  struct Constant {
    uint32_t tag = 0;
    std::string_view bytes;
  };

  [[noreturn]] void Fail(std::string_view cause) const {
    throw InputError("damaged class file, at byte {}: {}", at_, cause);
  }

  std::string_view Take(size_t count) {
    if (count > end_ - at_) Fail("it is cut off");
    at_ += count;
    return bytes_.substr(at_ - count, count);
  }

  static uint32_t BigEndian(std::string_view bytes) {
    uint32_t value = 0;
    for (const unsigned char byte : bytes) value = value << 8 | byte;
    return value;
  }

  uint32_t Number(size_t width) { return BigEndian(Take(width)); }

  size_t ConstantSize(uint32_t tag) {
    switch (tag) {
      case kUtf8:
        return Number(2);
      case kClass:
      case kString:
      case kMethodType:
      case kModule:
      case kPackage:
        return 2;
      case kMethodHandle:
        return 3;
      case kInteger:
      case kFloat:
      case kFieldRef:
      case kMethodRef:
      case kInterfaceMethodRef:
      case kNameAndType:
      case kDynamic:
      case kInvokeDynamic:
        return 4;
      case kLong:
      case kDouble:
        return 8;
      default:
        Fail("a constant is of an unknown kind");
    }
  }

  void ReadConstants() {
    constants_.resize(Number(2));
    for (size_t i = 1; i < constants_.size(); ++i) {
      const uint32_t tag = Number(1);
      constants_[i] = {tag, Take(ConstantSize(tag))};
      if (tag == kLong || tag == kDouble) ++i;
    }
  }

  std::string_view ConstantAt(uint32_t index, Tag tag) const {
    if (index >= constants_.size() || constants_[index].tag != tag) {
      Fail("it refers to a constant that it lacks");
    }
    return constants_[index].bytes;
  }

  std::string TextAt(uint32_t index) const { return FromModifiedUtf8(ConstantAt(index, kUtf8)); }

  std::string ClassAt(uint32_t index) const {
    std::string name = TextAt(BigEndian(ConstantAt(index, kClass)));
    std::ranges::replace(name, '/', '.');
    return name;
  }

  // Calls `read` at the start of each attribute, which it need not read and cannot leave.
  void ReadAttributes(const std::function<void(std::string_view name)>& read) {
    for (uint32_t count = Number(2); count > 0; --count) {
      const std::string_view name = ConstantAt(Number(2), kUtf8);
      const size_t size = Take(Number(4)).size();
      const size_t outer_end = std::exchange(end_, at_);
      at_ -= size;
      read(name);
      at_ = std::exchange(end_, outer_end);
    }
  }

  ClassFile::Method ReadMethod() {
    const uint32_t flags = Number(2);
    ClassFile::Method method{.name = TextAt(Number(2)),
                             .descriptor = TextAt(Number(2)),
                             .is_varargs = (flags & kVarargsFlag) != 0,
                             .is_bridge = (flags & kBridgeFlag) != 0};
    ReadAttributes([&](std::string_view name) {
      if (name == "Signature") method.signature = TextAt(Number(2));
      if (name == "Code") ReadLines(method.lines);
    });
    std::ranges::sort(method.lines);
    return method;
  }

  void ReadLines(std::vector<uint16_t>& lines) {
    Take(4);              // The sizes of its stack and its variables.
    Take(Number(4));      // Its instructions.
    Take(8 * Number(2));  // Its exception handlers.
    ReadAttributes([&](std::string_view name) {
      if (name != "LineNumberTable") return;
      for (uint32_t count = Number(2); count > 0; --count) {
        Take(2);
        lines.push_back(Number(2));
      }
    });
  }

  void ReadNested(ClassFile& file) {
    for (uint32_t count = Number(2); count > 0; --count) {
      ClassFile::Nested& nested = file.nested[ClassAt(Number(2))];
      if (const uint32_t outer = Number(2)) nested.outer = ClassAt(outer);
      if (const uint32_t name = Number(2)) nested.simple_name = TextAt(name);
      Take(2);  // Its flags.
    }
  }

  std::string_view bytes_;
  size_t at_ = 0;
  // Of the file, or of the attribute that is being read.
  size_t end_;
  std::vector<Constant> constants_;
};

}  // namespace

ClassFile ParseClassFile(std::string_view bytes) { return ClassParser(bytes).Parse(); }

}  // namespace hotgrid
