hotgrid_library(hotgrid_common FOLDERS .
  USES fmt::fmt ICU::uc LibArchive::LibArchive OpenSSL::Crypto PkgConfig::zstd spdlog::spdlog
       Threads::Threads)
target_compile_definitions(hotgrid_common PUBLIC HOTGRID_VERSION="${PROJECT_VERSION}")

hotgrid_library(hotgrid_profile FOLDERS profile profile/hprof profile/jfr
  USES hotgrid_common hotgrid_messages)
hotgrid_library(hotgrid_sequential FOLDERS trial USES hotgrid_common hotgrid_messages)
