hotgrid_library(hotgrid_model FOLDERS model USES hotgrid_profile)
hotgrid_library(hotgrid_matrix FOLDERS matrix USES hotgrid_model PkgConfig::yaml)
hotgrid_library(hotgrid_schedule FOLDERS schedule USES hotgrid_common hotgrid_messages)

# Only the second links gRPC, so that hotgrid_run can be tested under ThreadSanitizer.
hotgrid_library(hotgrid_fleet FOLDERS fleet USES hotgrid_common hotgrid_messages)
hotgrid_library(hotgrid_fleet_grpc FOLDERS fleet/grpc
  USES hotgrid_fleet hotgrid_matrix hotgrid_protocol OpenSSL::SSL)

hotgrid_library(hotgrid_analysis FOLDERS analysis USES hotgrid_profile hotgrid_sequential Boost::boost)
hotgrid_embed_sql(store/*.sql)
hotgrid_library(hotgrid_store FOLDERS store
  USES hotgrid_analysis hotgrid_matrix ${SQLITECPP} SQLite::SQLite3 ZLIB::ZLIB)

hotgrid_library(hotgrid_exchange FOLDERS exchange USES hotgrid_analysis hotgrid_model)

hotgrid_library(hotgrid_run FOLDERS run
  USES hotgrid_analysis hotgrid_fleet hotgrid_matrix hotgrid_schedule hotgrid_store)

hotgrid_library(hotgrid_results FOLDERS results USES hotgrid_analysis hotgrid_store)
hotgrid_library(hotgrid_output FOLDERS output/tables output/text
  USES hotgrid_results nlohmann_json::nlohmann_json)
add_subdirectory(output/report)

hotgrid_embed(package/*.md)
hotgrid_library(hotgrid_package FOLDERS package
  USES hotgrid_exchange hotgrid_run hotgrid_report PkgConfig::re2)

hotgrid_embed_folder(${PROJECT_SOURCE_DIR}/configs/calibration kCalibrationFiles)
hotgrid_library(hotgrid_calibration FOLDERS calibration USES hotgrid_matrix hotgrid_results)

hotgrid_library(hotgrid_cli FOLDERS cli USES hotgrid_calibration hotgrid_fleet_grpc hotgrid_package)
hotgrid_program(hotgrid cli/flags/*.cc hotgrid_cli)
