# Compiler settings, and the tools that keep a rebuild quick where they are installed.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
# The build types of scripts/sanitize. A finding fails its test.
set(CMAKE_CXX_FLAGS_ADDRESSSANITIZER
    "-Og -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS")
set(CMAKE_CXX_FLAGS_THREADSANITIZER "-g1 -fsanitize=thread")

# Fused multiply-add would make a statistic's last digits depend on the processor.
add_compile_options(-ffp-contract=off)

set(HOTGRID_WARNINGS -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 reports overlapping copies inside std::string's operator+ (GCC bug 105651).
  list(APPEND HOTGRID_WARNINGS -Wno-restrict)
endif()
if(HOTGRID_WERROR)
  list(APPEND HOTGRID_WARNINGS -Werror)
endif()

find_program(CCACHE ccache)
if(CCACHE)
  # With these two, every checkout on the machine shares the cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
  add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
endif()

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=mold HAVE_MOLD)
if(HOTGRID_TOOLCHAIN)
  # Its libraries need its own C++ library, which is newer than the compiler's.
  add_link_options(-L${HOTGRID_TOOLCHAIN}/lib LINKER:-rpath-link,${HOTGRID_TOOLCHAIN}/lib)
elseif(HAVE_MOLD)
  add_link_options(-fuse-ld=mold)
endif()
add_link_options(-Wl,--as-needed)
