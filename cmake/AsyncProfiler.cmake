# async-profiler, which the worker carries within itself. Sets ASYNC_PROFILER_LIBRARY.

set(async_version 4.5)
# Of the jar that its makers publish.
set(async_digest d0184907de67ca63363f1a6333c75eb7414fb3e13c564641304fe0fdca97363e)
set(async_folder ${PROJECT_BINARY_DIR}/async-profiler-${async_version})

set(async_jar ${async_folder}/async-profiler-${async_version}.jar)
find_program(MAVEN mvn REQUIRED)
if(NOT EXISTS ${async_jar})
  # Through Maven, so that it comes from the repositories that the machine uses.
  file(MAKE_DIRECTORY ${async_folder})
  execute_process(
    COMMAND ${MAVEN} --batch-mode --quiet org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy
            -Dartifact=tools.profiler:async-profiler:${async_version}
            -DoutputDirectory=${async_folder}
    WORKING_DIRECTORY ${async_folder} COMMAND_ERROR_IS_FATAL ANY)
endif()

file(SHA256 ${async_jar} found_digest)
if(NOT found_digest STREQUAL async_digest)
  message(FATAL_ERROR "${async_jar} is not async-profiler ${async_version} as it was published: "
                      "its SHA-256 is ${found_digest}, not ${async_digest}")
endif()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(async_member linux-arm64/libasyncProfiler.so)
else()
  set(async_member linux-x64/libasyncProfiler.so)
endif()
file(ARCHIVE_EXTRACT INPUT ${async_jar} DESTINATION ${async_folder} PATTERNS ${async_member})
set(ASYNC_PROFILER_LIBRARY ${async_folder}/${async_member})
