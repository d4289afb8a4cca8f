# Each file here is a Python program, which exits with 77 to say that it skips.
foreach(name Completion Dnf Lint Manual Package Playbook Quiet Tutorial)
  string(TOLOWER ${name} file)
  add_test(NAME Deploying.${name} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${file}_test.py)
  set_tests_properties(Deploying.${name} PROPERTIES LABELS deploy TIMEOUT 1800 SKIP_RETURN_CODE 77
                       ENVIRONMENT HOTGRID_BUILD=${PROJECT_BINARY_DIR})
endforeach()
add_custom_target(deploy_test)
add_dependencies(deploy_test hotgrid hotgrid-worker)
add_dependencies(quick_tests deploy_test)

# It is the longest of all tests, so it starts first.
set_tests_properties(Deploying.Playbook PROPERTIES COST 1000)
