# Each file here is a program for Node.js, which exits with 77 to say that it skips.
foreach(name Answers Demo Flame Hostile Large States Study Versions)
  string(TOLOWER ${name} file)
  add_test(NAME Report.${name} COMMAND ${NODE} ${CMAKE_CURRENT_SOURCE_DIR}/${file}_test.js)
  set_tests_properties(Report.${name} PROPERTIES LABELS report TIMEOUT 900 SKIP_RETURN_CODE 77
                       ENVIRONMENT HOTGRID_BUILD=${PROJECT_BINARY_DIR})
endforeach()
add_custom_target(report_test)
add_dependencies(report_test hotgrid hotgrid-worker)
add_dependencies(tests report_test)
