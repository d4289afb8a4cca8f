#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

// Words and names as people read them.

namespace hotgrid {

// Adds a capital letter and a full stop.
std::string AsSentence(std::string clause);

// For example "a, b and c". With more than `most` names, "a, b and 3 more".
std::string ListInWords(std::vector<std::string> names, size_t most);

// A method's label with its parameters as Java has them: "add(Iterable<? extends Product>, int)".
// Stores and files keep Gin's spelling, which has no spaces.
std::string ForReading(std::string_view label);

// Of "java.util.Map.get(Object)", these give "Map.get(Object)" and "j.u.Map.get(Object)". A class
// is taken to start with a capital.
std::string WithoutPackage(const std::string& name);
std::string WithShortPackage(const std::string& name);

// The short form of each name. A name stays whole if another would look the same.
std::map<std::string, std::string> ShortNamesOf(const std::set<std::string>& names,
                                                std::string (*shorten)(const std::string&));

}  // namespace hotgrid
