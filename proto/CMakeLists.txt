# Compiles NAME.proto with `generator` (cpp or grpc), and appends the C++ file to `sources`.
function(compile_proto name generator suffix sources)
  set(stem ${HOTGRID_GENERATED}/proto/${name}.${suffix})
  add_custom_command(
    OUTPUT ${stem}.cc ${stem}.h
    COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR} --${generator}_out ${HOTGRID_GENERATED}
            --plugin=protoc-gen-grpc=${GRPC_CPP_PLUGIN} ${CMAKE_CURRENT_SOURCE_DIR}/${name}.proto
    DEPENDS ${name}.proto)
  set(${sources} ${${sources}} ${stem}.cc PARENT_SCOPE)
endfunction()

foreach(name calls profile recipe trial noise job probe spool job_user worker pprof)
  compile_proto(${name} cpp pb messages)
endforeach()
add_library(hotgrid_messages STATIC ${messages})
target_include_directories(hotgrid_messages SYSTEM PUBLIC ${HOTGRID_GENERATED})
target_link_libraries(hotgrid_messages PUBLIC protobuf::libprotobuf
                      $<TARGET_NAME_IF_EXISTS:absl::log_initialize>)
target_compile_options(hotgrid_messages PRIVATE -O1)

compile_proto(worker grpc grpc.pb service)
add_library(hotgrid_protocol STATIC ${service})
target_link_libraries(hotgrid_protocol PUBLIC hotgrid_messages PkgConfig::grpc)
# gRPC and Abseil are built with it, and their headers must agree.
target_compile_definitions(hotgrid_protocol PUBLIC NDEBUG)
target_compile_options(hotgrid_protocol PRIVATE -O1)
