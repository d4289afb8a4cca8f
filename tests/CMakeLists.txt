find_package(GTest REQUIRED)
find_library(RAPIDCHECK rapidcheck REQUIRED)
include(GoogleTest)

# Tests spend their time in the code under test, so compile them for speed of compilation.
add_compile_options(-O0)

hotgrid_library(hotgrid_test_support FOLDERS support USES hotgrid_store GTest::gmock)
set_property(SOURCE support/environment.cc PROPERTY COMPILE_DEFINITIONS
             HOTGRID_SOURCE_DIR="${PROJECT_SOURCE_DIR}" HOTGRID_BINARY_DIR="${PROJECT_BINARY_DIR}")

# All test programs, and those that have tests in the quick tier.
add_custom_target(tests)
add_custom_target(quick_tests)
add_dependencies(tests quick_tests)

# hotgrid_test(NAME [SLOW] FOLDERS folder... USES target...)
# A test program of every .cc file in the folders. Its tests have NAME as their ctest label.
# SLOW says that slow.txt names them all, so the quick tier need not build it.
function(hotgrid_test name)
  cmake_parse_arguments(arg SLOW "" "FOLDERS;USES" ${ARGN})
  list(TRANSFORM arg_FOLDERS APPEND /*.cc)
  file(GLOB sources CONFIGURE_DEPENDS ${arg_FOLDERS})
  add_executable(${name}_test ${sources})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${name}_test PRIVATE ${arg_USES} hotgrid_test_support GTest::gmock_main)
  hotgrid_configure(${name}_test)
  if(arg_SLOW)
    add_dependencies(tests ${name}_test)
  else()
    add_dependencies(quick_tests ${name}_test)
  endif()
  set(discovery DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                PROPERTIES LABELS ${name} TIMEOUT 900)
  # Without perf events, a thread that shares its processor gets too few samples or too many.
  gtest_discover_tests(${name}_test TEST_FILTER -*PerfEvents* ${discovery})
  gtest_discover_tests(${name}_test TEST_FILTER *PerfEvents* ${discovery} RUN_SERIAL ON)
endfunction()

hotgrid_test(common FOLDERS common USES hotgrid_common)
hotgrid_test(matrix FOLDERS coordinator/model coordinator/matrix coordinator/schedule
             USES hotgrid_matrix hotgrid_schedule nlohmann_json::nlohmann_json)
hotgrid_test(store FOLDERS coordinator/store USES hotgrid_store)
hotgrid_test(run FOLDERS coordinator/run USES hotgrid_run)
hotgrid_test(job FOLDERS worker/host worker/job worker/queue USES hotgrid_job)
hotgrid_test(analysis FOLDERS coordinator/analysis coordinator/output
             USES hotgrid_exchange hotgrid_output ${RAPIDCHECK})
hotgrid_test(exchange FOLDERS coordinator/exchange USES hotgrid_exchange)
hotgrid_test(package FOLDERS coordinator/package USES hotgrid_package)
hotgrid_test(commands FOLDERS coordinator/commands
             USES hotgrid_exchange hotgrid_store nlohmann_json::nlohmann_json)
add_dependencies(commands_test hotgrid)
hotgrid_test(workload FOLDERS worker/project worker/workload USES hotgrid_workload)
hotgrid_test(profile FOLDERS common/profile USES hotgrid_profile nlohmann_json::nlohmann_json)
hotgrid_test(profilers FOLDERS worker/profilers USES hotgrid_profilers)
target_sources(profilers_test PRIVATE ../worker/profilers/agent/files.cc
               ../worker/profilers/agent/resources.cc)

hotgrid_test(e2e FOLDERS e2e)
add_dependencies(e2e_test hotgrid hotgrid-worker)

hotgrid_test(remote FOLDERS remote USES hotgrid_fleet_grpc hotgrid_service)
target_sources(remote_test PRIVATE e2e/lab.cc)
add_dependencies(remote_test hotgrid hotgrid-worker)

hotgrid_test(fleet SLOW FOLDERS fleet)
target_sources(fleet_test PRIVATE e2e/lab.cc)
add_dependencies(fleet_test hotgrid hotgrid-worker)

hotgrid_test(simulation FOLDERS simulation USES hotgrid_run hotgrid_queue)

# For tests/bench/fleet. It is built with the tests so that it cannot rot.
add_executable(simulated-workers bench/fleet/simulated_workers.cc)
target_link_libraries(simulated-workers PRIVATE hotgrid_service hotgrid_test_support)
hotgrid_configure(simulated-workers)
add_dependencies(tests simulated-workers)

# scripts/fuzz builds these. They are named here so that clang-tidy knows how they are compiled.
hotgrid_library(hotgrid_fuzzers FOLDERS fuzz USES hotgrid_exchange)
set_target_properties(hotgrid_fuzzers PROPERTIES UNITY_BUILD OFF)

add_test(NAME Includes.WrongOnesAreFound
         COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/scripts/check_includes_test.py)
set_tests_properties(Includes.WrongOnesAreFound PROPERTIES LABELS scripts)
add_custom_target(scripts_test)

add_subdirectory(deploy)
add_subdirectory(report)
