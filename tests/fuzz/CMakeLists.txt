# The fuzzers are a project of their own, which scripts/fuzz builds with clang. It has only the
# parsers, so that gRPC and protobuf need not be compiled a second time.

cmake_minimum_required(VERSION 3.22)
project(hotgrid_fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
get_filename_component(root ../.. ABSOLUTE)

find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(LibArchive REQUIRED)
find_package(OpenSSL REQUIRED)

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
add_compile_options(-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -Wno-deprecated-declarations
                    -fsanitize=fuzzer-no-link ${sanitizers})
add_link_options(${sanitizers})
include_directories(${root})

# fuzzed_library(NAME FOLDER file...)
function(fuzzed_library name folder)
  list(TRANSFORM ARGN PREPEND ${root}/${folder}/)
  add_library(${name} OBJECT ${ARGN})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
  target_link_libraries(${name} PUBLIC fmt::fmt ICU::uc LibArchive::LibArchive OpenSSL::Crypto)
endfunction()

file(GLOB_RECURSE profile CONFIGURE_DEPENDS RELATIVE ${root}/common/profile ${root}/common/profile/*.cc)
list(REMOVE_ITEM profile codec.cc)
fuzzed_library(common common abrupt_exit.cc archive.cc csv.cc digest.cc files.cc text.cc
               duration.cc orphans.cc process.cc text_decoder.cc)
fuzzed_library(profile common/profile ${profile})
fuzzed_library(exchange coordinator/exchange counts.cc gin_csv.cc gin_table.cc)
fuzzed_library(harness tests/fuzz harness.cc)

file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzzer.cc)
foreach(source IN LISTS fuzzers)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE common profile exchange harness -fsanitize=fuzzer)
endforeach()

add_executable(jfr_seeds jfr_seeds.cc ${root}/tests/common/profile/jfr_writer.cc)
target_compile_options(jfr_seeds PRIVATE -O0 -fno-sanitize=all)
