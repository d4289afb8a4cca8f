#include "common/profile/labels.h"

#include <algorithm>
#include <set>
#include <utility>

#include "common/profile/builder.h"
#include "common/profile/class_library.h"
#include "common/profile/java_names.h"
#include "common/profile/parameters.h"

namespace hotgrid {
namespace {

// Stands for parameters that are not known.
constexpr char kUnknownParameters[] = "(?)";

// Only HPROF lacks descriptors, and it ended with JDK 8, whose classes are in jars.
std::vector<fs::path> JarsOfJdk(const fs::path& home) {
  if (home.empty()) return {};
  std::vector<fs::path> jars;
  for (const char* folder : {"jre/lib", "jre/lib/ext", "lib", "lib/ext"}) {
    for (const fs::path& file : ListFolder(home / folder)) {
      if (file.extension() == ".jar") jars.push_back(file);
    }
  }
  return jars;
}

// The descriptor of the one overload that can be at `line`. Empty if several can, or none.
std::string DescriptorAt(std::vector<const ClassFile::Method*> overloads, uint32_t line) {
  const auto have_same_parameters = [&] {
    return !overloads.empty() && std::ranges::all_of(overloads, [&](const auto* method) {
      return ParameterPart(method->descriptor) == ParameterPart(overloads[0]->descriptor);
    });
  };
  if (!have_same_parameters()) {
    std::erase_if(overloads, [&](const ClassFile::Method* method) {
      return line == 0 ? !method->lines.empty() : !std::ranges::binary_search(method->lines, line);
    });
  }
  if (!have_same_parameters()) return "";
  return (*std::ranges::min_element(overloads, {}, &ClassFile::Method::is_bridge))->descriptor;
}

}  // namespace

class Labeller::Classes {
 public:
  explicit Classes(const ClassPath& class_path)
      : project_(class_path.project),
        others_(class_path.others),
        jdk_(JarsOfJdk(class_path.jdk_home)),
        sources_(class_path.sources) {}

  void Load(const std::vector<Method>& methods) {
    std::set<std::string> names;
    for (const Method& method : methods) {
      if (!IsGeneratedClass(method.class_name)) names.insert(method.class_name);
    }
    project_.Load(names);
    others_.Load(names);

    std::set<std::string> in_jdk;
    for (const Method& method : methods) {
      const std::string& name = method.class_name;
      if (method.descriptor.empty() && names.contains(name) && !InProject(method) &&
          others_.Definitions(name).empty()) {
        in_jdk.insert(name);
      }
    }
    jdk_.Load(in_jdk);
  }

  bool InProject(const Method& method) const {
    return !project_.Definitions(method.class_name).empty();
  }

  std::string Descriptor(const Method& method, uint32_t line) const {
    if (method.name == "<clinit>") return "()V";
    for (const ClassLibrary* library : {&project_, &others_, &jdk_}) {
      for (const ClassFile& file : library->Definitions(method.class_name)) {
        std::vector<const ClassFile::Method*> overloads;
        for (const ClassFile::Method& declared : file.methods) {
          if (declared.name == method.name) overloads.push_back(&declared);
        }
        if (!overloads.empty()) return DescriptorAt(overloads, line);
      }
    }
    return "";
  }

  std::string Label(const Method& method) const {
    if (method.class_name.empty()) return method.name;
    // A native function has an invalid descriptor, and gets no parameters.
    return method.class_name + "." + method.name + Parameters(method).value_or("");
  }

  std::string SourceFile(const Method& method) const {
    for (const ClassLibrary* library : {&project_, &others_}) {
      const std::vector<ClassFile>& files = library->Definitions(method.class_name);
      if (files.empty()) continue;
      return files[0].source_file == UsualSourceFile(method.class_name) ? "" : files[0].source_file;
    }
    return "";
  }

  bool LacksDeclaration(const Method& method) const {
    if (!sources_ || !method.in_project) return false;
    // A bridge that only has another return type shares the label of its target.
    const auto is_written = [&](const ClassFile::Method& declared) {
      return !declared.is_bridge && declared.name == method.name &&
             (method.descriptor.empty() ||
              ParameterPart(declared.descriptor) == ParameterPart(method.descriptor));
    };
    const auto has_it = [&](const ClassFile& file) {
      return std::ranges::any_of(file.methods, is_written);
    };
    return std::ranges::none_of(project_.Definitions(method.class_name), has_it) ||
           !sources_->Declare(method);
  }

 private:
  std::optional<std::string> Parameters(const Method& method) const {
    // HPROF cannot know the parameters in a generated class, and all profilers must give one label.
    if (method.descriptor.empty() || IsGeneratedClass(method.class_name)) return kUnknownParameters;
    for (const ClassLibrary* library : {&project_, &others_}) {
      for (const ClassFile& file : library->Definitions(method.class_name)) {
        for (const ClassFile::Method& declared : file.methods) {
          if (declared.name == method.name && declared.descriptor == method.descriptor) {
            return FormatParameters(file, declared);
          }
        }
      }
    }
    return FormatErasedParameters(method.descriptor);
  }

  ClassLibrary project_;
  ClassLibrary others_;
  ClassLibrary jdk_;
  std::optional<JavaSources> sources_;
};

Labeller::Labeller(const ClassPath& class_path) : classes_(std::make_unique<Classes>(class_path)) {}

Labeller::~Labeller() = default;

Profile Labeller::Label(Profile profile) {
  classes_->Load(profile.methods);
  const auto gains_descriptor = [&](const Frame& frame) {
    const Method& method = profile.methods[frame.method];
    return method.descriptor.empty() && !classes_->Descriptor(method, frame.line).empty();
  };
  if (std::ranges::any_of(profile.frames, gains_descriptor)) {
    // One method may turn out to be several, so each frame gets its own and they are merged again.
    const std::vector<Method> methods = std::exchange(profile.methods, {});
    for (Frame& frame : profile.frames) {
      Method method = methods[frame.method];
      if (method.descriptor.empty()) method.descriptor = classes_->Descriptor(method, frame.line);
      frame.method = profile.methods.size();
      profile.methods.push_back(std::move(method));
    }
    ProfileBuilder builder(profile.unit);
    builder.AddProfile(profile);
    profile = std::move(builder).Finish();
  }
  for (Method& method : profile.methods) {
    if (method.label.empty()) method.label = classes_->Label(method);
    method.in_project = classes_->InProject(method);
    method.source_file = classes_->SourceFile(method);
    method.lacks_declaration = classes_->LacksDeclaration(method);
  }
  return profile;
}

}  // namespace hotgrid
