cmake_minimum_required(VERSION 3.22)
project(hotgrid VERSION 0.2.0 LANGUAGES C CXX)

option(HOTGRID_WERROR "Treat warnings as errors" OFF)
option(HOTGRID_TESTS "Configure the tests" ON)
option(HOTGRID_UNITY "Compile a target's files ten at a time, which is three times quicker" ON)

set(HOTGRID_TOOLCHAIN "" CACHE PATH "The folder of scripts/toolchain, if the libraries are from there")

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/AsyncProfiler.cmake)
include(cmake/Targets.cmake)

add_subdirectory(proto)
add_subdirectory(common)
add_subdirectory(worker)
add_subdirectory(coordinator)

include(cmake/Packaging.cmake)

if(HOTGRID_TESTS)
  enable_testing()
  add_subdirectory(tests EXCLUDE_FROM_ALL)
endif()
