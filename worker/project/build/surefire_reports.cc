#include <pugixml.hpp>
#include <set>

#include "common/text.h"
#include "worker/project/build/surefire.h"

namespace hotgrid {
namespace {

// "adds" of "adds(int)[1]" or "adds [1]". Kotlin's "sorts (small) lists" has no arguments.
// init.gradle has the same rule.
std::string_view WithoutArguments(std::string_view name) {
  if (name.find_last_of(")]}") != name.size() - 1) return Trim(name);
  for (size_t i = 1; i < name.size(); ++i) {
    const bool opens = name[i] == '(' || name[i] == '{';
    if (name[i] == '[' || (opens && name[i - 1] != ' ')) return Trim(name.substr(0, i));
  }
  return Trim(name);
}

void AddTestCase(const pugi::xml_node& test_case, const std::string& root,
                 std::vector<Record>& records) {
  const std::string class_name = test_case.attribute("classname").value();
  std::string_view name = test_case.attribute("name").value();
  // A test without a framework has its class in its name.
  if (name.starts_with(class_name + ".")) name.remove_prefix(class_name.size() + 1);
  const std::string method(WithoutArguments(name));
  pugi::xml_node failure = test_case.child("failure");
  if (!failure) failure = test_case.child("error");
  // A case that is named after its class, or not at all, is the class's set-up.
  if (method.empty() || method == class_name) {
    if (failure) records.push_back({"broken", root, failure.attribute("type").value()});
    if (test_case.child("skipped")) records.push_back({"skipped", root, root, "", "disabled"});
    return;
  }
  const auto add = [&](const char* kind, const char* detail = "") {
    records.push_back({kind, class_name, class_name, method, detail});
  };
  add("found", name.ends_with(']') ? "parameterised" : "");
  if (test_case.child("skipped")) return add("skipped", "disabled");
  add("start");
  if (failure) add("failed");
  records.push_back({"end"});
}

}  // namespace

std::vector<Record> ReadSurefireReports(const fs::path& folder, std::string_view output) {
  std::vector<Record> records;
  std::set<std::string> ended;
  for (const fs::path& file : ListFolder(folder)) {
    pugi::xml_document report;
    // A report that was cut off leaves its class unended.
    if (!file.filename().native().starts_with("TEST-") || !report.load_file(file.c_str())) continue;
    const pugi::xml_node suite = report.child("testsuite");
    const std::string root = suite.attribute("name").value();
    ended.insert(root);
    for (const pugi::xml_node& each : suite.children("testcase")) AddTestCase(each, root, records);
  }

  std::string_view last;
  for (std::string_view line : Lines(output)) {
    if (line.starts_with("[INFO] ")) line.remove_prefix(line.find(' ') + 1);
    if (line.starts_with("Running ")) {
      const std::string_view name = line.substr(line.find(' ') + 1);
      if (name.find(' ') == std::string_view::npos) last = name;
    } else if (line.find("Tests run: ") != std::string_view::npos &&
               line.find("Time elapsed: ") != std::string_view::npos) {
      last = {};
    }
  }
  if (!last.empty() && !ended.contains(std::string(last))) {
    records.push_back({"enter", std::string(last)});
  }
  return records;
}

}  // namespace hotgrid
