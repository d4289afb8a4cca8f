#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "common/profile/class_file.h"

// A method's parameters as its label has them: "(Map<K,List<?extendsV>>,int...)".

namespace hotgrid {

// As in the source, without spaces or packages. A parameter that alone tells two overloads apart
// has its package. Nothing if the method's descriptor is malformed.
std::optional<std::string> SpellParameters(const ClassFile& file, const ClassFile::Method& method);

// From a descriptor alone, so without generics or varargs: "(Map,int[])".
std::optional<std::string> SpellErasedParameters(std::string_view descriptor);

// The part of a descriptor before the return type.
std::string_view ParameterPart(std::string_view descriptor);

}  // namespace hotgrid
