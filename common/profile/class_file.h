#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace hotgrid {

// What a class file says about its methods. Class names are binary names, with dots.
struct ClassFile {
  struct Method {
    std::string name;
    // As in "(Ljava/util/List;)V".
    std::string descriptor;
    // With generic types, as in "(Ljava/util/List<TT;>;)V". Empty if it has none.
    std::string signature = {};
    bool is_varargs = false;
    // A method that the compiler generated to forward calls to one with narrower types.
    bool is_bridge = false;
    // The source lines that it has code for, sorted.
    std::vector<uint16_t> lines = {};
  };

  // A class that is declared in another.
  struct Nested {
    // Empty for a class that is declared in a method.
    std::string outer;
    // Empty for an anonymous class.
    std::string simple_name;
  };

  std::string name;
  std::vector<Method> methods = {};
  // Every nested class that it mentions, by name.
  std::map<std::string, Nested, std::less<>> nested = {};
  // As in "Map.java". Empty if it was compiled without debugging information.
  std::string source_file = {};
};

// Throws InputError, with the byte offset, unless `bytes` is exactly one valid class file.
ClassFile ParseClassFile(std::string_view bytes);

}  // namespace hotgrid
