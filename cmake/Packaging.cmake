# What `cmake --install` installs, and the tarball and Debian package of it. That starts no service and
# makes no user, since coordinators and cluster nodes install it too: ansible/ does that.

include(GNUInstallDirs)

install(TARGETS hotgrid hotgrid-worker)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs licences TYPE DOC)

set(data ${CMAKE_INSTALL_DATADIR})
install(FILES coordinator/matrix/matrix.schema.json DESTINATION ${data}/hotgrid)
# The program has the workloads of calibration built in.
install(DIRECTORY configs/ DESTINATION ${data}/hotgrid/examples
        REGEX "/configs/(calibration|results|.*/target)$" EXCLUDE)

set(completion coordinator/cli/flags/completion)
install(FILES ${completion}/hotgrid.bash DESTINATION ${data}/bash-completion/completions
        RENAME hotgrid)
install(FILES ${completion}/hotgrid.fish DESTINATION ${data}/fish/vendor_completions.d)
# Debian's zsh looks in the one below /usr, and in the other below /usr/local.
install(FILES ${completion}/_hotgrid DESTINATION ${data}/zsh/vendor-completions)
install(FILES ${completion}/_hotgrid DESTINATION ${data}/zsh/site-functions)

if(NOT HOTGRID_TOOLCHAIN)
  return()
endif()

install(CODE "
  set(prefix \$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX})
  execute_process(COMMAND_ERROR_IS_FATAL ANY
    COMMAND ${HOTGRID_TOOLCHAIN}/bin/python3 -B ${PROJECT_SOURCE_DIR}/scripts/bundle_libraries.py
            ${HOTGRID_TOOLCHAIN} ${CMAKE_STRIP} ${PROJECT_BINARY_DIR}/bin \${prefix})
  foreach(program hotgrid hotgrid-worker)
    file(RPATH_SET FILE \${prefix}/bin/\${program} NEW_RPATH \"\\$ORIGIN/../lib/hotgrid\")
  endforeach()")

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_FILE_NAME hotgrid-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_ARCHIVE_UID 0)
set(CPACK_ARCHIVE_GID 0)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_CONTACT "The hotgrid project <hotgrid@example.org>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "orchestrator for Java profiling experiments")
set(CPACK_PACKAGE_DESCRIPTION "\
hotgrid builds and profiles a matrix of Java projects, profilers, JDKs and
metrics, and says how far the results can be trusted. This package has the
coordinator, hotgrid, and the daemon that runs its jobs, hotgrid-worker.")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE arm64)
else()
  set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE amd64)
endif()
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.28), ca-certificates, git")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "default-jdk-headless | java-sdk-headless, maven")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS sudo)

include(CPack)
