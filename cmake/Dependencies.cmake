# scripts/build and scripts/toolchain name the packages that have these libraries. Only those of the
# report's page come from npm, as package-lock.json pins them, and async-profiler through Maven.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

find_package(Boost CONFIG QUIET)
if(NOT Boost_FOUND)
  # conda-forge has the headers without the files for CMake.
  find_path(BOOST_HEADERS boost/version.hpp REQUIRED)
  add_library(Boost::boost INTERFACE IMPORTED)
  target_include_directories(Boost::boost INTERFACE ${BOOST_HEADERS})
endif()
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(LibArchive REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
# Debian's has no files for CMake, and a later one needs those for its use of Abseil.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf MODULE REQUIRED)
endif()
find_package(pugixml REQUIRED)
find_package(spdlog REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(ZLIB REQUIRED)
find_library(SQLITECPP SQLiteCpp REQUIRED)
find_program(GRPC_CPP_PLUGIN grpc_cpp_plugin REQUIRED)
find_program(NODE node REQUIRED)
find_program(NPM npm REQUIRED)

pkg_check_modules(grpc REQUIRED IMPORTED_TARGET grpc++)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-cpp)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

# The agent's headers, of JDK 11 or later.
find_program(JAVAC javac REQUIRED)
file(REAL_PATH ${JAVAC} javac)
cmake_path(GET javac PARENT_PATH jdk_programs)
find_path(JVMTI_HEADERS jvmti.h HINTS ${jdk_programs}/../include ENV JAVA_HOME
          PATH_SUFFIXES include REQUIRED)
