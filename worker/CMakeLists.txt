hotgrid_library(hotgrid_host FOLDERS host USES hotgrid_common hotgrid_messages)

# A library for other programs to load, whichever C++ library they have. None has the sanitizers.
function(hotgrid_guest_library name)
  add_library(${name} MODULE ${ARGN})
  hotgrid_configure(${name})
  target_compile_options(${name} PRIVATE -fvisibility=hidden -fno-sanitize=all)
  target_link_options(${name} PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc -s
                      LINKER:--exclude-libs,ALL LINKER:--gc-sections LINKER:--no-undefined)
  target_link_libraries(${name} PRIVATE ${CMAKE_DL_LIBS} Threads::Threads)
endfunction()

file(GLOB agent_sources CONFIGURE_DEPENDS profilers/agent/*.cc)
hotgrid_guest_library(hotgrid_agent ${agent_sources} host/suspension_watch.cc)
target_include_directories(hotgrid_agent SYSTEM PRIVATE ${JVMTI_HEADERS} ${JVMTI_HEADERS}/linux)
hotgrid_guest_library(hotgrid_quiet profilers/quiet/quiet.cc)

hotgrid_embed(profilers/*.jfc)
hotgrid_library(hotgrid_profilers FOLDERS profilers USES hotgrid_profile pugixml::pugixml)
hotgrid_embed_bytes(hotgrid_profilers kAsyncProfiler ${ASYNC_PROFILER_LIBRARY})
hotgrid_embed_bytes(hotgrid_profilers kAgent ${CMAKE_CURRENT_BINARY_DIR}/libhotgrid_agent.so)
hotgrid_embed_bytes(hotgrid_profilers kQuiet ${CMAKE_CURRENT_BINARY_DIR}/libhotgrid_quiet.so)
add_dependencies(hotgrid_profilers hotgrid_agent hotgrid_quiet)

hotgrid_embed(project/build/*.java project/build/*.gradle project/build/*.sh project/build/*.xml
              project/java/*.java)
hotgrid_library(hotgrid_project FOLDERS project project/build project/java project/suite
  USES hotgrid_host hotgrid_profile pugixml::pugixml)

set(counter ${CMAKE_CURRENT_BINARY_DIR}/counter)
file(GLOB counter_sources CONFIGURE_DEPENDS workload/counter/*.java trial/*.java project/java/*.java)
add_custom_command(OUTPUT ${counter}/counter.jar DEPENDS ${counter_sources} workload/counter/pom.xml
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${counter}
  COMMAND ${MAVEN} --batch-mode --quiet --file ${CMAKE_CURRENT_SOURCE_DIR}/workload/counter
          -Doutput=${counter} compiler:compile jar:jar shade:shade
  COMMENT "Building the counting agent" VERBATIM)

hotgrid_embed(workload/*.sh workload/*.java workload/runner/*.java)
hotgrid_library(hotgrid_workload FOLDERS workload workload/counter workload/runner
  USES hotgrid_profilers hotgrid_project nlohmann_json::nlohmann_json)
hotgrid_embed_bytes(hotgrid_workload kCounter ${counter}/counter.jar)

hotgrid_library(hotgrid_queue FOLDERS queue USES hotgrid_common hotgrid_messages)
hotgrid_library(hotgrid_trial FOLDERS trial USES hotgrid_sequential hotgrid_workload)
hotgrid_library(hotgrid_job FOLDERS job USES hotgrid_queue hotgrid_trial)
hotgrid_library(hotgrid_executors FOLDERS executors/local executors/job_user executors/slurm
  USES hotgrid_job)
hotgrid_library(hotgrid_service FOLDERS service USES hotgrid_executors hotgrid_protocol)
hotgrid_program(hotgrid-worker main.cc hotgrid_service)
